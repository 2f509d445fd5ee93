"""One-off jobs about a single walker: its replay, a what-if, and the trust check."""

from pydantic import ConfigDict

from ...core.errors import InputError, Problem
from ...core.records import Individual, Job, Json, Outcome
from ...core.settings import StrictModel
from ...core.study import CHECK, REPLAY
from ...physics.suspension import SuspendedError
from ...physics.world import Terrain
from ..body.geometry import is_self_touching
from ..body.phenotype import Phenotype
from ..encodings.fixed_body import encoding
from ..evolution.scoring import SELF_TOUCHING, Score, Stopwatch, open_simulator, run_trial
from ..settings import LocomotionSettings
from .check import check
from .scene import Scene, scene

WHAT_IF = "what-if"


class Replay(Scene):
    """The answer to a replay or a what-if. After a cut, the remaining modules are renumbered."""

    label: str  # what was changed; empty for the robot as it was scored
    recording: Json | None  # see physics.recording.Recording.to_json; None if it has no speed
    speed: float | None  # cm/s
    fitness: float | None
    note: str  # why it has no fitness


class ReplayOptions(StrictModel):
    model_config = ConfigDict(strict=True)

    before_learning: bool = False


class WhatIfOptions(ReplayOptions):
    """Changes can be combined. Modules are indices into a description's `modules`."""

    freeze: int | None = None  # a hinge, whose servo then holds the rest angle
    cut: int | None = None  # a module, which goes with all that hangs on it
    sensors_off: bool = False
    friction: float | None = None
    terrain: Terrain | None = None
    tilt_degrees: float | None = None
    bump_height: float | None = None

    @property
    def ground(self) -> Json:
        keys = {"friction", "terrain", "tilt_degrees", "bump_height"}
        return self.model_dump(include=keys, exclude_none=True)

    @property
    def label(self) -> str:
        changes = {
            "before learning": self.before_learning,
            f"hinge {self.freeze} frozen": self.freeze is not None,
            f"cut at module {self.cut}": self.cut is not None,
            "sensors off": self.sensors_off,
            f"friction {self.friction}": self.friction is not None,
            f"{self.terrain} ground": self.terrain is not None,
            f"tilt {self.tilt_degrees}°": self.tilt_degrees is not None,
            f"bumps of {self.bump_height} cm": self.bump_height is not None,
        }
        return ", ".join(words for words, is_made in changes.items() if is_made).capitalize()


def question(settings: LocomotionSettings, robot: Individual, kind: str, options: Json) -> Job:
    if kind == CHECK and options:
        raise InputError("the trust check takes no options")
    if kind not in (REPLAY, WHAT_IF, CHECK):
        raise InputError(f"a walker answers {REPLAY}, {WHAT_IF} and {CHECK}, not “{kind[:40]}”")
    if kind == REPLAY:
        ReplayOptions.parse(options)
    changes = WhatIfOptions.parse(options)
    if kind == WHAT_IF and not changes.label:
        raise InputError(f"a what-if needs a change: {', '.join(WhatIfOptions.model_fields)}")
    _check_against(settings, robot, changes)
    values = settings.model_dump(mode="json", exclude={"genotype_file"}) | changes.ground
    LocomotionSettings.parse(values)
    gait = "start" if changes.before_learning else "oscillators"
    return Job(
        {
            "kind": kind,
            "settings": values,
            "genome": robot.genome,
            "gait": robot.learned[gait] if robot.learned else None,
            "options": changes.model_dump(exclude_defaults=True),
        }
    )


def _check_against(settings: LocomotionSettings, robot: Individual, changes: WhatIfOptions) -> None:
    walker = encoding(settings).phenotype(robot.genome)
    problems = [
        Problem((key,), f"counts only on {terrain} ground")
        for key, terrain in (("tilt_degrees", "tilted"), ("bump_height", "rough"))
        if key in changes.ground and (changes.terrain or settings.terrain) != terrain
    ]
    if changes.before_learning and not robot.learned:
        problems.append(Problem(("before_learning",), "this robot did not learn"))
    if changes.freeze is not None and changes.freeze not in walker.hinges:
        problems.append(Problem(("freeze",), f"module {changes.freeze} is not a hinge"))
    if changes.cut is not None and not 0 < changes.cut < len(walker.body):
        problems.append(
            Problem(("cut",), "should be one of this robot's modules, but not the core")
        )
    if problems:
        raise InputError(problems)


def answer(payload: Json, deadline: float) -> Outcome:
    settings = LocomotionSettings.parse(payload["settings"])
    walker = encoding(settings).phenotype(payload["genome"])
    if payload["gait"]:
        walker = walker.with_oscillators(payload["gait"])
    stopwatch = Stopwatch(deadline)
    if payload["kind"] == CHECK:
        return check(settings, walker, payload, stopwatch)
    try:
        with stopwatch:
            replay = _replay(settings, walker, WhatIfOptions(**payload["options"]), deadline)
    except SuspendedError:
        return stopwatch.outcome(payload, False, 0)
    return stopwatch.outcome(dict(replay))


def _replay(
    settings: LocomotionSettings, walker: Phenotype, changes: WhatIfOptions, deadline: float
) -> Replay:
    if changes.freeze is not None:
        walker = walker.with_frozen(changes.freeze)
    if changes.sensors_off:
        walker = walker.with_sensors_off()
    if changes.cut is not None:
        walker = walker.without_limb(changes.cut)
    score, recording = Score(None, None, SELF_TOUCHING), None
    if not is_self_touching(walker.robot):
        controller = walker.controller(settings.feedback)
        with open_simulator(settings, walker.robot) as simulator:
            score, recording = run_trial(
                settings, simulator, walker.body, controller, deadline, record=True
            )
    return {
        **scene(settings, walker),
        "label": changes.label,
        "recording": recording.to_json() if recording else None,
        "speed": score.speed,
        "fitness": score.fitness,
        "note": score.note,
    }

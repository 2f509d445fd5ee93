"""One-off jobs about a single walker: its replay, a what-if, and the trust check."""

from pydantic import ConfigDict

from ...core.errors import InputError, Problem
from ...core.records import Individual, Job, Json, Outcome
from ...core.settings import StrictModel
from ...core.showing import WHAT_IF
from ...core.study import CHECK, REPLAY
from ...physics.suspension import SuspendedError
from ...physics.world import Terrain
from ..body.phenotype import Phenotype
from ..controllers.brain import Brain
from ..controllers.genes import carried_over
from ..design import Design
from ..evolution.payloads import Payload
from ..evolution.scoring import SELF_TOUCHING, Score, needs_recording, open_simulator, score_of
from ..evolution.stopwatch import Stopwatch
from ..settings import LocomotionSettings
from .check import Probing, check
from .scene import Scene, scene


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


class Asked(Payload):
    """A question's job."""

    kind: str
    settings: Json
    genome: Json
    gait: list | None  # what it learned, or began to learn from, as stored
    options: WhatIfOptions
    is_recorded: bool = True  # a transfer test wants only the scores
    probing: Probing = Probing()  # how far a trust check has come


def question(design: Design, robot: Individual, kind: str, options: Json) -> Job:
    if kind == CHECK and options:
        raise InputError("the trust check takes no options")
    if kind not in (REPLAY, WHAT_IF, CHECK):
        raise InputError(f"a walker answers {REPLAY}, {WHAT_IF} and {CHECK}, not “{kind[:40]}”")
    if kind == REPLAY:
        ReplayOptions.parse(options)
    changes = WhatIfOptions.parse(options)
    if kind == WHAT_IF and not changes.label:
        raise InputError(f"a what-if needs a change: {', '.join(WhatIfOptions.model_fields)}")
    _check_against(design, robot, changes)
    values = design.settings.changed(changes.ground).model_dump(mode="json")
    key = "start" if changes.before_learning else design.controller.key
    gait = robot.learned[key] if robot.learned else None
    asked = Asked(kind=kind, settings=values, genome=robot.genome, gait=gait, options=changes)
    return Job(asked.to_json())


def _check_against(design: Design, robot: Individual, changes: WhatIfOptions) -> None:
    settings, walker = design.settings, design.newborn(robot.genome)
    scene(design, walker)  # refuses now, not in a worker, if its task is no longer installed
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


def answer(asked: Asked, deadline: float) -> Outcome:
    design, stopwatch = Design(LocomotionSettings.stored(asked.settings)), Stopwatch(deadline)
    walker = design.newborn(asked.genome)
    if asked.gait:
        walker = walker.with_parameters(design.controller.from_json(asked.gait))
    try:
        if asked.kind == CHECK:
            found = check(design, walker, asked.probing, stopwatch)
        else:
            with stopwatch:
                found = dict(_replay(design, walker, asked, deadline))
    except SuspendedError:
        found = None
    return stopwatch.outcome(found) if found else stopwatch.outcome(asked.to_json(), False, 0)


def _replay(design: Design, walker: Phenotype, asked: Asked, deadline: float) -> Replay:
    changes, record = asked.options, asked.is_recorded or needs_recording(design)
    ids = dict(zip(walker.hinges, walker.hinge_ids, strict=True))
    frozen = () if changes.freeze is None else (ids[changes.freeze],)
    if changes.cut is not None:
        walker = carried_over(design.controller, walker, walker.without_limb(changes.cut))
    score, recording = Score(None, None, SELF_TOUCHING), None
    if not walker.is_ruled_out:
        brain = Brain(design.controller, walker, frozen, changes.sensors_off, design.task.course)
        with open_simulator(design.settings, walker.robot) as simulator:
            seconds = design.settings.trial_seconds
            trial = simulator.run(brain, seconds, record=record, deadline=deadline)
        score, recording = score_of(design, walker.body, trial), trial.recording
    return {
        **scene(design, walker),
        "label": changes.label,
        "recording": recording.to_json() if recording and asked.is_recorded else None,
        "speed": score.speed,
        "fitness": score.fitness,
        "note": score.note,
    }

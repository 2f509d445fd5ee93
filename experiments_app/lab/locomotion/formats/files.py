"""Single walkers as files: writing them, and scoring those that users bring."""

import math
from collections.abc import Mapping
from typing import Any

from ...core.errors import InputError
from ...core.records import Download, Individual, Json
from ...physics.mjcf import to_mjcf
from ...physics.urdf import to_urdf
from ..body.descriptors import descriptors
from ..body.phenotype import Phenotype
from ..encodings.fixed_body import adult
from ..evolution.breeding import untaught_gait
from ..evolution.evaluation import Lifetime
from ..evolution.scoring import Score, Stopwatch
from ..evolution.streams import Stream
from ..settings import LocomotionSettings
from ..showing.previews import grown
from .robot_file import read_robot, write_robot
from .spelling import check_spelling

READABLE = (".txt", ".yaml", ".yml")
GENOTYPE = Download(".txt", "Genotype (Revolve)")
BUILT = (
    Download(".yaml", "Body and brain (Revolve)"),
    Download(".urdf", "Body (URDF)"),
    Download(".xml", "Body and ground (MJCF)"),
)


def downloads(robot: Individual) -> tuple[Download, ...]:
    return (GENOTYPE, *BUILT) if "genotype" in robot.genome else BUILT


def write(settings: LocomotionSettings, robot: Individual, suffix: str) -> str:
    if suffix not in (offered := [download.suffix for download in downloads(robot)]):
        raise InputError(f"this robot can be written as {', '.join(offered)}")
    if suffix == GENOTYPE.suffix:
        return robot.genome["genotype"]
    walker = adult(settings, robot)
    if suffix == ".yaml":
        return write_robot(walker, f"robot_{robot.number}")
    return to_urdf(walker.robot) if suffix == ".urdf" else to_mjcf(walker.robot, settings.world)


def evaluate(text: str, suffix: str, overrides: Mapping[str, Any], trial: bool) -> Json:
    settings = LocomotionSettings.parse(overrides)
    if suffix.lower() not in READABLE:
        raise InputError(f"a walker's file ends in {', '.join(READABLE)}")
    is_genotype = suffix.lower() == GENOTYPE.suffix
    if is_genotype:
        walker = grown(text, settings.max_modules)
    else:
        walker = read_robot(text)
        check_spelling(text)
    used = {"max_modules"} if is_genotype else set()
    used |= _trial_settings(settings) if trial else set()
    report = {
        "settings": settings.model_dump(mode="json", include=used),
        "descriptors": descriptors(walker.body),
        "oscillators": _by_hinge(walker),
        **({"notes": list(walker.notes)} if walker.notes else {}),
    }
    return report | _trial_report(settings, walker) if trial else report


def _trial_settings(settings: LocomotionSettings) -> set[str]:
    """The keys that a single robot's score depends on."""
    keys = {"engine", "trial_seconds", "task", "tracked_point", "feedback", "terrain", "friction"}
    further = {
        ("target_x", "target_y"): settings.task == "target",
        ("fitness_function",): settings.fitness_function,
        ("tilt_degrees",): settings.terrain == "tilted",
        ("bump_height", "terrain_seed"): settings.terrain == "rough",
        ("learning_trials",): True,
        ("learning_sigma", "learning_start", "inheritance"): settings.learning_trials,
    }
    return keys.union(*(more for more, counts in further.items() if counts))


def _trial_report(settings: LocomotionSettings, walker: Phenotype) -> Json:
    settings.require_installed()
    rng = Stream.LEARNING.generator(seed=0, number=0)
    learns = settings.learning_trials and walker.hinges
    start = untaught_gait(settings, walker, rng).tolist() if learns else None
    life = Lifetime(settings, walker, Stopwatch(math.inf), []).go_on(start, rng)
    assert life is not None  # there is no deadline
    score = Score(*life["score"])
    report: Json = {"speed_cm_s": score.speed, "fitness": score.fitness}
    if score.note:
        report["reason"] = score.note
    if "learned" in life:
        report["speed_before_cm_s"] = Score(*life["before"]).speed
        report["learned"] = _by_hinge(walker.with_oscillators(life["learned"]["oscillators"]))
    return report


def _by_hinge(walker: Phenotype) -> list[list[float]]:
    pairs = zip(walker.hinges, walker.brain.oscillators, strict=True)
    return [[module, *oscillator] for module, oscillator in pairs]

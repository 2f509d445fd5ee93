"""Single walkers as files: writing them, and scoring those that users bring."""

import math
from collections.abc import Mapping
from typing import Any

from ..errors import InputError
from ..physics.mjcf import to_mjcf
from ..physics.urdf import to_urdf
from ..records import Download, Individual, Json
from .breeding import untaught_gait
from .descriptors import descriptors
from .develop import develop
from .encodings import adult
from .genotype import read_genotype
from .lifetime import Lifetime
from .phenotype import Phenotype
from .robot_file import read_robot, write_robot
from .scoring import Score, Stopwatch
from .settings import LocomotionSettings
from .streams import Stream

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
    if suffix.lower() == GENOTYPE.suffix:
        walker = develop(read_genotype(text), settings.max_modules)
    else:
        walker = read_robot(text)
    report = {
        "descriptors": descriptors(walker.body),
        "oscillators": _by_hinge(walker),
        **({"notes": list(walker.notes)} if walker.notes else {}),
    }
    return report | _trial_report(settings, walker) if trial else report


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

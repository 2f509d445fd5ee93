"""Single walkers as files: writing them, and scoring those that users bring."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ...core.errors import InputError
from ...core.records import Download, Individual, Json, Preview
from ...physics.mjcf import to_mjcf
from ...physics.urdf import to_urdf
from ..body.descriptors import descriptors
from ..body.modules import size_of
from ..body.oscillator import as_oscillators
from ..body.phenotype import Phenotype
from ..design import Design
from ..encodings.lsystem.develop import develop_file
from ..evolution.breeding import learns, untaught
from ..evolution.evaluation import Evaluator
from ..evolution.stopwatch import Stopwatch
from ..evolution.streams import Stream
from ..formats.robot_file import read_robot, write_robot
from ..formats.spelling import check_spelling
from ..settings import EVOLUTION, LocomotionSettings
from .picture import picture

READABLE = (".txt", ".yaml", ".yml")  # Revolve's genotypes and robots
# A single robot's score depends on none of these, nor on evolution's or an encoding's settings.
OF_A_RUN = ("body", "robot_file", "encoding")


def writers(design: Design, robot: Individual) -> dict[Download, Callable[[], str]]:
    """Each file that the robot can be written as."""
    walker, name = design.adult(robot), f"robot_{robot.number}"
    own = design.encoding.files(design.encoding.from_json(robot.genome))
    revolve = Download(".yaml", "Body and brain (Revolve)")
    if not design.controller.has_revolve_brain:
        walker, revolve = replace(walker, parameters=()), Download(".yaml", "Body (Revolve)")
    return {download: partial(str, text) for download, text in own.items()} | {
        revolve: lambda: write_robot(walker, name),
        Download(".urdf", "Body (URDF)"): lambda: to_urdf(walker.robot),
        Download(".xml", "Body and ground (MJCF)"): lambda: to_mjcf(
            walker.robot, design.settings.world
        ),
    }


def write(design: Design, robot: Individual, suffix: str) -> str:
    offered = {download.suffix: writer for download, writer in writers(design, robot).items()}
    if suffix not in offered:
        raise InputError(f"this robot can be written as {', '.join(offered)}")
    return offered[suffix]()


def previews(design: Design) -> dict[str, Preview]:
    given = dict(design.encoding.given_robots())
    if design.settings.robot_file:
        given["robot_file"] = read_robot(design.settings.robot_file)
    return {
        key: Preview(
            picture(walker),
            f"Modules: {size_of(walker.body)}. Hinges: {len(walker.hinges)}.",
            " ".join(walker.notes),
        )
        for key, walker in given.items()
    }


def evaluate(text: str, suffix: str, overrides: Mapping[str, Any], trial: bool) -> Json:
    design = Design(settings := LocomotionSettings.parse(overrides))
    if suffix.lower() not in READABLE:
        raise InputError(f"a walker's file ends in {', '.join(READABLE)}")
    if not design.controller.has_revolve_brain:
        raise InputError(f"Revolve's files hold no brain for “{design.controller.title}”")
    values = settings.model_dump(mode="json")
    used = {k for k in evaluation_keys(settings) if trial and values.get(k) not in ("", [])}
    if suffix.lower() == ".txt":
        walker = develop_file(text, values["max_modules"])
        used.add("max_modules")
    else:
        walker = read_robot(text)
        check_spelling(text)
    report = {
        "settings": {key: value for key, value in values.items() if key in used},
        "descriptors": descriptors(walker.body),
        "oscillators": _by_hinge(walker, walker.parameters),
        **({"notes": list(walker.notes)} if walker.notes else {}),
    }
    return report | _trial_report(design, walker) if trial else report


def evaluation_keys(settings: LocomotionSettings) -> set[str]:
    """The settings that a single robot's score depends on."""
    unused = {*OF_A_RUN, *settings.inert(vars(settings)), *settings.keys_in(EVOLUTION)}
    return settings.fields().keys() - unused - settings.keys_under("encoding")


def _trial_report(design: Design, walker: Phenotype) -> Json:
    design.settings.require_installed()
    rng = Stream.BIRTH.generator(seed=0, number=0)
    start = untaught(design, walker, rng) if learns(design, walker) else None
    evaluation = Evaluator(design, walker, (0, 0), Stopwatch(math.inf), []).evaluate(start)
    assert evaluation  # there is no deadline
    speed, fitness, note, measures = evaluation.score
    report: Json = {"speed_cm_s": speed, "fitness": fitness, **(measures or {})}
    if note:
        report["reason"] = note
    if evaluation.learned:
        report["speed_before_cm_s"] = evaluation.learned.before.speed
        report["learned"] = _by_hinge(walker, evaluation.learned.parameters)
    return report


def _by_hinge(walker: Phenotype, values: Sequence[float]) -> list[list[float]]:
    pairs = zip(walker.hinges, as_oscillators(values), strict=True)
    return [[module, *oscillator] for module, oscillator in pairs]

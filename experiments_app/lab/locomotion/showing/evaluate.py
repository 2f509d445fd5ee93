"""Scoring a walker whose file a user brings."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ...core.errors import InputError
from ...core.records import Json
from ...core.settings import lower_keys
from ..body.descriptors import descriptors
from ..body.kits import KITS
from ..body.measures import measures
from ..body.modules import is_flat
from ..body.oscillator import as_oscillators
from ..body.phenotype import Phenotype
from ..controllers.genes import middle_values
from ..design import Design
from ..encodings.lsystem.develop import develop_file
from ..evolution.breeding import learns, untaught
from ..evolution.evaluation import Evaluator
from ..evolution.stopwatch import Stopwatch
from ..evolution.streams import Stream
from ..formats.walker_file import (
    WalkerFile,
    check_fits,
    check_for_slips,
    read_our_file,
    read_walker,
)
from ..settings import LocomotionSettings
from .files import evaluation_keys

READABLE = (".json", ".txt", ".yaml", ".yml")  # our robot file, and Revolve's genotypes and robots
NOT_FLAT = "This body is not flat. Its descriptors ignore that; its measures do not."


def evaluate(text: str, suffix: str, overrides: Mapping[str, Any], trial: bool) -> Json:
    suffix, overrides = suffix.lower(), lower_keys(overrides)
    file = _read(text, suffix, overrides)
    settings = LocomotionSettings.parse(file.settings | {"controller": file.controller} | overrides)
    design, values = Design(settings), settings.model_dump(mode="json")
    used = {k for k in evaluation_keys(settings) if trial and values.get(k) not in ("", [])}
    used |= {"max_modules"} if suffix == ".txt" else set()
    walker = _with_a_brain(design, file, trial)
    notes = [*walker.notes, *([] if is_flat(walker.body) else [NOT_FLAT])]
    report = {
        "settings": {key: value for key, value in values.items() if key in used},
        "descriptors": descriptors(walker.body),
        "measures": measures(walker.body),
        design.controller.key: _listed(design, walker, walker.parameters),
        **({"notes": notes} if notes else {}),
    }
    return report | _trial_report(design, walker) if trial else report


def _read(text: str, suffix: str, overrides: Json) -> WalkerFile:
    if suffix not in READABLE:
        raise InputError(f"a walker's file ends in {', '.join(READABLE)}")
    if suffix == ".txt":
        cap = LocomotionSettings.parse(overrides).model_dump()["max_modules"]
        return WalkerFile(develop_file(text, cap))
    file = read_our_file(text) if suffix == ".json" else read_walker(text)
    check_for_slips(text)
    return file


def _with_a_brain(design: Design, file: WalkerFile, trial: bool) -> Phenotype:
    """One that lacks its controller's values can still be described, or learn from scratch."""
    settings, controller = design.settings, design.controller
    walker = file.walker_for(settings.controller, controller, KITS[settings.kit])
    check_fits(walker.body, walker.kit)
    if walker.parameters or not walker.hinges:
        return walker
    if trial and not settings.learning_trials:
        cause = walker.notes[0].removesuffix(".")
        raise InputError(f"{cause[0].lower()}{cause[1:]}; to find one, set learning_trials")
    return replace(walker, parameters=tuple(middle_values(controller.parameters(walker.body))))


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
        report["learned"] = _listed(design, walker, evaluation.learned.parameters)
    return report


def _listed(design: Design, walker: Phenotype, values: Sequence[float]) -> list[Any]:
    """Each of Revolve's oscillators is led by its hinge's module."""
    if not design.controller.has_revolve_brain:
        return design.controller.to_json(values)
    pairs = zip(walker.hinges, as_oscillators(values), strict=True)
    return [[module, *oscillator] for module, oscillator in pairs]

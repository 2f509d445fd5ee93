"""What must be equal in two conditions before their values are tested against each other."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

import numpy as np

from ..core.records import Metric
from ..core.results import ConditionResult, Results
from ..core.words import listed
from . import versions

MOST_NAMED = 3  # conditions, or scales, in one sentence


class Basis(NamedTuple):
    scale: str = ""  # see `Study.scale`
    version: str = ""  # the study's

    @classmethod
    def of(cls, results: Results, condition: ConditionResult, key: str) -> Self:
        """`results` have their versions apart."""
        scale = results.study.scale(condition.settings, key)
        return cls(scale, versions.study_version(results, condition.runs))


def unlike(bases: Iterable[Basis]) -> str:
    """What sets these bases apart, in words; "" if nothing does."""
    distinct = set(bases)
    if len({basis.scale for basis in distinct}) > 1:
        return "different scales"
    return "different versions of the study" if len(distinct) > 1 else ""


def common_metric(results: Results, metric: Metric) -> Metric | None:
    """If `metric` is on unlike scales, the first that all its conditions have on one scale."""
    if len(_names_by_scale(results, metric.key)) < 2:
        return None
    conditions = _with_values(results, metric.key)
    for other in results.metrics:
        scales = {results.study.scale(each.settings, other.key) for each in conditions}
        if len(scales) == 1 and all(_has_values(each, other.key) for each in conditions):
            return other
    return None


def cautions(results: Results, metric: Metric) -> Iterator[str]:
    """Sentences on what is kept apart, and on what is pooled although it differs."""
    runs = [run for each in results.conditions for run in each.runs]
    made_by = versions.used(runs).get(results.study.name)
    if made_by and len(made_by) > 1:
        yield (
            f"These runs come from versions {versions.spoken(made_by)} of the study, whose results "
            "differ. Each is shown and tested on its own."
        )
    elif mixed := versions.mixed(runs):
        yield f"These runs are analysed together although their software differs: {mixed}."
    if len(by_scale := _names_by_scale(results, metric.key)) > 1:
        meanings = [f"In {_some(names)} it is {scale}." for scale, names in by_scale.items()]
        yield (
            f"{metric.label} is on different scales, which are not tested against each other. "
            + " ".join(meanings[:MOST_NAMED])
        )


def _some(names: list[str]) -> str:
    if len(names) > MOST_NAMED:
        return f"{names[0]} and {len(names) - 1} others"
    return listed(names)


def _names_by_scale(results: Results, key: str) -> dict[str, list[str]]:
    names = defaultdict(list)
    for condition in _with_values(results, key):
        names[results.study.scale(condition.settings, key)].append(f"“{condition.name}”")
    return names


def _with_values(results: Results, key: str) -> list[ConditionResult]:
    return [condition for condition in results.conditions if _has_values(condition, key)]


def _has_values(condition: ConditionResult, key: str) -> bool:
    return any(np.isfinite(run.history[key]).any() for run in condition.runs)

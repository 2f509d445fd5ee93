"""Which conditions of an experiment are a paper's arms, and how they depart from them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ..core.claims import Arm, Paper
from ..core.results import ConditionResult
from ..core.settings import Settings
from ..files.sources import Source, as_results
from . import versions
from .runs import finished
from .statistics import Group


@dataclass(frozen=True)
class Match:
    """A condition in the part of an arm."""

    paper: Paper
    arm: Arm
    index: int  # among the experiment's conditions
    condition: ConditionResult
    version: str  # of the study that made its runs
    source: ConditionResult | None  # the condition whose champions found its runs

    def key(self, metric: str) -> str:
        """The metric that measures the paper's `metric` in this condition."""
        for stand_in in self.paper.stand_ins:
            if stand_in.metric == metric and _has(self.condition.settings, stand_in.when):
                return stand_in.by
        return metric

    def group(self, metric: str) -> Group:
        return Group.of(self.condition.name, self.condition.runs, self.key(metric))

    @cached_property
    def expected(self) -> dict[str, Any]:
        """The paper's value of each setting that counted in it, but those that mark the arm."""
        settings, stated = self.condition.settings, {**self.paper.settings, **self.arm.settings}
        marks = {key: getattr(settings, key) for key in self.arm.marks}
        free = {*marks, *self._observing, *settings.inert(marks | stated)}
        defaults = {key: each.default for key, each in settings.fields().items() if key not in free}
        return defaults | stated

    @cached_property
    def departures(self) -> list[str]:
        """The settings that differ from the paper's."""
        settings = self.condition.settings
        return [key for key, value in self.expected.items() if getattr(settings, key) != value]

    @cached_property
    def lacks(self) -> list[str]:
        """The labels of settings in which it fails the preconditions of the paper's claims."""
        settings = self.condition.settings
        labels = [
            _label(settings, key)
            for key in self.departures
            if key not in self.paper.incidental
            and not (key in self.paper.at_least and getattr(settings, key) > self.expected[key])
        ]
        if self.source and (arm := self.arm.founder):
            founders = replace(self, arm=arm, condition=self.source, source=None)
            if not _has(self.source.settings, arm.marks) or founders.lacks:
                labels.append("Founders")
        return labels

    @cached_property
    def _observing(self) -> Set[str]:
        return self.condition.settings.observing_keys()

    def confounds(self, other: "Match") -> list[str]:
        """The labels of what two conditions differ in, although their arms do not."""
        free = {key for arm in (self.arm, other.arm) for key in (*arm.marks, *arm.settings)}
        ours, theirs = self.condition.settings, vars(other.condition.settings)
        free |= self._observing
        labels = [
            _label(ours, key)
            for key, value in vars(ours).items()
            if value != theirs[key] and key not in free
        ]
        return labels if self.version == other.version else [*labels, "Version of the study"]


def _has(settings: Settings, marks: Mapping[str, Any]) -> bool:
    return all(
        bool(getattr(settings, key)) is mark
        if isinstance(mark, bool)
        else getattr(settings, key) == mark
        for key, mark in marks.items()
    )


def match_arms(results: Source) -> dict[Arm, Match]:
    """A condition for each arm that has one, recognised by its settings.

    Of several, take the one that can be compared with the most other arms, then the nearest to
    the paper, then the one with the most finished runs, then the first.
    """
    results = as_results(results)
    paper, by_name = results.study.paper, {each.name: each for each in results.conditions}
    conditions = versions.apart(results).conditions
    candidates = [
        Match(
            paper,
            arm,
            index,
            condition,
            versions.study_version(results, condition.runs),
            by_name.get(condition.settings.founder_condition),
        )
        for arm in paper.arms
        for index, condition in enumerate(conditions)
        if _has(condition.settings, arm.marks)
    ]
    chosen: dict[Arm, Match] = {}

    def merit(match: Match) -> tuple[int, ...]:
        others = (each for each in candidates if each.arm is not match.arm)
        return (
            sum(not match.confounds(each) for each in chosen.values()),
            len({each.arm for each in others if not match.confounds(each)}),
            -len(match.lacks),
            -len(match.departures),
            len(finished(match.condition.runs)),
        )

    for arm in paper.arms:
        if own := [match for match in candidates if match.arm is arm]:
            chosen[arm] = max(own, key=merit) if len(own) > 1 else own[0]
    return chosen


def departures(results: Source, matches: Mapping[Arm, Match] | None = None) -> list[str]:
    """Sentences on where the experiment's scale and settings are not the paper's."""
    results = as_results(results)
    paper, matches = results.study.paper, matches or match_arms(results)
    if not matches:
        return []
    places = defaultdict(list)
    for match in matches.values():
        for difference in _differences(match):
            places[difference].append(match.condition.name)
    sentences = [
        f"{what}{'' if len(names) == len(matches) else ' in ' + ', '.join(names)}: {how}."
        for (what, how), names in places.items()
    ]
    if absent := [arm.label for arm in paper.arms if arm not in matches]:
        sentences.append(f"No condition has the settings of {', '.join(absent)}.")
    return [*sentences, *paper.departures]


def _differences(match: Match) -> Iterator[tuple[str, str]]:
    settings, runs = match.condition.settings, len(finished(match.condition.runs))
    if runs != match.paper.replicates:
        yield "Finished runs", f"{runs:,}, where the paper has {match.paper.replicates:,}"
    source, founder = match.source, match.arm.founder
    if source and founder and not _has(source.settings, founder.marks):
        yield "Founders", f"from {source.name}, where the paper takes them from {founder.label}"
    for key in match.departures:
        ours, theirs = (
            _spoken(settings, key, v) for v in (getattr(settings, key), match.expected[key])
        )
        yield _label(settings, key), f"{ours}, where the paper has {theirs}"


def _label(settings: Settings, key: str) -> str:
    return type(settings).model_fields[key].title or key


def _spoken(settings: Settings, key: str, value: Any) -> str:
    extra: Any = type(settings).model_fields[key].json_schema_extra or {}
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, int | float):
        return f"{value:,.10g} {extra.get('unit', '')}".strip()
    if not value:
        return "none"
    if isinstance(value, tuple):
        return ", ".join(each if isinstance(each, str) else f"{each:.3g}" for each in value)
    if extra.get("widget") == "file":
        return "a file"
    return extra.get("choices", {}).get(value, value)

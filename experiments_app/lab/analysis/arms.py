"""Which conditions of an experiment are a paper's arms, and how they depart from them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ..claims import Arm, Paper
from ..results import ConditionResult, Results
from ..settings import Settings
from .runs import finished
from .statistics import Group


@dataclass(frozen=True)
class Match:
    """A condition in the part of an arm."""

    paper: Paper
    arm: Arm
    index: int  # among the experiment's conditions
    condition: ConditionResult

    def key(self, metric: str) -> str:
        """The metric that measures the paper's `metric` in this condition."""
        for stand_in in self.paper.stand_ins:
            if stand_in.metric == metric and _has(self.condition.settings, stand_in.when):
                return stand_in.by
        return metric

    def group(self, metric: str) -> Group:
        return Group.of(self.condition.name, self.condition.runs, self.key(metric))

    @property
    def expected(self) -> dict[str, Any]:
        """The paper's value of every setting but those that only mark the arm."""
        fields = type(self.condition.settings).model_fields
        defaults = {key: each.default for key, each in fields.items() if key not in self.arm.marks}
        return {**defaults, **self.paper.settings, **self.arm.settings}

    @property
    def departures(self) -> list[str]:
        """The settings that differ from the paper's."""
        settings = self.condition.settings
        return [key for key, value in self.expected.items() if getattr(settings, key) != value]

    @property
    def full_length(self) -> bool:
        return self.condition.settings.generations >= self.expected["generations"]

    def confounds(self, other: "Match") -> list[str]:
        """The labels of settings in which two conditions differ, although their arms do not."""
        free = {key for arm in (self.arm, other.arm) for key in (*arm.marks, *arm.settings)}
        ours, theirs = self.condition.settings, other.condition.settings
        return [
            _label(ours, key)
            for key, value in ours
            if key not in free and value != getattr(theirs, key)
        ]


def _has(settings: Settings, marks: Mapping[str, Any]) -> bool:
    return all(
        bool(getattr(settings, key)) is mark
        if isinstance(mark, bool)
        else getattr(settings, key) == mark
        for key, mark in marks.items()
    )


def match_arms(results: Results) -> dict[Arm, Match]:
    """A condition for each arm that has one, recognised by its settings.

    Of several, take the one that can be compared with the most other arms, then the nearest to
    the paper, then the first.
    """
    paper = results.study.paper
    candidates = [
        Match(paper, arm, index, condition)
        for arm in paper.arms
        for index, condition in enumerate(results.conditions)
        if _has(condition.settings, arm.marks)
    ]
    chosen: dict[Arm, Match] = {}

    def merit(match: Match) -> tuple[int, int, int]:
        others = (each for each in candidates if each.arm is not match.arm)
        return (
            sum(not match.confounds(each) for each in chosen.values()),
            len({each.arm for each in others if not match.confounds(each)}),
            -len(match.departures),
        )

    for arm in paper.arms:
        if own := [match for match in candidates if match.arm is arm]:
            chosen[arm] = max(own, key=merit) if len(own) > 1 else own[0]
    return chosen


def departures(results: Results) -> list[str]:
    """Sentences on where the experiment's scale and settings are not the paper's."""
    paper, matches = results.study.paper, match_arms(results)
    if not matches:
        return []
    places = defaultdict(list)
    for match in matches.values():
        for difference in _differences(match, results):
            places[difference].append(match.condition.name)
    sentences = [
        f"{what}{'' if len(names) == len(matches) else ' in ' + ', '.join(names)}: {how}."
        for (what, how), names in places.items()
    ]
    if absent := [arm.label for arm in paper.arms if arm not in matches]:
        sentences.append(f"No condition has the settings of {', '.join(absent)}.")
    return [*sentences, *paper.departures]


def _differences(match: Match, results: Results) -> Iterator[tuple[str, str]]:
    settings, runs = match.condition.settings, len(finished(match.condition.runs))
    if runs != match.paper.replicates:
        yield "Finished runs", f"{runs:,}, where the paper has {match.paper.replicates:,}"
    if founder := match.arm.founder:
        name = settings.founder_condition
        source = next((each for each in results.conditions if each.name == name), None)
        if source and not _has(source.settings, founder.marks):
            yield "Founders", f"from {name}, where the paper takes them from {founder.label}"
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
        return ", ".join(f"{each:.3g}" for each in value)
    return "a file" if extra.get("widget") == "file" else extra["choices"].get(value, value)

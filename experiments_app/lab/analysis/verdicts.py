"""A paper's claims, each beside what an experiment measured, with a computed verdict."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
import orjson
from cachetools import LRUCache, cached

from ..core.claims import (
    Alike,
    Arm,
    Check,
    Claim,
    Every,
    Example,
    Grows,
    Higher,
    Mean,
    Slows,
    Sooner,
)
from ..core.errors import InputError
from ..core.records import Individual
from ..core.results import Results
from ..core.settings import Settings
from ..core.study import Study
from ..core.words import counted, listed, number
from ..files.sources import Source, as_results
from . import notation
from .arms import Match, match_arms
from .notation import stated_p
from .overtaking import Moment, arrivals, overtaking
from .rank_tests import signed_rank
from .runs import ALPHA, Floats, aligned, find_metric, finished
from .statistics import FEWEST_PAIRS, Comparison, Group, compare

# Two arms count as alike if the whole interval of Cliff's delta is at most a "small" effect.
SMALL_EFFECT = 0.33


class Verdict(StrEnum):
    REPRODUCED = "reproduced"
    SAME_DIRECTION = "same direction but not significant"
    CONTRADICTED = "contradicted"
    NOT_TESTABLE = "not testable at this scale"


class Champion(NamedTuple):
    run_id: int
    settings: Settings
    robot: Individual


@dataclass(frozen=True)
class Finding:
    """One check of a claim."""

    subject: str
    paper: str
    paper_p: str = ""
    ours: str = ""
    verdict: Verdict = Verdict.NOT_TESTABLE
    reason: str = ""  # the test's numbers, or why there is no verdict
    example: Champion | None = None


@dataclass(frozen=True)
class ClaimResult:
    claim: Claim
    findings: Sequence[Finding]

    @property
    def tally(self) -> dict[Verdict, int]:
        counts = Counter(finding.verdict for finding in self.findings)
        return {verdict: counts[verdict] for verdict in Verdict if counts[verdict]}


def judge(results: Source, matches: Mapping[Arm, Match] | None = None) -> list[ClaimResult]:
    """Hold the finished runs against every claim of the study's paper."""
    results = as_results(results)
    matches = matches or match_arms(results)
    return [
        ClaimResult(claim, [_finding(results, claim, check, matches) for check in claim.checks])
        for claim in results.study.paper.claims
    ]


def _finding(results: Results, claim: Claim, check: Check, matches: Mapping[Arm, Match]) -> Finding:
    stated = _stated(results, check, matches.get(check.arm))
    if absent := [arm.label for arm in dict.fromkeys(_arms(check)) if arm not in matches]:
        return replace(stated, reason=f"No condition has the settings of {' or '.join(absent)}.")
    match, other = (matches[arm] for arm in _arms(check))
    if confounds := match.confounds(other):
        return replace(stated, reason=f"The conditions also differ in: {', '.join(confounds)}.")
    finding = _measured(stated, claim, check, matches, results.study)
    if isinstance(check, Example) or not (lacks := dict.fromkeys([*match.lacks, *other.lacks])):
        return finding
    reason = f"It lacks the paper's {listed([*lacks]).lower()}. {finding.reason}"
    return replace(finding, verdict=Verdict.NOT_TESTABLE, reason=reason)


def _measured(
    stated: Finding, claim: Claim, check: Check, matches: Mapping[Arm, Match], study: Study[Any]
) -> Finding:
    """What the runs say of a check, were its preconditions met."""
    match, other = (matches[arm] for arm in _arms(check))
    for each in (match, other):
        runs = each.condition.runs
        if not (finished(runs) if isinstance(check, Example) else each.group(check.metric).n):
            return replace(stated, reason=f"{each.condition.name} has no finished run to show it.")
    match check:
        case Higher() | Alike():
            return _compared(stated, check, _test(claim, check, matches), match)
        case Sooner():
            return _sooner(stated, check, match, other)
        case Mean():
            return _mean(stated, check, match)
        case Every():
            return _every(stated, check, match)
        case Grows() | Slows():
            return _trend(stated, check, match)
        case Example():
            try:
                return _example(stated, check, match, study)
            except InputError as error:
                return replace(stated, reason=f"Its champions cannot be examined: {error}")


def _arms(check: Check) -> tuple[Arm, Arm]:
    """The two that it compares, or its only one twice."""
    return check.arm, check.other if isinstance(check, Higher | Alike | Sooner) else check.arm


def _stated(results: Results, check: Check, match: Match | None) -> Finding:
    """What a check says, and the paper's numbers for it."""
    arm = check.arm
    if isinstance(check, Example):
        return Finding(f"A champion of {arm.label} {check.property}", "one example")
    label = find_metric(results, match.key(check.metric) if match else check.metric).label

    def reported(of: Arm) -> str:
        return notation.within(*of.finals[check.metric])

    match check:
        case Higher() | Alike():
            sign = ">" if isinstance(check, Higher) else "≈"
            values = f"{reported(arm)} vs {reported(check.other)}"
            subject = f"{label}: {arm.label} {sign} {check.other.label}"
            return Finding(subject, values, check.p)
        case Sooner():
            subject = f"{label}: {arm.label} gets sooner to where {check.other.label} ends"
            return Finding(subject, check.reported)
        case Mean():
            return Finding(
                f"{label}: mean of {arm.label} {check.side} {check.level:g}", reported(arm)
            )
        case Every():
            return Finding(f"{label}: every run of {arm.label} above {check.level:g}", "all runs")
        case Grows() | Slows():
            course = arm.course[check.metric]
            middle = [check.generation] if isinstance(check, Slows) else []
            what = f"grows more slowly after generation {middle[0]}" if middle else "grows"
            marks = [min(course), *middle, max(course)]
            return Finding(f"{label} {what}", _course(marks, [course[each] for each in marks]))


def _course(generations: Sequence[float], values: Sequence[float]) -> str:
    steps = " → ".join(map(number, values))
    return f"{steps} at generations {', '.join(f'{each:,.0f}' for each in generations)}"


def _directed(finding: Finding, direction: float, significant: bool, evidence: str) -> Finding:
    """The verdict on a claim that `direction` is positive."""
    if direction > 0:
        verdict = Verdict.REPRODUCED if significant else Verdict.SAME_DIRECTION
        return replace(finding, verdict=verdict, reason=f"{evidence}.")
    if significant:
        return replace(finding, verdict=Verdict.CONTRADICTED, reason=f"{evidence}.")
    leaning = "Leans the other way, but not significantly" if direction else "Leans neither way"
    return replace(finding, reason=f"{evidence}. {leaning}.")


def _evidence(test: Comparison) -> str:
    sizes = f"n = {test.first.n:,} and {test.second.n:,}"
    corrected = (
        f" (Holm {stated_p(test.p_holm)} over {test.family} parts)" if test.family > 1 else ""
    )
    return f"{stated_p(test.p)}{corrected}, δ = {notation.effect(*test.effect)}, {sizes}"


def _centre(group: Group, match: Match) -> str:
    """A group's values, summed up the way the paper's are."""
    if match.paper.centre == "mean" or group.n == 1:
        return notation.within(*group.mean)
    return notation.within(group.median.value, group.values.min(), group.values.max())


def _test(claim: Claim, check: Higher | Alike, matches: Mapping[Arm, Match]) -> Comparison:
    """Any one part of "no difference" could contradict it, so those are corrected together."""
    alike = [
        part
        for part in claim.checks
        if isinstance(part, Alike) and all(arm in matches for arm in _arms(part))
    ]
    family: Sequence[Higher | Alike] = alike if isinstance(check, Alike) else [check]
    pairs = [(matches[c.arm].group(c.metric), matches[c.other].group(c.metric)) for c in family]
    return compare(pairs)[family.index(check)]


def _compared(stated: Finding, check: Higher | Alike, test: Comparison, match: Match) -> Finding:
    finding = replace(stated, ours=f"{_centre(test.first, match)} vs {_centre(test.second, match)}")
    if not test.testable:
        return replace(finding, reason=f"δ = {notation.effect(*test.effect)}. {test.reading}")
    if isinstance(check, Higher):
        return _directed(finding, test.effect.value, test.p < ALPHA, _evidence(test))
    if max(-test.effect.low, test.effect.high) <= SMALL_EFFECT:
        reason = f"{_evidence(test)}. Any difference is small."
        return replace(finding, verdict=Verdict.REPRODUCED, reason=reason)
    if test.p_holm < ALPHA:
        return replace(finding, verdict=Verdict.CONTRADICTED, reason=f"{_evidence(test)}.")
    doubt = "No significant difference, but more than a small one is not ruled out."
    return replace(finding, reason=f"{_evidence(test)}. {doubt}")


def _sooner(stated: Finding, check: Sooner, match: Match, other: Match) -> Finding:
    chaser, leader = match.group(check.metric), other.group(check.metric)
    key, level = match.key(check.metric), leader.median.value
    end = Moment.of(leader.runs, leader.runs[0].history.last["generation"])
    finding = replace(stated, ours=f"{overtaking(chaser, key, level) or 'never'} vs {end}")
    late, early = (replace(g, values=arrivals(g.runs, key, level)) for g in (leader, chaser))
    (test,) = compare([(late, early)])
    if not test.testable:
        return replace(finding, reason=test.reading)
    return _directed(finding, test.effect.value, test.p < ALPHA, _evidence(test))


def _mean(stated: Finding, check: Mean, match: Match) -> Finding:
    group = match.group(check.metric)
    mean, low, high = group.mean
    finding = replace(stated, ours=notation.within(mean, low, high))
    if group.n < FEWEST_PAIRS:
        return replace(finding, reason=f"Too few runs: {group.n}, where {FEWEST_PAIRS} are needed.")
    clear = not low <= check.level <= high
    direction = mean - check.level if check.side == "above" else check.level - mean
    place = "excludes" if clear else "includes"
    evidence = f"The 95% interval {place} {check.level:g}, n = {group.n:,}"
    return _directed(finding, direction, clear, evidence)


def _every(stated: Finding, check: Every, match: Match) -> Finding:
    values = match.group(check.metric).values
    above = int((values > check.level).sum())
    ours = f"{above:,} of {counted(len(values), 'run')}; the lowest is {values.min():.4g}"
    finding = replace(stated, ours=ours)
    if above == len(values):
        # By a sign test, FEWEST_PAIRS runs on one side are the fewest that reach significance.
        return _directed(
            finding, 1, above >= FEWEST_PAIRS, f"No exception in {counted(above, 'run')}"
        )
    return _directed(finding, -1, True, f"Not so in {counted(len(values) - above, 'run')}")


def _trend(stated: Finding, check: Grows | Slows, match: Match) -> Finding:
    runs = match.group(check.metric).runs
    middle = [check.generation] if isinstance(check, Slows) else []
    marks = np.array([0, *middle, runs[0].history.last["generation"]])
    table = aligned(runs, match.key(check.metric), marks)
    table = table[np.isfinite(table).all(axis=1)]
    if not len(table) or (np.diff(marks) <= 0).any():
        return replace(stated, reason="No run has values at both ends.")
    finding = replace(stated, ours=_course(marks.tolist(), np.median(table, axis=0).tolist()))
    if len(table) < FEWEST_PAIRS:
        few = f"Too few runs: with {len(table)}, no outcome can reach p < {ALPHA}."
        return replace(finding, reason=few)
    rates = np.diff(table) / np.diff(marks)
    gains: Floats = rates[:, 0] - rates[:, 1] if middle else rates[:, 0]
    direction, p = signed_rank(gains)
    evidence = (
        f"{stated_p(p)} (signed-rank); so in {(gains > 0).sum():,} of {counted(len(gains), 'run')}"
    )
    return _directed(finding, direction, p < ALPHA, evidence)


# A live page would examine every champion again and again, though none ever changes.
@cached(
    LRUCache(5_000),
    lambda check, _, of: (check, of.settings, orjson.dumps([of.robot.genome, of.robot.learned])),
    Lock(),
)
def _holds(check: Example, study: Study[Any], of: Champion) -> bool:
    study.check_robot(of.settings, of.robot)  # it may come from anyone's file
    return check.holds(of.settings, of.robot)


def _example(stated: Finding, check: Example, match: Match, study: Study[Any]) -> Finding:
    champions = match.condition.champions()
    runs = [run for run in finished(match.condition.runs) if run.id in champions]
    for run in sorted(runs, key=lambda run: champions[run.id].score or 0, reverse=True):
        example = Champion(run.id, match.condition.settings, champions[run.id])
        if _holds(check, study, example):
            ours = f"the champion of replicate {run.replicate}"
            return replace(stated, ours=ours, verdict=Verdict.REPRODUCED, example=example)
    reason = "Finding no example does not show that there is none."
    return replace(stated, ours=f"none of {len(runs):,}", reason=reason)

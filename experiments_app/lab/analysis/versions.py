"""Runs that were made by different software, as when replicates are added after an upgrade.

A study's version rises whenever its results change, so its versions are never pooled. Those of a
package, which seldom changes more than rounding, are pooled and named.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from re import findall

from ..core.results import ConditionResult, Results, RunResult
from ..core.words import counted, listed


def study_version(results: Results, runs: Sequence[RunResult]) -> str:
    """The version that made the first of these runs; "" if that is not known."""
    return runs[0].software.get(results.study.name, "") if runs else ""


def apart(results: Results) -> Results:
    """The results with one version of the study in each condition, named if there are several.

    Where a condition is split, its later parts go last, so that every condition keeps its colour.
    """
    runs = (run for condition in results.conditions for run in condition.runs)
    if len({run.software.get(results.study.name, "") for run in runs}) < 2:
        return results
    parts = [_by_version(results, condition) for condition in results.conditions]
    first: list[ConditionResult] = []
    later: list[ConditionResult] = []
    for condition, runs_by_version in zip(results.conditions, parts, strict=True):
        split = [
            replace(condition, name=f"{condition.name} (version {version or 'unknown'})", runs=runs)
            for version, runs in runs_by_version.items()
        ]
        first += split[:1] or [condition]
        later += split[1:]
    return replace(results, conditions=first + later)


def _by_version(results: Results, condition: ConditionResult) -> dict[str, list[RunResult]]:
    found = defaultdict(list)
    for run in condition.runs:
        found[study_version(results, [run])].append(run)
    return found


def used(runs: Iterable[RunResult]) -> dict[str, Counter[str]]:
    """For the study and each package, how many runs each of its versions made."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for software, count in Counter(tuple(run.software.items()) for run in runs).items():
        for name, version in software:
            counts[name][version] += count
    return dict(sorted(counts.items()))


def spoken(counts: Mapping[str, int]) -> str:
    """As in "2.1" or "2.1 (5 runs) and 2.2 (3 runs)"."""
    if len(counts) == 1:
        return next(iter(counts))
    ordered = sorted(counts, key=lambda version: [*map(int, findall(r"\d+", version))])
    return listed([f"{version} ({counted(counts[version], 'run')})" for version in ordered])


def in_words(counts_by_name: Mapping[str, Mapping[str, int]]) -> str:
    return "; ".join(f"{name} {spoken(counts)}" for name, counts in counts_by_name.items())


def mixed(runs: Iterable[RunResult]) -> str:
    """The software whose version differs among these runs, in words."""
    return in_words({name: counts for name, counts in used(runs).items() if len(counts) > 1})

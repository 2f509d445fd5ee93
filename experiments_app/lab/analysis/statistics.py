"""Summaries and tests on one number per run. SciPy is imported late, since it loads slowly."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, count
from math import comb, sqrt
from operator import attrgetter
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np

from ..core.records import Metric
from ..core.results import RunResult
from ..core.words import listed, number
from ..files.sources import Source, as_results
from . import versions
from .basis import Basis, unlike
from .notation import stated_p
from .rank_tests import rank_sum
from .runs import ALPHA, Floats, final_values, find_metric, left_out

STARS = {0.001: "***", 0.01: "**", ALPHA: "*"}
Z = NormalDist().inv_cdf(1 - ALPHA / 2)
FEWEST_PAIRS = 6  # with fewer, a test within runs cannot reach ALPHA
ANY_BASIS = Basis()
MOST_IN_PAIRS = 20  # groups of which a page or a chart tests every pair


class Band(NamedTuple):
    """A middle value between two limits, for each column of a table with a row per run."""

    low: Floats
    middle: Floats
    high: Floats


def quartiles(table: Floats) -> Band:
    """Like `np.nanpercentile`, which loops over the columns in Python."""
    ordered = np.sort(table, axis=0)  # NaN goes last
    last = np.maximum(np.isfinite(table).sum(axis=0) - 1, 0)
    places = np.outer([0.25, 0.5, 0.75], last)
    below = np.take_along_axis(ordered, np.floor(places).astype(int), axis=0)
    above = np.take_along_axis(ordered, np.ceil(places).astype(int), axis=0)
    return Band(*(below + (above - below) * (places % 1)))


def mean_interval(table: Floats) -> Band:
    """The mean and its 95% interval by Student's t. A single value has no interval."""
    from scipy.special import stdtrit

    runs = np.isfinite(table).sum(axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = np.nansum(table, axis=0) / runs
        error = np.sqrt(np.nansum((table - mean) ** 2, axis=0) / (runs - 1) / runs)
    half = stdtrit(runs - 1, 1 - ALPHA / 2) * error
    return Band(mean - half, mean, mean + half)


class Estimate(NamedTuple):
    """A value between two limits. NaN is undefined."""

    value: float = np.nan
    low: float = np.nan
    high: float = np.nan


@dataclass(frozen=True, eq=False)
class Group:
    """The final values of one metric in a condition's finished runs."""

    name: str
    runs: Sequence[RunResult]
    values: Floats
    left_out: str = ""
    basis: Basis = ANY_BASIS

    @classmethod
    def of(cls, name: str, runs: Sequence[RunResult], key: str, basis: Basis = ANY_BASIS) -> Self:
        used, values = final_values(runs, key)
        return cls(name, used, values, left_out(runs, used), basis)

    def __repr__(self) -> str:
        return f"<Group {self.name!r}: n = {self.n}, median {number(self.median.value)}>"

    @cached_property
    def software(self) -> frozenset[tuple[str, str]]:
        """Every name and version that made one of its runs."""
        return frozenset(pair for run in self.runs for pair in run.software.items())

    @property
    def n(self) -> int:
        return len(self.values)

    @cached_property
    def median(self) -> Estimate:
        """With the quartiles."""
        return _only_column(quartiles(self.values[:, None])) if self.n else Estimate()

    @property
    def height(self) -> tuple[float, float]:
        """What groups are ranked by."""
        return self.median.value, self.mean.value

    @cached_property
    def mean(self) -> Estimate:
        """With its 95% interval."""
        return _only_column(mean_interval(self.values[:, None]))


def _only_column(band: Band) -> Estimate:
    return Estimate(band.middle.item(), band.low.item(), band.high.item())


@dataclass(frozen=True)
class Comparison:
    """An exact, two-sided Mann-Whitney test. Its numbers are NaN if it cannot be made."""

    first: Group
    second: Group
    u: float  # the pairs of runs that the first group wins, a tie counting half
    p: float
    p_holm: float
    family: int  # the number of tests that Holm's correction covers
    best_p_holm: float  # what `p_holm` would be if no two groups overlapped

    def __repr__(self) -> str:
        names = f"{self.first.name!r} against {self.second.name!r}"
        found = f"δ = {number(self.effect.value)}, Holm {stated_p(self.p_holm)}"
        return f"<Comparison of {names}: {found}>"

    @cached_property
    def effect(self) -> Estimate:
        """Cliff's delta with its 95% interval: +1 if every first run beats every second run."""
        m, n = self.first.n, self.second.n
        if np.isnan(self.u):
            return Estimate()
        wins = self.u / (m * n)
        low, high = _lowest_share(wins, m, n), 1 - _lowest_share(1 - wins, m, n)
        return Estimate(2 * wins - 1, 2 * low - 1, 2 * high - 1)

    @property
    def unlike(self) -> str:
        """Why the groups cannot be compared at any size; "" if they can."""
        return unlike([self.first.basis, self.second.basis])

    @property
    def testable(self) -> bool:
        # Between groups of unequal size, ties can give half the p of untied runs.
        reachable = min(self.best_p_holm, self.p_holm) < ALPHA
        return reachable and min(self.first.n, self.second.n) > 1

    @property
    def higher(self) -> Group | None:
        """The one that is significantly so."""
        if not (self.testable and self.p_holm < ALPHA):
            return None
        return self.first if self.u > self.first.n * self.second.n / 2 else self.second

    @property
    def mark(self) -> str:
        if not self.testable:
            return "not tested" if self.unlike else "too few runs"
        return stars_for(self.p_holm) or "n.s."

    @property
    def reading(self) -> str:
        """What the test says, in words."""
        if not self.first.n or not self.second.n:
            return "No finished runs to compare."
        if self.unlike:
            return f"Not tested: {self.unlike}."
        names = Counter(name for name, _ in self.first.software | self.second.software)
        if mixed := sorted(name for name, versions_used in names.items() if versions_used > 1):
            return f"{self._outcome} The runs differ in their version of {listed(mixed)}."
        return self._outcome

    @property
    def _outcome(self) -> str:
        m, n = self.first.n, self.second.n
        if min(m, n) == 1:
            return "Too few runs: a single run says nothing about the spread."
        if not self.testable:
            outcome = "outcome" if m == n else "untied outcome"
            corrected = f" after correcting for {self.family:,} tests" if self.family > 1 else ""
            return (
                f"Too few runs: with {m} and {n}, no {outcome} can reach p < {ALPHA}{corrected}. "
                f"It takes {runs_needed(self.family)} a side."
            )
        if self.higher:
            return f"{self.higher.name} is higher."
        if len(np.union1d(self.first.values, self.second.values)) == 1:
            return "Every run has the same value."
        if self.p < ALPHA:
            return f"Significant only before correcting for {self.family:,} tests."
        return "No significant difference."


@cache
def _smallest_p(m: int, n: int) -> float:
    """The p of two groups that do not overlap: two of all the ways to split the runs."""
    return 2 / comb(m + n, m)


def runs_needed(tests: int) -> int:
    """The fewest runs a side with which one of so many tests can still be significant."""
    return next(runs for runs in count(1) if tests * _smallest_p(runs, runs) < ALPHA)


def replicates_needed(conditions: int) -> int:
    """The fewest runs of each condition with which a pair can be significant after correction."""
    return runs_needed(comb(conditions, 2))


def _lowest_share(observed: float, m: int, n: int) -> float:
    """The lower limit of U / mn by method 5 of Newcombe (2006), doi:10.1002/sim.2324.

    Unlike intervals from the sample's own variance, it stays wide when a few runs happen to agree.
    """
    from scipy.optimize import brentq

    def excess(share: float) -> float:
        overlap = (1 - share) / (2 - share) + share / (1 + share)
        variance = share * (1 - share) * (1 + ((m + n) / 2 - 1) * overlap) / (m * n)
        return observed - share - Z * sqrt(variance)

    return brentq(excess, 0, min(observed, 1 - 1e-12)) if observed else 0.0


def stars_for(p: float) -> str:
    return next((stars for level, stars in STARS.items() if p < level), "")


def holm(p: Floats) -> Floats:
    """Holm's step-down correction. NaN marks a test that was not made."""
    order = np.argsort(p)  # NaN goes last
    scaled = p[order] * (np.isfinite(p).sum() - np.arange(len(p)))
    corrected = np.empty_like(p)
    corrected[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return corrected


def compare(pairs: Sequence[tuple[Group, Group]], untested: int = 0) -> list[Comparison]:
    """Test each pair that has values on one basis, and correct for their number.

    `untested` further pairs count as if their p were 1, which can only raise a Holm p.
    """
    u, p, best_p = np.full((3, len(pairs)), np.nan)
    for index, (first, second) in enumerate(pairs):
        if first.n and second.n and first.basis == second.basis:
            u[index], p[index] = rank_sum(first.values, second.values)
            best_p[index] = _smallest_p(first.n, second.n)
    family, ones = int(np.isfinite(p).sum()) + untested, np.ones(untested)
    corrected = (holm(np.append(each, ones))[: len(pairs)] for each in (p, best_p))
    numbers = np.column_stack([u, p, *corrected]).tolist()
    return [
        Comparison(*pair, own_u, own_p, p_holm, family, best)
        for pair, (own_u, own_p, p_holm, best) in zip(pairs, numbers, strict=True)
    ]


def groups(results: Source, metric: Metric | str) -> list[Group]:
    """One for each condition, or for each version of the study in it."""
    results = as_results(results)
    results, key = versions.apart(results), find_metric(results, metric).key
    return [
        Group.of(each.name, each.runs, key, Basis.of(results, each, key))
        for each in results.conditions
    ]


def pairwise(among: Sequence[Group]) -> list[Comparison]:
    """Test every pair of the groups that have values."""
    return compare(list(combinations([group for group in among if group.n], 2)))


def readable_tests(among: Sequence[Group]) -> list[Comparison]:
    """Every pair or, of too many groups, each against the highest that is on its basis.

    The highest is picked from the data, so the correction still covers every pair.
    """
    ranked = sorted((each for each in among if each.n), key=attrgetter("height"), reverse=True)
    if len(ranked) <= MOST_IN_PAIRS:
        return pairwise(among)
    highest = {each.basis: each for each in reversed(ranked)}
    pairs = [(highest[each.basis], each) for each in ranked if highest[each.basis] is not each]
    every = sum(comb(count, 2) for count in Counter(each.basis for each in ranked).values())
    return compare(pairs, untested=every - len(pairs))

"""Summaries and tests on one number per run. SciPy is imported late, since it loads slowly."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, count
from math import comb, sqrt
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np

from ..records import Metric
from ..results import Results, RunResult
from .runs import Floats, final_values, find_metric, left_out

ALPHA = 0.05
STARS = {0.001: "***", 0.01: "**", ALPHA: "*"}
Z = NormalDist().inv_cdf(1 - ALPHA / 2)
EXACT_UP_TO = 8  # runs in the smaller group: SciPy's own rule
FEWEST_PAIRS = 6  # with fewer, a test within runs cannot reach ALPHA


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

    @classmethod
    def of(cls, name: str, runs: Sequence[RunResult], key: str) -> Self:
        used, values = final_values(runs, key)
        return cls(name, used, values, left_out(runs, used))

    @property
    def n(self) -> int:
        return len(self.values)

    @cached_property
    def median(self) -> Estimate:
        """With the quartiles."""
        return _only_column(quartiles(self.values[:, None])) if self.n else Estimate()

    @cached_property
    def mean(self) -> Estimate:
        """With its 95% interval."""
        return _only_column(mean_interval(self.values[:, None]))


def _only_column(band: Band) -> Estimate:
    return Estimate(band.middle.item(), band.low.item(), band.high.item())


@dataclass(frozen=True)
class Comparison:
    """A two-sided Mann-Whitney test. Its numbers are NaN if a group is empty."""

    first: Group
    second: Group
    u: float  # the pairs of runs that the first group wins, a tie counting half
    p: float
    p_holm: float
    family: int  # the number of tests that Holm's correction covers

    @cached_property
    def effect(self) -> Estimate:
        """Cliff's delta with its 95% interval: +1 if every first run beats every second run."""
        m, n = self.first.n, self.second.n
        if not m or not n:
            return Estimate()
        wins = self.u / (m * n)
        low, high = _lowest_share(wins, m, n), 1 - _lowest_share(1 - wins, m, n)
        return Estimate(2 * wins - 1, 2 * low - 1, 2 * high - 1)

    @property
    def testable(self) -> bool:
        return _testable(self.first.n, self.second.n)

    @property
    def mark(self) -> str:
        if not self.testable:
            return "too few runs"
        return next((stars for level, stars in STARS.items() if self.p_holm < level), "n.s.")

    @property
    def reading(self) -> str:
        """What the test says, in words."""
        m, n = self.first.n, self.second.n
        if not m or not n:
            return "No finished runs to compare."
        if min(m, n) == 1:
            return "Too few runs: a single run says nothing about the spread."
        if not self.testable:
            return f"Too few runs: with {m} and {n}, no outcome can reach p < {ALPHA}."
        if self.p_holm < ALPHA:
            return f"{(self.first if self.effect.value > 0 else self.second).name} is higher."
        if np.ptp(np.concatenate([self.first.values, self.second.values])) == 0:
            return "Every run has the same value."
        if self.p < ALPHA:
            return f"Significant only before correcting for {self.family:,} tests."
        return "No significant difference."


def _testable(m: int, n: int) -> bool:
    # The most extreme of the comb(m + n, m) orders, in either direction, must be rare enough.
    return min(m, n) > 1 and comb(m + n, min(m, n, EXACT_UP_TO)) > 2 / ALPHA


def _smallest_p(m: int, n: int) -> float:
    """The p of two groups that do not overlap: two of all the ways to split the runs."""
    return 2 / comb(m + n, m)


def replicates_needed(conditions: int) -> int:
    """The fewest runs of each condition with which a pair can be significant after correction."""
    pairs = comb(conditions, 2)
    return next(runs for runs in count(1) if pairs * _smallest_p(runs, runs) < ALPHA)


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


def holm(p: Floats) -> Floats:
    """Holm's step-down correction. NaN marks a test that was not made."""
    order = np.argsort(p)  # NaN goes last
    scaled = p[order] * (np.isfinite(p).sum() - np.arange(len(p)))
    corrected = np.empty_like(p)
    corrected[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return corrected


def _method(first: Group, second: Group) -> str:
    if not _testable(first.n, second.n):
        return "exact"  # with ties, the normal approximation would call 3 against 3 significant
    if min(first.n, second.n) > EXACT_UP_TO:
        return "asymptotic"
    tied = len(np.union1d(first.values, second.values)) < first.n + second.n
    return "asymptotic" if tied else "exact"


def compare(pairs: Sequence[tuple[Group, Group]]) -> list[Comparison]:
    """Test each pair, and correct for their number."""
    # A call to SciPy costs far more than a test does, so pairs of one shape go in together.
    batches = defaultdict(list)
    for index, (first, second) in enumerate(pairs):
        if first.n and second.n:
            batches[first.n, second.n, _method(first, second)].append(index)
    u, p = np.full((2, len(pairs)), np.nan)
    for (_, _, method), indices in batches.items():
        from scipy.stats import mannwhitneyu

        firsts, seconds = ([pairs[index][side].values for index in indices] for side in (0, 1))
        u[indices], p[indices] = mannwhitneyu(firsts, seconds, axis=1, method=method)
    family = int(np.isfinite(p).sum())
    numbers = zip(u.tolist(), p.tolist(), holm(p).tolist(), strict=True)
    return [Comparison(*pair, *row, family) for pair, row in zip(pairs, numbers, strict=True)]


def signed_rank(gains: Floats) -> tuple[float, float]:
    """Wilcoxon's two-sided test of a change within runs: its direction, by sign, and p."""
    from scipy.stats import rankdata, wilcoxon

    changed = gains[gains != 0]
    if not len(changed):
        return 0.0, 1.0
    direction = float(np.sign(changed) @ rankdata(np.abs(changed)))
    method = "exact" if len(changed) <= 50 else "asymptotic"
    return direction, float(wilcoxon(changed, method=method).pvalue)


def groups(results: Results, metric: Metric | str) -> list[Group]:
    key = find_metric(results, metric).key
    return [Group.of(condition.name, condition.runs, key) for condition in results.conditions]


def pairwise(among: Sequence[Group]) -> list[Comparison]:
    """Test every pair of the groups that have values."""
    return compare(list(combinations([group for group in among if group.n], 2)))

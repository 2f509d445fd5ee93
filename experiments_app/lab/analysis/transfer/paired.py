"""Tests of a change within champions. SciPy is imported late, since it loads slowly."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

import numpy as np

from ..runs import ALPHA, Floats
from ..statistics import FEWEST_PAIRS, Estimate, holm, stars_for

MOST_EXACT = 200  # pairs; beyond, the normal approximation is as good


class PairedTest(NamedTuple):
    """Wilcoxon's two-sided signed-rank test. Its numbers are NaN if it was not made."""

    p: float = np.nan
    p_holm: float = np.nan
    is_within_reach: bool = False  # some outcome would have been significant

    @property
    def is_significant(self) -> bool:
        return self.p_holm < ALPHA

    @property
    def stars(self) -> str:
        return stars_for(self.p_holm)


def paired_tests(changes: Sequence[Floats]) -> list[PairedTest]:
    """One for each set of changes, corrected for their number.

    A set too small ever to be significant is not tested, so that it costs the others no power.
    """
    p, best_p = np.full((2, len(changes)), np.nan)
    alike = defaultdict(list)  # SciPy takes many sets of one size nearly as fast as one
    for index, each in enumerate(changes):
        if len(each) >= FEWEST_PAIRS:
            best_p[index] = _smallest_p(len(each))
            moved = each[each != 0]
            has_ties = len(np.unique(np.abs(moved))) < len(moved)
            alike[len(moved), has_ties].append((index, moved))
    for (_, has_ties), members in alike.items():
        indices, rows = zip(*members, strict=True)
        p[list(indices)] = _signed_rank_p(np.array(rows), has_ties)
    numbers = zip(p.tolist(), holm(p).tolist(), holm(best_p).tolist(), strict=True)
    return [PairedTest(own, corrected, best < ALPHA) for own, corrected, best in numbers]


def _signed_rank_p(rows: Floats, has_ties: bool) -> Floats:
    from scipy.stats import PermutationMethod, wilcoxon

    pairs = rows.shape[1]
    if pairs < 2:
        return np.ones(len(rows))
    method = "approx" if pairs > MOST_EXACT else "exact"
    if has_ties:  # SciPy's exact distribution assumes none
        method = PermutationMethod(n_resamples=np.inf) if pairs <= 13 else "approx"
    return wilcoxon(rows, method=method, axis=1).pvalue


def _smallest_p(pairs: int) -> float:
    """When every champion changes the same way."""
    return 2 * 0.5**pairs


def pairs_needed(tests: int) -> int:
    """The fewest champions with which one of so many tests can still be significant."""
    return next(pairs for pairs in count(1) if tests * _smallest_p(pairs) < ALPHA)


def median_interval(values: Floats) -> Estimate:
    """With a 95% interval between two of the values, which assumes no distribution."""
    if not len(values):
        return Estimate()
    ordered, outside = np.sort(values).tolist(), _outside(len(values))
    middle = (ordered[len(ordered) // 2] + ordered[(len(ordered) - 1) // 2]) / 2
    if outside < 0:
        return Estimate(middle)
    return Estimate(middle, ordered[outside], ordered[-1 - outside])


@cache
def _outside(values: int) -> int:
    """How many lie beyond each end of the interval; -1 if there are too few to have one."""
    if values < FEWEST_PAIRS:
        return -1
    from scipy.stats import binom

    return int(binom.ppf(ALPHA / 2, values, 0.5)) - 1

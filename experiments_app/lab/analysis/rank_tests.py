"""Exact two-sided p-values of rank tests, with any ties.

The normal approximation fails where many runs end alike, as grippers do, however many they are.
A p here is the share of all relabellings whose statistic is at least as far from its mean.
"""

import sys
from hashlib import blake2b
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from .runs import Floats, Whole

# Counting is the quicker way up to so many runs in both groups together, or in the smaller one.
FEW_IN_BOTH, FEW_IN_ONE = 32, 7


def rank_sum(first: Floats, second: Floats) -> tuple[float, float]:
    """Mann and Whitney's test: U, the pairs that `first` wins with a tie as half, and p."""
    pooled = np.sort(np.concatenate([first, second]))
    ranks = _doubled_ranks(pooled, pooled)
    m, n = len(first), len(second)
    excess = int(_doubled_ranks(first, pooled).sum()) - m * (m + n + 1)
    return (excess + m * n) / 2, _rank_sum_p(ranks, min(m, n), abs(excess))


def signed_rank(gains: Floats) -> tuple[float, float]:
    """Wilcoxon's test of a change within runs: its direction, by sign, and p."""
    changed = gains[gains != 0]
    ranks = _doubled_ranks(np.abs(changed), np.sort(np.abs(changed)))
    up, down = int(ranks[changed > 0].sum()), int(ranks[changed < 0].sum())
    chances = np.zeros(min(up, down) + 1)  # of each sum up to the observed one, under random signs
    chances[0] = 1
    for rank in ranks:
        chances[rank:] += chances[:-rank]
        chances /= 2
    return (up - down) / 2, _as_p(2 * chances.sum())


def _doubled_ranks(values: Floats, among: Floats) -> Whole:
    """Tied values share the mean of their ranks, so twice that is whole. `among` is sorted."""
    return among.searchsorted(values, "left") + among.searchsorted(values, "right") + 1


# Charts, tables and claims ask for the same tests, and ask again while other runs are going.
@cached(LRUCache(50_000), lambda ranks, *rest: (blake2b(ranks).digest(), *rest), Lock())
def _rank_sum_p(ranks: Whole, drawn: int, distance: int) -> float:
    """The chance that the sum of `drawn` of the ranks is at least `distance` from its mean."""
    if not distance:
        return 1.0
    mean = drawn * (len(ranks) + 1)
    if len(ranks) <= FEW_IN_BOTH or drawn <= FEW_IN_ONE:
        ways = _ways_by_sum(ranks, drawn)
        extreme = np.abs(np.arange(len(ways)) - mean) >= distance
        return float(ways[extreme].sum() / ways.sum())

    from .rank_tails import upper_tail  # compiled code loads slowly

    above = upper_tail(ranks, drawn, mean + distance)
    is_symmetric = 2 * drawn == len(ranks)
    below = above if is_symmetric else upper_tail(-ranks[::-1], drawn, distance - mean)
    return _as_p(above + below)


def _ways_by_sum(ranks: Whole, drawn: int) -> Floats:
    """In how many ways `drawn` of the sorted ranks make each sum."""
    ways = np.zeros((drawn + 1, ranks[-drawn:].sum() + 1))
    ways[0, 0] = 1
    for rank in ranks.tolist():
        ways[1:, rank:] += ways[:-1, :-rank]
    return ways[drawn]


def _as_p(chance: float) -> float:
    """A chance too small for a float is still not 0."""
    return float(min(max(chance, sys.float_info.min), 1))

"""Rank tests straight from their definitions, and awkward final values to try them on."""

from itertools import combinations, product

import numpy as np


def _grippers(random, size):
    """Most runs stay at two or three environments or pass all 60; a few end between."""
    stuck = random.choice([1, 2, 3, 4], size, p=[0.1, 0.6, 0.25, 0.05])
    escaped = np.minimum(random.integers(10, 110, size), 60)
    return np.where(random.random(size) < random.random(), escaped, stuck)


# Each call draws a condition of its own, so two calls differ by anything from nothing to much.
KINDS = {
    "grippers": _grippers,
    "two values": lambda random, size: 1 * (random.random(size) < random.random()),
    "rare escapes": lambda random, size: random.poisson(0.3 * random.random() ** 2, size),
    "skewed counts": lambda random, size: random.geometric(random.uniform(0.2, 0.9), size),
    "rounded": lambda random, size: random.lognormal(random.random(), 0.5, size).round(1),
    "untied": lambda random, size: random.lognormal(3 * random.random(), 0.5, size),
}


def _scores(values):
    """For each value, how many it beats less how many beat it."""
    values = np.asarray(values, dtype=float)
    return (values[:, None] > values).sum(axis=1) - (values[:, None] < values).sum(axis=1)


def listed_p(first, second):
    """List every way to split the runs in two."""
    scores = _scores([*first, *second]).tolist()
    observed = abs(sum(scores[: len(first)]))
    return np.mean([abs(sum(each)) >= observed for each in combinations(scores, len(first))])


def counted_p(first, second):
    """Count the splits by their sum, one run at a time, where they are too many to list."""
    scores = _scores([*first, *second])
    reach = len(first) * len(second)
    ways = np.zeros((len(first) + 1, 4 * reach + 1))
    ways[0, 2 * reach] = 1
    for score in scores:
        ways[1:] += np.roll(ways[:-1], score, axis=1)
    extreme = np.abs(np.arange(-2 * reach, 2 * reach + 1)) >= abs(scores[: len(first)].sum())
    return ways[-1, extreme].sum() / ways[-1].sum()


def listed_signed_p(gains):
    """List every way to sign the changes."""
    changed = np.array([gain for gain in gains if gain])
    ranks = _scores(np.abs(changed)) + len(changed) + 1
    signs = np.array(list(product([-1, 1], repeat=len(changed))))
    return np.mean(np.abs(signs @ ranks) >= abs(np.sign(changed) @ ranks))

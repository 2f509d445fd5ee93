"""Simulated designs in which only the first factor has an effect, and how often a test errs."""

import numpy as np

from experiments_app.lab.analysis import anova
from experiments_app.lab.analysis.runs import ALPHA

# Each has the mean 0, so that stretching it moves no mean.
NOISES = {
    "normal": lambda random, size: random.normal(size=size),
    "skewed": lambda random, size: (random.lognormal(size=size) - np.exp(0.5)) / 2,
    "tied": lambda random, size: random.choice([0, 1, 3], p=[0.7, 0.2, 0.1], size=size) - 0.5,
    "two values": lambda random, size: 2.5 * (random.random(size) < 0.2) - 0.5,
}
# What the first level of the first factor does: add so much, and stretch the noise so much.
EFFECTS = {"none": (0, 1), "adds": (10, 1), "adds and spreads": (10, 4)}
SIZES = {
    "2 runs": lambda random, cell: 2,
    "3 runs": lambda random, cell: 3,
    "5 runs": lambda random, cell: 5,
    "20 runs": lambda random, cell: 20,
    "3 to 10 runs": lambda random, cell: random.integers(3, 11),
    "few where the effect is": lambda random, cell: 12 if cell[0] else 4,
    "few at a tested level": lambda random, cell: 12 if cell[1] else 4,
    "a single run": lambda random, cell: 5 if any(cell) else 1,
}
TERMS = {"main effect": (1,), "interaction": (0, 1)}


def cells(shape, sizes, noise, effect, repeats, seed=1):
    random, (shift, stretch) = np.random.default_rng(seed), EFFECTS[effect]
    samples = []
    for cell in np.ndindex(shape):
        values = NOISES[noise](random, (repeats, SIZES[sizes](random, cell)))
        samples.append(values if cell[0] else shift + stretch * values)
    return anova.Cells.of(samples)


def share_significant(p):
    return float((p < ALPHA).mean())

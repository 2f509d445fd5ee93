"""Racing: a learner's trial stops early when it is behind most of the trials before it.

The learner is not told. It gets a score for every trial, as it would without racing.
"""

import math
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

SPLITS = (1 / 3, 2 / 3)  # shares of a trial after which it is judged
RIVALS = (12, 6)  # at each split, so many of the latest trials that got there set the bar
BAR_QUANTILE = 0.6  # above the median, since a learner improves on its latest trials
FIRST_FINISHERS = 3  # run to their end whatever happens


class Raced(NamedTuple):
    splits: Sequence[float]  # its scores at the splits that it reached
    score: float | None  # at its end; None if it failed or was stopped


class Bars(NamedTuple):
    """What the next trial must score at each split to go on."""

    at_splits: tuple[float, ...]
    weakest_finish: float

    def score_of_stopped(self, splits: Sequence[float]) -> float:
        """Below every recent finisher, and lower the further behind it was."""
        bar = self.at_splits[len(splits) - 1]
        shifted = splits[-1] - max(0.0, bar - self.weakest_finish)
        return min(shifted, math.nextafter(self.weakest_finish, -math.inf))  # against rounding


def bars_after(earlier: Sequence[Raced]) -> Bars:
    finishes = (trial.score for trial in reversed(earlier) if trial.score is not None)
    if len(latest := list(islice(finishes, FIRST_FINISHERS))) < FIRST_FINISHERS:
        return Bars((-math.inf,) * len(SPLITS), -math.inf)
    return Bars(tuple(_bar(earlier, split) for split in range(len(SPLITS))), min(latest))


def _bar(earlier: Sequence[Raced], split: int) -> float:
    scores = (trial.splits[split] for trial in reversed(earlier) if len(trial.splits) > split)
    latest = list(islice(scores, RIVALS[split]))
    return float(np.quantile(latest, BAR_QUANTILE)) if latest else -math.inf

"""Tournament selection, on scores alone."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator


class Tournaments:
    """Each draws `size` entrants with replacement, and the best wins. None loses to any score.

    Repeating tournaments until there are enough different winners can take for ever, since the
    worst entrants almost never win. Drawing from each one's chance of winning is the same lottery.
    """

    def __init__(self, scores: Sequence[float | None], size: int) -> None:
        values = np.array([-np.inf if score is None else score for score in scores])
        ranked = np.sort(values)
        worse, no_better = (np.searchsorted(ranked, values, side) for side in ("left", "right"))
        # A score wins if nobody drawn is better and not all are worse. Equals share that chance.
        self._log_chances = (
            size * np.log(no_better)
            + np.log1p(-((worse / no_better) ** size))
            - np.log(no_better - worse)
        )

    def winners(self, count: int, rng: Generator) -> list[int]:
        """The indices of the first `count` different winners, or of all if there are fewer."""
        keys = self._log_chances + rng.gumbel(size=len(self._log_chances))
        return np.argsort(-keys, kind="stable")[:count].tolist()

"""Lifetime learning: CMA-ES, one trial at a time."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from threadpoolctl import ThreadpoolController


class CurvePoint(NamedTuple):
    """The end of a generation of CMA-ES."""

    trials: int
    best: float | None  # so far
    mean: float | None  # of this generation


def generation_size(dimensions: int) -> int:
    return 4 + int(3 * math.log(dimensions))


class Learner:
    """Maximises a score in exactly `budget` trials, so its last generation may be cut short.

    To resume a learner, make it again and tell it the same candidates and scores. The scores alone
    would not do: on another processor, it would propose other candidates.
    """

    def __init__(
        self,
        start: Sequence[float],
        sigma: float,
        budget: int,
        rng: Generator,
        score_to_beat: float | None = None,
    ) -> None:
        self.scores: list[float | None] = []
        self.curve: list[CurvePoint] = []
        self.best_trial: int | None = None  # until a candidate has a score, above any to beat
        self._best_score = score_to_beat
        self._size, self._budget = generation_size(len(start)), budget
        options = {
            "popsize": self._size,
            "randn": lambda *shape: rng.standard_normal(shape),
            "seed": math.nan,  # leaves NumPy's global generator alone
            "verbose": -9,
            "verb_log": 0,
        }
        with _quiet_and_serial():
            import cma  # over a second, which runs without learning need not pay

            self._strategy = cma.CMAEvolutionStrategy(list(start), sigma, options)
            self._generation = self._strategy.ask()

    @property
    def done(self) -> bool:
        return len(self.scores) >= self._budget

    def ask(self) -> list[float]:
        """What to try next."""
        return self._generation[len(self.scores) % self._size].tolist()

    def tell(self, candidate: Sequence[float], score: float | None) -> None:
        """Report a trial. None, for a failed one, ranks last."""
        place = len(self.scores) % self._size
        self._generation[place] = np.array(candidate)
        if score is not None and (self._best_score is None or score > self._best_score):
            self._best_score, self.best_trial = score, len(self.scores)
        self.scores.append(score)
        if place + 1 == self._size or self.done:
            self._end_generation(self.scores[-(place + 1) :])

    def _end_generation(self, scores: Sequence[float | None]) -> None:
        sound = [score for score in scores if score is not None]
        self.curve.append(
            CurvePoint(len(self.scores), self._best_score, fmean(sound) if sound else None)
        )
        if self.done:
            return
        last_place = 2 * max(map(abs, sound), default=0) + 1
        costs = [last_place if score is None else -score for score in scores]
        with _quiet_and_serial():
            self._strategy.tell(self._generation, costs)
            self._generation = self._strategy.ask()


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def _quiet_and_serial() -> Iterator[None]:
    # With more threads, BLAS would add in another order and fight the other workers for cores.
    with _thread_pools().limit(limits=1, user_api="blas"), warnings.catch_warnings(action="ignore"):
        yield

"""CMA-ES, by the `cma` package."""

import math
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from .learner import LocalLearner, Search, Space


class CmaEs(LocalLearner):
    title = "CMA-ES"
    packages = ("cma",)

    def begin(self, space: Space, rng: Generator) -> Search:
        return _Strategy(space.start, self.learning_sigma, rng)

    def methods(self) -> str:
        return f"The learner was CMA-ES (σ = {self.learning_sigma:g})."


class _Strategy(Search):
    """It is unbounded, and sees its candidates unclipped."""

    def __init__(self, start: Sequence[float], sigma: float, rng: Generator) -> None:
        self.generation_size = 4 + int(3 * math.log(len(start)))
        options = {
            "popsize": self.generation_size,
            "randn": lambda *shape: rng.standard_normal(shape),
            "seed": math.nan,  # leaves NumPy's global generator alone
            "verbose": -9,
            "verb_log": 0,
        }
        with _quiet_and_serial():
            import cma  # over a second, which runs without learning need not pay

            self._strategy = cma.CMAEvolutionStrategy(list(start), sigma, options)
            self._generation: list[NDArray[np.float64]] = self._strategy.ask()
        self._scores: list[float | None] = []  # of this generation

    def ask(self) -> Sequence[float]:
        if len(self._scores) == self.generation_size:
            self._next_generation()
        return self._generation[len(self._scores)].tolist()

    def tell(self, candidate: Sequence[float], score: float | None) -> None:
        self._generation[len(self._scores)] = np.array(candidate)
        self._scores.append(score)

    def _next_generation(self) -> None:
        last_place = 2 * max(abs(score or 0) for score in self._scores) + 1
        costs = [last_place if score is None else -score for score in self._scores]
        with _quiet_and_serial():
            self._strategy.tell(self._generation, costs)
            self._generation, self._scores = self._strategy.ask(), []


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def _quiet_and_serial() -> Iterator[None]:
    # With more threads, BLAS would add in another order and fight the other workers for cores.
    with _thread_pools().limit(limits=1, user_api="blas"), warnings.catch_warnings(action="ignore"):
        yield

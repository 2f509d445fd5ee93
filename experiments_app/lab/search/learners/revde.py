"""Reversible differential evolution (Tomczak et al. 2020), as Luo et al. 2023 set it up."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from .learner import LocalLearner, Search, Space

POPULATION = 10
SCALING = 0.5  # F
CROSSOVER = 0.9  # the chance that a value is the new one


class RevDe(LocalLearner):
    title = "RevDE"

    def begin(self, space: Space, rng: Generator) -> Search:
        return _Rounds(space.start, self.learning_sigma, rng)

    def methods(self) -> str:
        return (
            f"The learner was RevDE (Tomczak et al. 2020), with a population of {POPULATION} "
            f"around the starting gait (σ = {self.learning_sigma:g}), F = {SCALING:g} and "
            f"crossover probability {CROSSOVER:g}."
        )


class _Rounds(Search):
    """It is unbounded, and sees its candidates unclipped."""

    generation_size = POPULATION

    def __init__(self, start: Sequence[float], sigma: float, rng: Generator) -> None:
        self._rng = rng
        noisy = rng.normal(start, sigma, (POPULATION - 1, len(start)))
        self._untried = [list(start), *noisy.tolist()]
        self._tried: list[tuple[Sequence[float], float]] = []  # the last survivors, then this round

    def ask(self) -> Sequence[float]:
        if not self._untried:
            self._tried = sorted(self._tried, key=lambda each: -each[1])[:POPULATION]
            survivors = np.array([candidate for candidate, _ in self._tried])
            self._untried = _offspring(survivors, self._rng).tolist()
        return self._untried[0]

    def tell(self, candidate: Sequence[float], score: float | None) -> None:
        del self._untried[0]
        self._tried.append((candidate, -np.inf if score is None else score))


def _offspring(x1: NDArray[np.float64], rng: Generator) -> NDArray[np.float64]:
    """Three for each row of the population."""
    x2, x3 = rng.permutation(x1), rng.permutation(x1)
    y1 = x1 + SCALING * (x2 - x3)
    y2 = x2 + SCALING * (x3 - y1)
    y3 = x3 + SCALING * (y1 - y2)
    old, new = np.vstack([x1, x2, x3]), np.vstack([y1, y2, y3])
    return np.where(rng.random(new.shape) < CROSSOVER, new, old)

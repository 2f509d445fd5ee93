"""(μ + λ): the fittest of the population and its offspring survive."""

from collections.abc import Sequence

from numpy.random import Generator

from .parents import ChoiceOfParents
from .selection import Entrant, best_first


class Elitist(ChoiceOfParents):
    title = "Elitist (μ + λ)"

    def survivors(self, pool: Sequence[Entrant], size: int, rng: Generator) -> Sequence[int]:
        return best_first(pool, range(len(pool)))[:size]

    def methods(self) -> str:
        return (
            f"{self._on_parents()}, and the fittest of the population and its children survived "
            "(μ + λ)."
        )

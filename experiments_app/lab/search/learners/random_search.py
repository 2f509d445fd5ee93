"""Random search: the baseline that shows what a learner gains from its trials alone."""

from collections.abc import Sequence
from dataclasses import dataclass

from numpy.random import Generator

from .learner import Learner, Search, Space


class RandomSearch(Learner):
    title = "Random search"

    def begin(self, space: Space, rng: Generator) -> Search:
        return _Draws(space, rng)

    def methods(self) -> str:
        return "The learner was random search: each value was drawn uniformly from its range."


@dataclass
class _Draws(Search):
    space: Space
    rng: Generator

    def ask(self) -> Sequence[float]:
        return self.rng.uniform(self.space.low, self.space.high).tolist()

    def tell(self, candidate: Sequence[float], score: float | None) -> None:
        """No score changes what it tries."""

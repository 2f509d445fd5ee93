"""Tournaments for survivors, among the population and its offspring. The best robot may be lost."""

from collections.abc import Sequence

from numpy.random import Generator

from ..tournament import Tournaments
from .parents import ChoiceOfParents
from .selection import Entrant


class Tournament(ChoiceOfParents):
    title = "Tournaments"

    def survivors(self, pool: Sequence[Entrant], size: int, rng: Generator) -> Sequence[int]:
        return Tournaments([robot.score for robot in pool], self.tournament_size).winners(size, rng)

    def methods(self) -> str:
        first = "Parents" if self.parents == "tournament" else f"{self._on_parents()},"
        return f"{first} and survivors were chosen by tournaments of {self.tournament_size}."

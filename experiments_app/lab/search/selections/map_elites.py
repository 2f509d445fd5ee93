"""MAP-Elites (Mouret and Clune 2015): a robot competes only with those in its cell of a map."""

from collections.abc import Sequence

from numpy.random import Generator

from .mapping import MapSelection
from .selection import Entrant


class MapElites(MapSelection):
    title = "MAP-Elites"

    def survivors(self, pool: Sequence[Entrant], size: int, rng: Generator) -> Sequence[int]:
        # While no robot has a cell, the newest breed on.
        return list(self.grid.elites(pool).values()) or range(len(pool))[-size:]

    def methods(self) -> str:
        return (
            "After the first generation the population was a MAP-Elites map (Mouret and Clune "
            f"2015) of {self.grid}, whose outer bins also took any value beyond. Each cell kept "
            "its fittest robot, and parents were drawn uniformly from the filled cells. The QD "
            "score is the sum of their fitness, with negative values counted as 0."
        )

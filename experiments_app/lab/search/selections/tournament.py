"""Tournaments for parents and for survivors. The best robot may be lost."""

from collections.abc import Sequence

from numpy.random import Generator

from ...core.settings import setting
from ..tournament import Tournaments
from .selection import Entrant, ParentPicker, Selection


class Tournament(Selection):
    title = "Tournaments"

    tournament_size: int = setting(
        2,
        "Tournament size",
        "Bigger tournaments favour the best more. With 1, selection is blind.",
        unit="robots",
        paper="2",
        ge=1,
        le=100,
    )

    def survivors(self, pool: Sequence[Entrant], size: int, rng: Generator) -> Sequence[int]:
        return self.parent_picker(pool)(size, rng)

    def parent_picker(self, population: Sequence[Entrant]) -> ParentPicker:
        return Tournaments([robot.score for robot in population], self.tournament_size).winners

    def methods(self) -> str:
        return f"Parents and survivors were chosen by tournaments of {self.tournament_size}."

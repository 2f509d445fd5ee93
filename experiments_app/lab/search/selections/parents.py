"""The choice of parents, for the selections that leave it open."""

from collections.abc import Sequence
from typing import Literal

from ...core.settings import When, setting
from ..tournament import Tournaments
from .selection import Entrant, ParentPicker, Selection


class ChoiceOfParents(Selection):
    parents: Literal["tournament", "uniform"] = setting(
        "tournament",
        "Parents",
        "Whether fitter robots also breed more, or only survive more.",
        paper="tournaments",
        choices={"tournament": "By tournaments", "uniform": "Drawn uniformly"},
    )
    tournament_size: int = setting(
        2,
        "Tournament size",
        "Bigger tournaments favour the best more. With 1, selection is blind.",
        unit="robots",
        paper="2",
        counts=When("parents", ("tournament",), otherwise=When("selection", ("tournament",))),
        ge=1,
        le=100,
    )

    def parent_picker(self, population: Sequence[Entrant]) -> ParentPicker:
        size = self.tournament_size if self.parents == "tournament" else 1
        return Tournaments([robot.score for robot in population], size).winners

    def _on_parents(self) -> str:
        if self.parents == "uniform":
            return "Parents were drawn uniformly"
        return f"Parents were chosen by tournaments of {self.tournament_size}"

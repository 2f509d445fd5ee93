"""What the lab relies on in a selection."""

from typing import Any

from numpy.random import default_rng

from ..core.records import Individual
from ..locomotion.evolution.selecting import Selecting
from ..locomotion.metrics.axes import fitted
from ..locomotion.metrics.columns import objection_to_selection
from ..locomotion.metrics.standard import ROBOT_METRICS
from ..locomotion.settings import LocomotionSettings
from ..search.selections.selection import SELECTIONS, Entrant, Selection
from .part import PartContract
from .specimens import populations

GENERATION = 3


class SelectionContract(PartContract[Selection]):
    registry = SELECTIONS

    def fresh(self, **changes: Any) -> Selection:
        return fitted(super().fresh(**changes), LocomotionSettings())

    def exercise(self, part: Selection, seed: int) -> list[Any]:
        answers: list[Any] = []
        for pool in self._pools(seed):
            selecting, rng = Selecting(part, pool, GENERATION), default_rng(seed)
            answers += [selecting.survivors(size, rng) for size in (2, 5, 23) if size <= len(pool)]
            answers += [selecting.parents(count, rng) for count in (1, 2, 2)]
            answers += [selecting.front(), selecting.measures()]
        return answers

    def test_it_picks_validly_among_equal_negative_and_missing_scores(self) -> None:
        for seed in range(3):
            self.exercise(self.fresh(), seed)

    def test_a_front_has_axes_that_robots_record(self) -> None:
        axes, known = self.part.front_axes, {metric.key for metric in ROBOT_METRICS}
        if axes or Selecting(self.fresh(), self._pools(seed=1)[0], GENERATION).front():
            assert len(axes) >= 2, "a front needs two front_axes"
            unknown = {*axes} - known - {*self._further_metrics()}
            assert not unknown, f"{unknown} is no robot metric, nor one that it needs"

    def test_it_measures_what_it_declares(self) -> None:
        assert not (objection := objection_to_selection("", type(self.part))), objection
        entrants = [Entrant(r.number, r.score, 0, r.metrics) for r in self._pools(seed=1)[0]]
        measured, declared = {*self.fresh().measure(entrants)}, {m.key for m in self.part.metrics}
        assert measured == declared, f"it measures {measured}, but its metrics are {declared}"

    def _further_metrics(self) -> list[str]:
        return [
            name for when, _ in self.part.needs if when.key == "metrics" for name in when.one_of
        ]

    def _pools(self, seed: int) -> list[list[Individual]]:
        return populations(seed, self._further_metrics())

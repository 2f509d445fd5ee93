"""A selection at work on robots. It sees them as entrants, and what it picks is checked."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from operator import index

from numpy.random import Generator

from ...core.records import Individual, Metrics
from ...search.selections.selection import Entrant, ParentPicker, Selection
from .scoring import defined


def age_at(robot: Individual, generation: int) -> int:
    return int(robot.metrics["age"] or 0) + generation - robot.born


class Selecting:
    def __init__(self, selection: Selection, robots: Sequence[Individual], generation: int) -> None:
        """`robots` are in order of birth."""
        self._selection, self._robots = selection, robots
        # A tuple, since sorting it in place would change whom the places stand for.
        self._entrants = tuple(
            Entrant(it.number, it.score, age_at(it, generation), dict(it.metrics), it.born)
            for it in robots
        )

    def survivors(self, population: int, rng: Generator) -> list[Individual]:
        size = self._selection.capacity(population)
        places = self._checked(self._selection.survivors(self._entrants, size, rng), 1, size)
        return [self._robots[place] for place in sorted(places)]

    def parents(self, count: int, rng: Generator) -> list[Individual]:
        most = min(count, len(self._robots))
        with self._selection.blamed():
            places = self._checked(self._pick_parents(most, rng), 1, most)
        return [self._robots[place] for place in places]

    def front(self) -> list[Individual]:
        """Each member with the age that it has now."""
        places = self._checked(self._selection.front(self._entrants), 0, len(self._robots))
        members = ((self._robots[place], self._entrants[place].age) for place in places)
        return [replace(robot, metrics={**robot.metrics, "age": age}) for robot, age in members]

    def measures(self) -> Metrics:
        found = self._selection.measure(self._entrants)
        return {metric.key: defined(found.get(metric.key)) for metric in self._selection.metrics}

    @cached_property
    def _pick_parents(self) -> ParentPicker:
        return self._selection.parent_picker(self._entrants)

    def _checked(self, picked: Iterable[int], least: int, most: int) -> list[int]:
        places = list(map(index, picked))
        exist = all(0 <= place < len(self._robots) for place in places)
        if not (exist and least <= len(set(places)) == len(places) <= most):
            wanted = f"{least} to {most} different places from 0 to {len(self._robots) - 1}"
            raise self._selection.fault(f"should pick {wanted}, but picked {places[:20]}")
        return places

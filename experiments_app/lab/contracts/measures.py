"""What the lab relies on in the parts that give a number: tasks and metrics."""

import pickle
from abc import abstractmethod
from copy import deepcopy
from dataclasses import astuple, replace
from typing import Any

from ..core.errors import InputError
from ..core.parts import P
from ..locomotion.evolution.scoring import defined
from ..locomotion.metrics.metric import (
    METRICS,
    BirthMetric,
    BodiesMetric,
    PopulationMetric,
    RobotMetric,
)
from ..locomotion.tasks.task import TASKS, Task, Walk
from .part import PartContract
from .specimens import BODIES, populations, walks

NO_MOVEMENT = 0.01  # cm/s


class _MeasureContract(PartContract[P]):
    @abstractmethod
    def subjects(self) -> list[Any]:
        """New copies of what it is given."""

    @abstractmethod
    def value(self, part: P, subject: Any) -> float | None: ...

    def exercise(self, part: P, seed: int) -> list[float | None]:
        return [defined(self.value(part, subject)) for subject in self.subjects()]

    def test_it_takes_awkward_cases_and_gives_some_a_number(self) -> None:
        values = self.exercise(self.fresh(), seed=1)
        assert any(value is not None for value in values), "it never gives a finite number"

    def test_it_leaves_its_argument_alone(self) -> None:
        for given, untouched in zip(self.subjects(), self.subjects(), strict=True):
            self.value(self.fresh(), given)
            assert _contents(given) == _contents(untouched), "it changes what others then measure"


class TaskContract(_MeasureContract[Task]):
    registry = TASKS

    def subjects(self) -> list[Walk]:
        return _walks(self.part.needs_recording)

    def value(self, part: Task, subject: Walk) -> float | None:
        return part.score(subject)

    def test_its_scale_is_as_declared(self) -> None:
        scores = self.exercise(self.fresh(), seed=1)
        if self.part.is_plain_speed:
            assert scores == [walk.speed for walk in walks()], "its score is not the plain speed"
        if self.part.is_a_rate:
            assert (scores[-1] or 0) < NO_MOVEMENT, "standing still should earn no rate"

    def test_settings_that_change_the_score_change_the_goal(self) -> None:
        """Or conditions would be ranked against each other on different scales."""
        task = self.fresh()
        for key, value in task:
            if not isinstance(value, int | float):
                continue
            try:
                other = self.fresh(
                    **{key: not value if isinstance(value, bool) else 2 * value or 1}
                )
            except InputError:
                continue
            if self.exercise(other, seed=1) != self.exercise(task, seed=1):
                assert other.goal("the core") != task.goal("the core"), f"its goal omits {key}"


class RobotMetricContract(_MeasureContract[RobotMetric]):
    registry = METRICS

    def subjects(self) -> list[Walk]:
        return [replace(w, task_fitness=w.speed) for w in _walks(self.part.needs_recording)]

    def value(self, part: RobotMetric, subject: Walk) -> float | None:
        return part.measure(subject)


class PopulationMetricContract(_MeasureContract[PopulationMetric]):
    registry = METRICS

    def subjects(self) -> list[Any]:
        return [tuple(population) for population in populations(seed=1)]

    def value(self, part: PopulationMetric, subject: Any) -> float | None:
        return part.measure(subject)


class BirthMetricContract(_MeasureContract[BirthMetric]):
    registry = METRICS

    def subjects(self) -> list[Any]:
        bodies = tuple(each.body for each in BODIES)
        return [(body, parents) for body in bodies for parents in ((), (body,), bodies[-2:])]

    def value(self, part: BirthMetric, subject: Any) -> float | None:
        return part.measure(*subject)


class BodiesMetricContract(_MeasureContract[BodiesMetric]):
    registry = METRICS

    def subjects(self) -> list[Any]:
        bodies = tuple(each.body for each in BODIES)
        return [bodies, bodies[:1], 3 * bodies[-1:]]

    def value(self, part: BodiesMetric, subject: Any) -> float | None:
        return part.measure(subject)


def _walks(are_recorded: bool) -> list[Walk]:
    unrecorded: dict[str, Any] = {} if are_recorded else {"recording": None}
    return [replace(deepcopy(walk), **unrecorded) for walk in walks()]


def _contents(subject: Any) -> Any:
    """In a form that can be compared, which arrays cannot."""
    return pickle.dumps(astuple(subject)) if isinstance(subject, Walk) else subject

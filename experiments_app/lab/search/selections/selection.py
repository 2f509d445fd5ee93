"""What a selection is: it sees scores, ages and metrics, and never genomes."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from numpy.random import Generator

from ...core.errors import Problem
from ...core.maps import Placeable
from ...core.parts import Part, PartRegistry
from ...core.records import Metric, Metrics
from ..tournament import Tournaments

# Given how many are wanted, the places in the population of that many different parents.
ParentPicker = Callable[[int, Generator], Sequence[int]]


class Entrant(NamedTuple):
    number: int  # in order of birth
    score: float | None  # None if it got no fitness
    age: int  # generations since its oldest ancestor was made at random
    metrics: Metrics
    born: int = 0  # generation


class Selection(Part):
    """It names robots by their places in the sequence given, which is in order of birth."""

    newcomers: ClassVar[int] = 0  # of each generation's offspring are random robots
    front_axes: ClassVar[Sequence[str]] = ()  # the robot metrics that `front` is drawn on
    metrics: ClassVar[Sequence[Metric]] = ()  # that `measure` adds to each sample

    @abstractmethod
    def survivors(self, pool: Sequence[Entrant], size: int, rng: Generator) -> Sequence[int]:
        """From 1 to `size` different robots, of the last population and its offspring."""

    def capacity(self, population: int) -> int:
        """The `size` that `survivors` is given, under that setting."""
        return population

    def conflicts(self, settings: Mapping[str, Any]) -> Sequence[Problem]:
        """With the study's other settings, where `needs` cannot say it. They prevent a launch."""
        return ()

    def parent_picker(self, population: Sequence[Entrant]) -> ParentPicker:
        """It is called for each child of a generation. By default, parents are drawn uniformly."""
        return Tournaments([robot.score for robot in population], 1).winners

    def front(self, population: Sequence[Entrant]) -> Sequence[int]:
        """The robots that a run's page shows in place of all that were born."""
        return ()

    def measure(self, population: Sequence[Entrant]) -> Metrics:
        return {}


def best_first(pool: Sequence[Placeable], places: Iterable[int]) -> list[int]:
    """The earlier of equals comes first, and those without a fitness last."""
    return sorted(places, key=lambda at: (pool[at].score is None, -(pool[at].score or 0), at))


SELECTIONS = PartRegistry[Selection]("selection", Selection)

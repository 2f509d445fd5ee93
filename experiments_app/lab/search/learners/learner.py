"""What a learner is: it sees vectors and scores, and nothing of robots."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from numpy.random import Generator

from ...core.parts import Part, PartRegistry
from ...core.settings import setting


class Space(NamedTuple):
    """Where one robot searches. Each sequence has a value for each parameter."""

    start: Sequence[float]  # the gait that it begins with, which may lie outside the ranges
    low: Sequence[float]
    high: Sequence[float]
    budget: int  # trials; it is asked and told exactly this often


class Search(ABC):
    """One robot's learning. It is asked and told in turn, and maximises the score.

    Another worker resumes it by making it again, and asking and telling it the trials so far.
    """

    generation_size = 10  # trials to a point of the learning curve

    @abstractmethod
    def ask(self) -> Sequence[float]:
        """The candidate to try next. The controller clips it for its trial."""

    @abstractmethod
    def tell(self, candidate: Sequence[float], score: float | None) -> None:
        """A trial's result; None if it failed.

        Learn from this candidate, not from the one asked for: they differ when a search is
        resumed on a processor that rounds otherwise.
        """


class Learner(Part):
    @abstractmethod
    def begin(self, space: Space, rng: Generator) -> Search:
        """Every random number must come from `rng`."""


class LocalLearner(Learner):
    """One that begins by looking around its start."""

    learning_sigma: float = setting(
        0.5,
        "Learning step (σ)",
        "How far from its start the learner looks at first.",
        paper="0.5",
        ge=0.001,
        le=10,
    )


LEARNERS = PartRegistry[Learner]("learner", Learner)

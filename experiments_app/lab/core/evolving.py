"""The half of the study protocol that evolves: four pure steps over JSON.

A run's result depends on its settings and seed alone, never on deadlines, the number of workers,
the order of jobs or crashes. No method changes its arguments.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar, Generic

from .records import Individual, Job, Json, Outcome, Step
from .settings import S


class Evolving(ABC, Generic[S]):
    # Raise it whenever the same settings and seed would give another result.
    version: ClassVar[int]
    runs_in_parallel: ClassVar[bool] = True  # or else a run has one job at a time
    keeps_every_robot: ClassVar[bool] = True  # or else only the champions of its samples

    @abstractmethod
    def start(self, settings: S, seed: int, founder: Individual | None) -> Json:
        """The first state, with the `settings` under that key.

        `founder` is the champion of `settings.founder_condition`.
        """

    @abstractmethod
    def jobs(self, state: Json) -> Sequence[Job]:
        """The independent pieces of work that come next, best taken in order; none at the end."""

    def jobs_for(self, state: Json, workers: int) -> Sequence[Job]:
        """The same work, cut to suit so many workers. `absorb` must take any cut alike."""
        return self.jobs(state)

    @abstractmethod
    def work(self, payload: Json, deadline: float) -> Outcome:
        """Compute a job, stopping soon after `deadline` on `time.monotonic()` but never idle."""

    @abstractmethod
    def absorb(self, state: Json, results: Sequence[Json]) -> Step:
        """Take in the results of `jobs(state)`, in the jobs' order."""

    def extend(self, state: Json, generations: int) -> Json:
        """The state of a run that is to last `generations`, no fewer than it has completed."""
        return state | {"settings": state["settings"] | {"generations": generations}}

    def packages(self, settings: S) -> Sequence[str]:
        """The distributions whose versions a run's results depend on."""
        return ()

    def warm_up(self) -> None:
        """Compile, or load from the cache, whatever the first job would otherwise wait for."""

    # What comes in an archive. Any exception from these refuses it.

    @abstractmethod
    def read_state(self, state: Json) -> tuple[S, int]:
        """The settings and seed of a state, if a worker could go on from it."""

    @abstractmethod
    def check_robot(self, settings: S, robot: Individual) -> None:
        """Raise unless the robot can be built. It is called for every robot, so is quick."""

    def robot_check(self, settings: S) -> Callable[[Individual], None]:
        """The same for many robots, which may share some of the work."""
        return partial(self.check_robot, settings)

"""The study protocol: all that the site knows about a kind of experiment.

A run's result depends on its settings and seed alone, never on deadlines, the number of workers,
the order of jobs or crashes. No method changes its arguments.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Generic, TypeVar

from .claims import Paper
from .records import Download, Individual, Job, Json, Metric, Outcome, Preset, Step
from .settings import Settings

S = TypeVar("S", bound=Settings)

SCORE = "score"  # an individual's, where a metric's key is asked for
REPLAY = "replay"  # the question whose answer the viewer plays
CHECK = "check"  # the question whose answer has a `verdict` and a one-sentence `summary`


class Study(ABC, Generic[S]):
    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    # Raise it whenever the same settings and seed would give another result.
    version: ClassVar[int]
    paper: ClassVar[Paper]
    settings_model: type[S]
    metrics: ClassVar[Sequence[Metric]]  # of samples
    robot_metrics: ClassVar[Sequence[Metric]]  # of individuals
    presets: ClassVar[Sequence[Preset]]
    logarithmic_generations: ClassVar[bool] = False
    runs_in_parallel: ClassVar[bool] = True  # or else a run has one job at a time
    keeps_every_robot: ClassVar[bool] = True  # or else only the champions of its samples
    champion_questions: ClassVar[Sequence[str]] = ()  # asked of each new champion
    final_questions: ClassVar[Sequence[str]] = ()  # asked of a finished run's champion
    file_suffixes: ClassVar[Sequence[str]] = ()  # what `evaluate` reads

    # Evolving

    @abstractmethod
    def start(self, settings: S, seed: int, founder: Individual | None) -> Json:
        """The first state, with the `settings` under that key.

        `founder` is the champion of `settings.founder_condition`.
        """

    @abstractmethod
    def jobs(self, state: Json) -> Sequence[Job]:
        """The independent pieces of work that come next, best taken in order; none at the end."""

    @abstractmethod
    def work(self, payload: Json, deadline: float) -> Outcome:
        """Compute a job, stopping soon after `deadline` on `time.monotonic()` but never idle."""

    @abstractmethod
    def absorb(self, state: Json, results: Sequence[Json]) -> Step:
        """Take in the results of `jobs(state)`, in the jobs' order."""

    def extend(self, state: Json, generations: int) -> Json:
        """The state of a run that is to last `generations`, no fewer than it has completed."""
        return state | {"settings": state["settings"] | {"generations": generations}}

    # Planning and reporting

    @abstractmethod
    def estimate(self, settings: S) -> float:
        """The CPU-seconds that one run will take, roughly."""

    @abstractmethod
    def headline(self, settings: S) -> tuple[str, str]:
        """The keys of the sample metric and of the robot metric to show first."""

    @abstractmethod
    def methods(self, settings: S) -> str:
        """A few sentences for a paper's methods section that say what a condition does."""

    def scale(self, settings: S, metric: str) -> str:
        """What a metric measures under these settings, in words; "" if that never varies.

        Values on different scales must not be tested or ranked against each other. `metric` is
        the key of a sample's or a robot's metric, or `SCORE`.
        """
        return ""

    def packages(self, settings: S) -> Sequence[str]:
        """The distributions whose versions a run's results depend on."""
        return ()

    def alternatives(self, settings: S) -> Mapping[str, Json]:
        """Changes of settings, by label, whose cost is worth showing beside the estimate."""
        return {}

    def front_axes(self, settings: S) -> Sequence[str]:
        """The robot metrics that are the objectives of the Pareto front, if there is one."""
        return ()

    def population_axes(self, settings: S) -> Sequence[str]:
        """The two robot metrics on which to plot a run's population first."""
        return self.front_axes(settings)[:2]

    def warm_up(self) -> None:
        """Compile, or load from the cache, whatever the first job would otherwise wait for."""

    def anonymous(self, settings: S) -> S:
        """Settings with the same results, less whatever in an uploaded file may name its author."""
        return settings

    # What comes in an archive. Any exception from these refuses it.

    @abstractmethod
    def read_state(self, state: Json) -> tuple[S, int]:
        """The settings and seed of a state, if a worker could go on from it."""

    @abstractmethod
    def check_robot(self, settings: S, robot: Individual) -> None:
        """Raise unless the robot can be built. It is called for every robot, so is quick."""

    # Single robots. Only `evaluate` and the jobs made by `question` may run physics.

    @abstractmethod
    def describe(self, settings: S, robot: Individual) -> Json:
        """What the study's viewer and panels draw."""

    @abstractmethod
    def picture(self, settings: S, robot: Individual) -> str:
        """A small, self-contained SVG of the robot. It holds no text of a user's."""

    @abstractmethod
    def question(self, settings: S, seed: int, robot: Individual, kind: str, options: Json) -> Job:
        """A one-off job for `work`, such as a replay or a what-if. May raise `InputError`."""

    @abstractmethod
    def downloads(self, settings: S, robot: Individual) -> Sequence[Download]:
        """The files that `write` can make of this robot."""

    @abstractmethod
    def write(self, settings: S, robot: Individual, suffix: str) -> str:
        """The text of one of the robot's `downloads`."""

    @abstractmethod
    def evaluate(self, text: str, suffix: str, overrides: Mapping[str, Any], trial: bool) -> Json:
        """Score the robot in a file's text, under the default settings with `overrides`."""

    def sequels(self, settings: S, robot: Individual) -> Mapping[str, Json]:
        """Changes of settings, by label, that start a new experiment from this robot."""
        return {}

    def changes(self, settings: S, parent: Individual, child: Individual) -> str:
        """A few words on how a child differs from its parent."""
        return ""

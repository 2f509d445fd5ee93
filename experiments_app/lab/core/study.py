"""The study protocol: all that the site knows about a kind of experiment."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import ClassVar

from .claims import Paper
from .evolving import Evolving
from .maps import Grid
from .records import Json, Metric, Preset, Preview
from .settings import S
from .showing import Showing

SCORE = "score"  # an individual's, where a metric's key is asked for
REPLAY = "replay"  # the question whose answer the viewer plays
CHECK = "check"  # the question whose answer has a `verdict` and a one-sentence `summary`


class Study(Evolving[S], Showing[S]):
    """Besides evolving and showing, it plans experiments and reports on them."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    paper: ClassVar[Paper] = Paper(citation="", doi="")  # by default it follows none
    settings_model: type[S]
    metrics: ClassVar[Sequence[Metric]]  # of every condition's samples
    robot_metrics: ClassVar[Sequence[Metric]]  # of every condition's individuals
    presets: ClassVar[Sequence[Preset]] = ()
    logarithmic_generations: ClassVar[bool] = False

    def metrics_of(self, conditions: Iterable[S]) -> Sequence[Metric]:
        """`metrics`, and then any further ones that some of these conditions record."""
        return self.metrics

    def robot_metrics_of(self, conditions: Iterable[S]) -> Sequence[Metric]:
        """`robot_metrics`, and then any further ones that some of these conditions record."""
        return self.robot_metrics

    @abstractmethod
    def estimate(self, settings: S) -> float:
        """The CPU-seconds that one run will take, roughly."""

    def cost_kinds(self, settings: S) -> Sequence[str]:
        """Short names of ever narrower kinds of run, within which `estimate` should err alike.

        A site corrects an estimate by its finished runs of the narrowest kind that it has seen.
        """
        return ()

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

    def ranking_keys(self, settings: S) -> Collection[str]:
        """The settings that two experiments must share, beside the scale, for one leaderboard."""
        return self.trial_keys(settings)

    def alternatives(self, settings: S) -> Mapping[str, Json]:
        """Changes of settings, by label, whose cost is worth showing beside the estimate."""
        return {}

    def front_axes(self, settings: S) -> Sequence[str]:
        """The robot metrics that are the objectives of the Pareto front, if there is one."""
        return ()

    def map_grid(self, settings: S) -> Grid | None:
        """The cells of the map that the living robots fill, if the condition keeps one."""
        return None

    def population_axes(self, settings: S) -> Sequence[str]:
        """The two robot metrics on which to plot a run's population first."""
        return self.front_axes(settings)[:2]

    def previews(self, settings: S) -> Mapping[str, Preview]:
        """What each setting that holds a file turns into, by key."""
        return {}

    def anonymous(self, settings: S) -> S:
        """Settings with the same results, less whatever in an uploaded file may name its author."""
        return settings

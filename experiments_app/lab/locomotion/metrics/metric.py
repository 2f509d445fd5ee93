"""What a further metric is: a number that is recorded, charted and exported under its name."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from ...core.parts import Part, PartRegistry
from ...core.records import Individual, Metric
from ..body.modules import Body
from ..tasks.task import Walk


class FurtherMetric(Part):
    unit: ClassVar[str] = ""
    help: ClassVar[str] = ""

    def methods(self) -> str:
        return f"We also recorded “{self.title}”. {self.help}".strip()


class PerRobotMetric(FurtherMetric):
    """Samples hold its mean over the population, as NAME_mean. It can be an axis of a map."""

    usual_range: ClassVar[tuple[float, float] | None] = None  # what a map spans by default
    is_count: ClassVar[bool] = False  # its values are whole numbers


class BirthMetric(PerRobotMetric):
    """It needs no trial."""

    @abstractmethod
    def measure(self, body: Body, parents: Sequence[Body]) -> float | None:
        """The fitter parent's body comes first. A random robot has no parents."""


class RobotMetric(PerRobotMetric):
    """It sees a trial."""

    needs_recording: ClassVar[bool] = True

    @abstractmethod
    def measure(self, walk: Walk) -> float | None:
        """Of the trial that gave the robot its fitness. None where it is not defined."""


class PopulationMetric(FurtherMetric):
    @abstractmethod
    def measure(self, population: Sequence[Individual]) -> float | None:
        """Of the robots alive at a sampled generation."""


class BodiesMetric(FurtherMetric):
    @abstractmethod
    def measure(self, bodies: Sequence[Body]) -> float | None:
        """Of the robots alive at a sampled generation."""


METRICS = PartRegistry[FurtherMetric](
    "metric", RobotMetric, PopulationMetric, BirthMetric, BodiesMetric
)


def further_metric(name: str, part: type[FurtherMetric]) -> Metric:
    return Metric(name, part.title, part.unit, part.help)

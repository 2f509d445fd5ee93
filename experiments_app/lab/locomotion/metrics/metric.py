"""What a further metric is: a number that is recorded, charted and exported under its name."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from ...core.parts import Part, PartRegistry
from ...core.records import Individual
from ..tasks.task import Walk


class FurtherMetric(Part):
    unit: ClassVar[str] = ""
    help: ClassVar[str] = ""

    def methods(self) -> str:
        return f"We also recorded “{self.title}”. {self.help}".strip()


class RobotMetric(FurtherMetric):
    """Samples hold its mean over the population, as NAME_mean."""

    needs_recording: ClassVar[bool] = True

    @abstractmethod
    def measure(self, walk: Walk) -> float | None:
        """Of the trial that gave the robot its fitness. None where it is not defined."""


class PopulationMetric(FurtherMetric):
    @abstractmethod
    def measure(self, population: Sequence[Individual]) -> float | None:
        """Of the robots alive at a sampled generation."""


METRICS = PartRegistry[FurtherMetric]("metric", RobotMetric, PopulationMetric)

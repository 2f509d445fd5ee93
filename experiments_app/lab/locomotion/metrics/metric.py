"""What a further metric is: a number that is recorded, charted and exported under its name."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

from ...core.parts import Part, Registry, objection_to
from ...core.records import Individual
from ...core.results import COUNTERS
from ..tasks.task import Walk
from .standard import ROBOT_METRICS, SAMPLE_METRICS

# The other columns of an export.
TAKEN = {
    *(metric.key for metric in (*ROBOT_METRICS, *SAMPLE_METRICS)),
    *(*COUNTERS, "condition", "replicate", "seed", "status", "generations", "simulations"),
    *("cpu_seconds", "software", "number", "born", "died", "parents", "score", "note"),
    *("genome", "learned"),
}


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


def _objection(name: str, metric: Any) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,49}", name):
        return "its name should be of letters, digits and underscores, like a column's"
    if {name, f"{name}_mean"} & TAKEN:
        return "an export has a column of that name already"
    return objection_to(metric, (RobotMetric, PopulationMetric))


METRICS: Registry[type[FurtherMetric]] = Registry("metric", _objection)

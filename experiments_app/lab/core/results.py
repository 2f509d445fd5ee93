"""An experiment's results as analysis takes them, whether from the database or a notebook."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .records import Individual, Sample
from .settings import Settings
from .study import Study

COUNTERS = ("generation", "robots", "trials", "champion")


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    PAUSED = "paused"
    FINISHED = "finished"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class History:
    """A run's samples: a row each, with the `COUNTERS` and then its metrics. NaN is undefined."""

    columns: tuple[str, ...] = COUNTERS
    values: NDArray[np.float64] = field(default_factory=lambda: np.empty((0, len(COUNTERS))))

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, column: str) -> NDArray[np.float64]:
        if column not in self.columns:
            return np.full(len(self), np.nan)
        return self.values[:, self.columns.index(column)]

    def extended(self, samples: Sequence[Sample]) -> Self:
        if not samples:
            return self
        keys = self.columns[len(COUNTERS) :] or tuple(samples[0].metrics)
        rows = [
            (s.generation, s.robots, s.trials, s.champion, *(s.metrics[key] for key in keys))
            for s in samples
        ]
        earlier = self.values.reshape(-1, len(rows[0]))
        return type(self)((*COUNTERS, *keys), np.vstack([earlier, np.array(rows, dtype=float)]))


@dataclass(frozen=True)
class RunResult:
    replicate: int  # from 1
    seed: int
    status: Status
    history: History
    generations: int = 0
    trials: int = 0
    simulations: int = 0
    cpu_seconds: float = 0.0
    software: Mapping[str, str] = field(default_factory=dict)  # name → version
    id: int = 0  # what a click on one of its points opens


@dataclass(frozen=True)
class ConditionResult:
    name: str
    settings: Settings
    runs: Sequence[RunResult]
    # The champions of its finished runs by run id, fetched only if a claim needs them.
    champions: Callable[[], Mapping[int, Individual]] = dict


@dataclass(frozen=True)
class Results:
    name: str
    study: Study[Any]
    seed: int
    conditions: Sequence[ConditionResult]

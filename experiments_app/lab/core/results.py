"""An experiment's results as analysis takes them, whether from the database or a notebook."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property, partial
from itertools import islice
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic_core import to_jsonable_python

from .records import Individual, Metric, Sample
from .settings import Settings
from .study import Study
from .words import counted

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

    def __repr__(self) -> str:
        metrics = counted(len(self.columns) - len(COUNTERS), "metric")
        return f"<History: {counted(len(self), 'sample')} of {metrics}>"

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, column: str) -> NDArray[np.float64]:
        if column not in self.columns:
            return np.full(len(self), np.nan)
        return self.values[:, self.columns.index(column)]

    @cached_property
    def last(self) -> Mapping[str, float]:
        """The last sample by column, if there is one."""
        rows = self.values[-1:].tolist()
        return dict(zip(self.columns, rows[0], strict=True)) if rows else {}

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


class Kept(NamedTuple):
    """A stored robot, and the generation in which it died."""

    robot: Individual
    died: int | None = None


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
    # By number. A site leaves them in its database.
    robots: Mapping[int, Kept] = field(default_factory=dict, compare=False)

    def __repr__(self) -> str:
        return f"<Run {self.replicate}: {self.status}, {counted(self.generations, 'generation')}>"

    @property
    def champion(self) -> int | None:
        """Its number, as of the last sample."""
        number = self.history.last.get("champion", np.nan)
        return int(number) if np.isfinite(number) else None


@dataclass(frozen=True)
class ConditionResult:
    name: str
    settings: Settings
    runs: Sequence[RunResult]
    # The champions of its finished runs by run id, fetched only if a claim needs them.
    champions: Callable[[], Mapping[int, Individual]] = dict

    def __repr__(self) -> str:
        return f"<Condition {self.name!r}: {counted(len(self.runs), 'run')}>"

    @classmethod
    def with_robots(cls, name: str, settings: Settings, runs: Sequence[RunResult]) -> Self:
        """Of runs that hold their `robots`."""
        return cls(name, settings, runs, partial(_champions, runs))


def _champions(runs: Sequence[RunResult]) -> dict[int, Individual]:
    return {
        run.id: run.robots[run.champion].robot
        for run in runs
        if run.status == Status.FINISHED and run.champion is not None and run.champion in run.robots
    }


def with_stored(declared: Sequence[Metric], stored: Iterable[Iterable[str]]) -> list[Metric]:
    """The metrics, and then those known only by their stored keys, since their plug-in is gone."""
    known = {*COUNTERS, *(metric.key for metric in declared)}
    keys = dict.fromkeys(key for each in stored for key in each if key not in known)
    return [*declared, *(Metric(key, key) for key in keys)]


@dataclass(frozen=True)
class Results:
    name: str
    study: Study[Any]
    seed: int | None  # None where the runs of several experiments are pooled
    conditions: Sequence[ConditionResult]

    def __repr__(self) -> str:
        counts = Counter(run.status for each in self.conditions for run in each.runs)
        runs = ", ".join(counted(count, f"{status} run") for status, count in counts.items())
        names = ", ".join(repr(each.name) for each in self.conditions)
        return f"<Results of {self.name!r} ({self.study.name}): {runs or 'no runs'} in {names}>"

    @cached_property
    def differences(self) -> dict[str, list[Any]]:
        """Each setting in which conditions differ, with every condition's value as JSON."""
        # A dump lacks the settings of plug-ins not in use, and `vars` those of plug-ins now gone.
        rows = [
            to_jsonable_python(vars(each.settings)) | each.settings.model_dump(mode="json")
            for each in self.conditions
        ]
        order = (key for each in self.conditions[:1] for key in each.settings.fields())
        keys = dict.fromkeys([*order, *(key for row in rows for key in row)])
        columns = {key: [row.get(key, "") for row in rows] for key in keys}
        return {key: each for key, each in columns.items() if each.count(each[0]) < len(each)}

    @cached_property
    def metrics(self) -> Sequence[Metric]:
        """All that the samples of any condition record."""
        declared = self.study.metrics_of([each.settings for each in self.conditions])
        stored = dict.fromkeys(run.history.columns for each in self.conditions for run in each.runs)
        return with_stored(declared, stored)

    @cached_property
    def robot_metrics(self) -> Sequence[Metric]:
        """All that the robots of any condition record."""
        declared = self.study.robot_metrics_of([each.settings for each in self.conditions])
        runs = (run for each in self.conditions for run in each.runs)
        firsts = (kept.robot for run in runs for kept in islice(run.robots.values(), 1))
        return with_stored(declared, (robot.metrics for robot in firsts))

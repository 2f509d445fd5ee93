"""When one condition reaches the value with which another ends."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..core.results import RunResult
from .runs import Floats, aligned, shared_generations
from .statistics import Group, quartiles


@dataclass(frozen=True)
class Moment:
    """A generation, with the median of what runs had spent by then."""

    generation: int
    robots: float
    trials: float

    @classmethod
    def of(cls, runs: Sequence[RunResult], generation: float) -> "Moment":
        at = np.array([generation])
        robots, trials = (np.median(aligned(runs, key, at)) for key in ("robots", "trials"))
        return cls(int(generation), float(robots), float(trials))

    def __str__(self) -> str:
        return (
            f"generation {self.generation:,} ({self.robots:,.0f} robots, {self.trials:,.0f} trials)"
        )


def overtaking(chaser: Group, key: str, level: float) -> Moment | None:
    """The first generation at which the median of the chaser's runs is at `level` or above."""
    generations = shared_generations(chaser.runs)
    reached = quartiles(aligned(chaser.runs, key, generations)).middle >= level
    return Moment.of(chaser.runs, generations[reached.argmax()]) if reached.any() else None


def arrivals(runs: Sequence[RunResult], key: str, level: float) -> Floats:
    """The generation at which each run first reaches `level`; infinity if it never does."""
    histories = (run.history for run in runs)
    return np.array([h["generation"][h[key] >= level].min(initial=np.inf) for h in histories])

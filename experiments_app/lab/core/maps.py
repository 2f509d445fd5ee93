"""A map of robots: a grid over two of their metrics, with the fittest robot in each cell."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol, Self

from .records import Metric, Metrics
from .words import number

Cell = tuple[int, int]  # column and row, from the lowest values

MAP_COVERAGE = Metric(
    "map_coverage", "Map coverage", "", "The share of the map's cells that hold a robot."
)
QD_SCORE = Metric(
    "qd_score", "QD score", "", "The sum of the cells' fitness. A negative one counts as 0."
)
MOST_SPACES = 7  # between the ticks of an axis
ROUNDING = 1e-9  # of a bin; without it 0.6 would fall just short of the bin that starts at 0.6


class Placeable(Protocol):
    @property
    def score(self) -> float | None: ...

    @property
    def metrics(self) -> Metrics: ...


class Axis(NamedTuple):
    """Equal bins, each from its lower edge up to the next. The outer ones take all beyond."""

    metric: Metric
    low: float
    step: float
    bins: int
    is_count: bool = False

    @classmethod
    def over(cls, metric: Metric, low: float, high: float, bins: int, is_count: bool) -> Self:
        """A count gets fewer bins where that gives each the same number of whole values."""
        if not is_count:
            return cls(metric, low, (high - low) / bins, bins)
        low, values = math.ceil(low), max(math.floor(high) - math.ceil(low) + 1, 1)
        step = math.ceil(values / bins)
        return cls(metric, low, step, math.ceil(values / step), is_count)

    @property
    def high(self) -> float:
        """The highest value that is not beyond it."""
        return self.edge(self.bins) - self.is_count

    def edge(self, index: int) -> float:
        return self.low + index * self.step

    def bin_of(self, metrics: Metrics) -> int | None:
        if (value := metrics.get(self.metric.key)) is None:
            return None
        return int(min(max((value - self.low) / self.step + ROUNDING, 0), self.bins - 1))

    def labels(self, robots: Iterable[Placeable]) -> list[str]:
        """One for each bin. An outer one says so if it holds a robot from beyond."""
        ranges = [(self.edge(at), self.edge(at + 1) - self.is_count) for at in range(self.bins)]
        labels = ["–".join(dict.fromkeys(map(_short, ends))) for ends in ranges]
        below, above = self._is_exceeded(robots)
        if below:
            labels[0] = f"{'≤' if self.is_count else '<'} {_short(ranges[0][1])}"
        if above:
            labels[-1] = f"≥ {_short(ranges[-1][0])}"
        return labels

    def ticks(self, robots: Iterable[Placeable]) -> list[str]:
        """A few evenly spaced edges, from the first to the last: narrower than `labels`."""
        spaces = max(count for count in range(1, MOST_SPACES + 1) if self.bins % count == 0)
        first, *inner, last = (
            _short(self.edge(at)) for at in range(0, self.bins + 1, self.bins // spaces)
        )
        below, above = self._is_exceeded(robots)
        return [f"≤ {first}" if below else first, *inner, f"≥ {last}" if above else last]

    def _is_exceeded(self, robots: Iterable[Placeable]) -> tuple[bool, bool]:
        values = [v for robot in robots if (v := robot.metrics.get(self.metric.key)) is not None]
        slack = self.step * ROUNDING
        low, high = min(values, default=self.low), max(values, default=self.high)
        return low < self.low - slack, high > self.high + slack

    def __str__(self) -> str:
        span = f"{_short(self.low)} to {_short(self.high)} {self.metric.unit}".strip()
        return f"“{self.metric.label}” ({span}, in {self.bins} bins)"


class Grid(NamedTuple):
    x: Axis
    y: Axis

    @property
    def size(self) -> int:
        return self.x.bins * self.y.bins

    def elites(self, robots: Sequence[Placeable]) -> dict[Cell, int]:
        """The place among `robots` of each filled cell's fittest, and the first of equals.

        A robot that lacks a fitness, or one of the two metrics, is in no cell.
        """
        best: dict[Cell, tuple[float, int]] = {}
        for place, robot in enumerate(robots):
            column, row = self.x.bin_of(robot.metrics), self.y.bin_of(robot.metrics)
            if robot.score is None or column is None or row is None:
                continue
            if (column, row) not in best or robot.score > best[column, row][0]:
                best[column, row] = robot.score, place
        return {cell: place for cell, (_, place) in best.items()}

    def measures(self, robots: Sequence[Placeable]) -> dict[str, float]:
        """Standing still earns about 0, so a worse robot adds nothing and takes nothing away."""
        scores = [max(robots[place].score or 0, 0) for place in self.elites(robots).values()]
        return {MAP_COVERAGE.key: len(scores) / self.size, QD_SCORE.key: math.fsum(scores)}

    def __str__(self) -> str:
        return f"{self.x} by {self.y}"


def _short(value: float) -> str:
    return number(round(value, 9)).replace("-", "−")

"""What the selections that keep a map share: its settings, its grid and its measures."""

from collections.abc import Sequence
from typing import Any, Self

from pydantic import PrivateAttr

from ...core.maps import MAP_COVERAGE, QD_SCORE, Grid
from ...core.records import Metrics
from ...core.settings import setting
from .selection import Entrant, Selection

MOST_BINS = 30  # beyond that, no screen has room for the robots' pictures


def _range(axis: str) -> Any:
    help = "Lowest and highest, as in “0, 5”. Left empty, it suits the metric."
    return setting((), f"Range {axis}", help)


class MapSelection(Selection):
    """A run's page and the findings show the living robots on its `grid`."""

    metrics = (MAP_COVERAGE, QD_SCORE)

    map_x: str = setting("size", "Map across", "The metric of the map's columns.", max_length=60)
    map_y: str = setting("extremities", "Map up", "The metric of the map's rows.", max_length=60)
    map_bins: int = setting(
        10,
        "Map size",
        "Along each side. A count with few values gets fewer.",
        unit="bins",
        ge=2,
        le=MOST_BINS,
    )
    map_x_range: tuple[float, ...] = _range("across")
    map_y_range: tuple[float, ...] = _range("up")
    _grid: Grid = PrivateAttr()

    @property
    def grid(self) -> Grid:
        return self._grid

    def on(self, grid: Grid) -> Self:
        """Only the study knows what the metrics are, so it makes the grid from these settings."""
        placed = self.model_copy()
        placed._grid = grid
        return placed

    def capacity(self, population: int) -> int:
        return max(population, self.grid.size)

    def measure(self, population: Sequence[Entrant]) -> Metrics:
        return self.grid.measures(population)

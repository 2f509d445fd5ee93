"""An export's tidy tables as pandas DataFrames, of results or of what `lab.load` opens."""

from typing import TYPE_CHECKING

from ..files.export import columns
from ..files.sources import Source, as_table

if TYPE_CHECKING:
    from pandas import DataFrame


def runs_table(source: Source) -> "DataFrame":
    """A row per run, with the final metrics of those that have finished."""
    return as_table(source, columns.RUNS)


def samples_table(source: Source) -> "DataFrame":
    """A row per run and sampled generation."""
    return as_table(source, columns.SAMPLES)


def individuals_table(source: Source) -> "DataFrame":
    """A row per stored robot."""
    return as_table(source, columns.INDIVIDUALS)

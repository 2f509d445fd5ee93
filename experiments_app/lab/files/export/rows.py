"""Finding one's way in an export's tables."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.records import Metric
from ..spreadsheets import is_numeric, numbers

if TYPE_CHECKING:
    from pandas import DataFrame


class RunKey(NamedTuple):
    condition: str
    replicate: int

    def __str__(self) -> str:
        return f"replicate {self.replicate} of “{self.condition}”"


def rows_by_run(table: "DataFrame") -> dict[RunKey, NDArray[np.intp]]:
    """The positions of each run's rows."""
    replicates = numbers(table, ["replicate"], whole=True)[:, 0].astype(int)
    groups = table.groupby([table["condition"].fillna(""), replicates], sort=False).indices
    return {RunKey(name, int(replicate)): rows for (name, replicate), rows in groups.items()}


def metric_columns(
    table: "DataFrame", known: Sequence[Metric], facts: Collection[str]
) -> list[str]:
    """Any further column of numbers counts, since its plug-in may not be installed here."""
    keys = {metric.key for metric in known}
    others = (column for column in table if column not in facts)
    return [column for column in others if column in keys or is_numeric(table, column)]

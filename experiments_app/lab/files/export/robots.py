"""The robots of an export."""

from collections.abc import Hashable, Mapping
from math import isnan
from typing import Any

import orjson

from ...core.errors import InputError
from ...core.records import Individual, Json
from ...core.results import Kept
from ...definition import Definition
from ..blame import within
from ..lazy_robots import RobotFile
from ..spreadsheets import FIRST_ROW, numbers, read_table
from . import columns
from .rows import metric_columns, rows_by_run

EXCEL_CELL = 32_767  # characters


class ExportedRobots(RobotFile[int]):
    """An entry is the position of a row."""

    def __init__(self, data: bytes | None, definition: Definition, origin: str) -> None:
        super().__init__(f"{origin}: {columns.INDIVIDUALS}")
        self._data = data
        self._known = definition.study.robot_metrics_of([c.settings for c in definition.conditions])

    def _index(self) -> Mapping[Hashable, Mapping[int, int]]:
        if self._data is None:
            raise InputError("is missing, and holds the robots")
        facts = [*columns.ROBOT_FACTS, *columns.ROBOT_TEXTS]
        table = read_table(self._data, facts)
        self._keys = metric_columns(table, self._known, facts)
        self._counts = numbers(table, ["number", "born"], whole=True).astype(int)
        self._values = numbers(table, ["died", "score", *self._keys])
        self._texts = table[["parents", *columns.ROBOT_TEXTS]].astype(object).fillna("").to_numpy()
        self._rows = table.index + FIRST_ROW
        entries: dict[Hashable, dict[int, int]] = {}
        for run, rows in rows_by_run(table).items():
            entries[run] = dict(zip(self._counts[rows, 0].tolist(), rows.tolist(), strict=True))
            if len(entries[run]) < len(rows):
                raise InputError(f"a robot of {run} is listed twice")
        self._data = b""  # no longer needed, and large
        return entries

    def _read(self, entry: int) -> Kept:
        number, born = self._counts[entry].tolist()
        died, score, *values = (None if isnan(v) else v for v in self._values[entry].tolist())
        parents, note, genome, learned = map(str, self._texts[entry])
        with within(f"row {self._rows[entry]:,}"):
            robot = Individual(
                number,
                born,
                _json("genome", genome),
                score,
                dict(zip(self._keys, values, strict=True)),
                _parents(parents),
                _json("learned", learned) if learned else None,
                note.removeprefix("'"),
            )
        return Kept(robot, None if died is None else int(died))


def _parents(cell: str) -> tuple[int, ...]:
    try:
        return tuple(int(each.removesuffix(".0")) for each in cell.split())  # as pandas saves one
    except ValueError:
        raise InputError(f"parents should be whole numbers, but holds “{cell[:40]}”") from None


def _json(column: str, cell: str) -> Json:
    value: Any
    try:
        value = orjson.loads(cell)
    except orjson.JSONDecodeError:
        value = None
    if not isinstance(value, dict):
        is_cut = EXCEL_CELL - 10 <= len(cell) <= EXCEL_CELL
        why = f", since a spreadsheet cuts a cell at {EXCEL_CELL:,} characters" if is_cut else ""
        raise InputError(f"{column} is not a whole JSON object{why}")
    return value

"""A table of results, described once for the page, for CSV and for LaTeX."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isfinite
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..core.errors import InputError
from ..core.words import UNDEFINED
from ..files.spreadsheets import csv_text, for_excel
from . import notation
from .latex.tables import Figure, Numbers, Words, floats

Value = str | float | tuple[float, float, float] | None  # three are a value between its limits


@dataclass(frozen=True)
class Marked:
    """A number with a sign after it, such as a star. The CSV has the number alone."""

    value: Value
    mark: str


Cell = Value | Marked


class Column(NamedTuple):
    key: str  # its heading in the CSV
    heading: str  # without one, it is in the CSV only
    kind: Literal["text", "count", "number", "effect", "p"] = "text"
    scale: str = ""  # columns of numbers on one scale have the same decimals


@dataclass(frozen=True)
class Table:
    name: str  # of its files and its label
    caption: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    notes: Sequence[str] = ()

    def texts(self) -> list[list[str]]:
        """The rows as a page shows them, under the columns that have a heading."""

        def shown(cell: Figure | str) -> str:
            if isinstance(cell, str):
                return cell
            return f"{cell.value}{cell.mark} {cell.interval}".strip()

        columns = (map(shown, column.cells) for column in self._typeset())
        return [list(row) for row in zip(*columns, strict=True)]

    def latex(self) -> str:
        return floats(self.name, self.caption, list(self._typeset()), self.notes)

    def csv(self) -> str:
        """At full precision."""
        columns: list[list[Any]] = []
        for place, column in enumerate(self.columns):
            values = [_value(row[place]) for row in self.rows]
            if any(isinstance(value, tuple) for value in values):
                spread = (v if isinstance(v, tuple) else (v, None, None) for v in values)
                keys = (column.key, f"{column.key}_low", f"{column.key}_high")
                columns += map(list, zip(keys, *spread, strict=True))
            else:
                columns.append([column.key, *values])
        return csv_text(zip(*columns, strict=True))

    def file(self, suffix: str) -> str:
        """The text of a download."""
        match suffix.lower().removeprefix("."):
            case "csv":
                return for_excel(self.csv())
            case "tex":
                return self.latex()
        raise InputError("a table can be saved as .tex or .csv")

    def save(self, path: str | os.PathLike[str]) -> Path:
        path = Path(path).expanduser()
        path.write_text(self.file(path.suffix), encoding="utf-8", newline="")
        return path

    def _typeset(self) -> Iterator[Words | Numbers]:
        shown = [
            (column, column.scale or place, [row[place] for row in self.rows])
            for place, column in enumerate(self.columns)
            if column.heading
        ]
        on_scale: dict[str | int, list[float]] = defaultdict(list)
        for _, scale, cells in shown:
            on_scale[scale] += (number for cell in cells for number in _numbers(cell))
        formats = {scale: notation.even_format(numbers) for scale, numbers in on_scale.items()}
        for column, scale, cells in shown:
            if column.kind == "text":
                yield Words(column.heading, [_words(cell) for cell in cells])
            else:
                figures = [_figure(cell, column.kind, formats[scale]) for cell in cells]
                yield Numbers(column.heading, figures)


def _value(cell: Cell) -> Value:
    return cell.value if isinstance(cell, Marked) else cell


def _words(cell: Cell) -> str:
    if isinstance(cell, Marked):
        return _words(cell.value) + cell.mark
    return UNDEFINED if cell is None else str(cell)


def _numbers(cell: Cell) -> Sequence[float]:
    """None, the value, or the value and its limits."""
    value = _value(cell)
    if value is None or isinstance(value, str):
        return ()
    numbers = value if isinstance(value, tuple) else (value,)
    defined = [number is not None and isfinite(number) for number in numbers]
    return numbers if all(defined) else numbers[: defined[0]]


def _figure(cell: Cell, kind: str, even_format: str) -> Figure | str:
    if not (numbers := _numbers(cell)):
        return _words(cell) if isinstance(_value(cell), str) else UNDEFINED
    spec = {"count": ",.0f", "effect": "+z.2f"}.get(kind, even_format)
    value, *limits = (
        notation.even_p(number) if kind == "p" else format(number, spec).replace("-", "−")
        for number in numbers
    )
    mark = cell.mark if isinstance(cell, Marked) else ""
    return Figure(value, mark, f"[{', '.join(limits)}]" if limits else "")

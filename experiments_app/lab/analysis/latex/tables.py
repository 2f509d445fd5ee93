"""A table as floats that need only booktabs. Widths are in em, so they hold at any type size.

A table that is too wide for one of two columns spans both. If a page is too narrow, its text
wraps, then its type shrinks a size, and then its columns go on in a further float; so do its rows,
if the page is too short.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from ..wrapping import words
from . import text
from .text import EMS

# The least that common classes offer at \footnotesize: article's column at 12 pt, and LNCS's page.
COLUMN, PAGE = 23.0, 37.0
PAGE_LINES = 38
NARROWEST_TEXT, WIDEST_NEED = 5.0, 11.0
LINES_OF_A_CELL = 5  # a text that would take more asks for a wider column
WAITING_FLOATS = 12  # an older LaTeX holds at most 18
SEPARATORS = ("", "@{}", r"@{\hspace{.35em}}")  # before a number, its mark and its interval


class Setting(NamedTuple):
    size: str
    page: float  # its width at that size
    gap: float  # between columns

    def width(self, columns: Sequence[float]) -> float:
        return sum(columns) + self.gap * (len(columns) - 1)


USUAL = Setting(r"\footnotesize", PAGE, 0.9)
DENSE = Setting(r"\scriptsize", 42.0, 0.6)  # only where that keeps all columns together


class Figure(NamedTuple):
    """A cell's number in the parts that line up down a column."""

    value: str
    mark: str = ""
    interval: str = ""


@dataclass(frozen=True)
class Words:
    """A column of text."""

    heading: str
    cells: Sequence[str]
    share: str = ""  # if it wraps, its width as TeX works it out
    room: float = PAGE  # the least that this comes to
    span = 1

    @cached_property
    def natural(self) -> float:
        return max(map(EMS.width, {self.heading, *self.cells}))

    @property
    def least(self) -> float:
        need = min(max(self.natural / LINES_OF_A_CELL, NARROWEST_TEXT), WIDEST_NEED)
        return min(self.natural, need)

    @property
    def format(self) -> str:
        return f"p{{{self.share}}}" if self.share else "l"

    @cached_property
    def heading_lines(self) -> list[str]:
        return EMS.lines(self.heading, self.room)

    def height(self, row: int) -> int:
        return len(EMS.lines(self.cells[row], self.room)) if self.share else 1

    def source(self, row: int) -> str:
        ragged = r"\raggedright " if self.share else ""
        return ragged + text.escaped(self.cells[row], self.room)


@dataclass(frozen=True)
class Numbers:
    """A column of numbers, among which a word may stand."""

    heading: str
    cells: Sequence[Figure | str]

    @cached_property
    def _widths(self) -> dict[int, float]:
        """Of those parts of a `Figure` that any cell has."""
        figures = [Figure("0"), *(cell for cell in self.cells if isinstance(cell, Figure))]
        widths = (max(map(EMS.width, set(part))) for part in zip(*figures, strict=True))
        return {part: width for part, width in enumerate(widths) if width}

    @property
    def span(self) -> int:
        return len(self._widths)

    @cached_property
    def natural(self) -> float:
        figures = sum(self._widths.values()) + 0.35 * (self.span - 1)
        said = {cell for cell in self.cells if isinstance(cell, str)}
        needs = [min(EMS.width(cell), WIDEST_NEED + 3) for cell in said]
        heading = EMS.width(self.heading)
        longest_word = max(map(EMS.width, words(self.heading)), default=0)
        needs += [min(max(heading / 2 + 1, longest_word), heading, WIDEST_NEED)]
        return max(figures, *needs)

    @property
    def least(self) -> float:
        return self.natural

    @property
    def format(self) -> str:
        return "".join(SEPARATORS[part] + "rlr"[part] for part in self._widths)

    @cached_property
    def heading_lines(self) -> list[str]:
        return EMS.lines(self.heading, self.natural)

    def height(self, row: int) -> int:
        cell = self.cells[row]
        return len(EMS.lines(cell, self.natural)) if isinstance(cell, str) else 1

    def source(self, row: int) -> str:
        cell = self.cells[row]
        if isinstance(cell, str):
            return _stacked(EMS.lines(cell, self.natural), "t", "c")
        parts = (_maths(cell.value), text.escaped(cell.mark), _maths(cell.interval))
        return " & ".join(parts[part] for part in self._widths)


Column = Words | Numbers


def floats(name: str, caption: str, columns: Sequence[Column], notes: Sequence[str]) -> str:
    notes = [_short_of_a_page(note) for note in notes]
    least = [column.least for column in columns]
    setting = DENSE if USUAL.width(least) > PAGE and DENSE.width(least) <= DENSE.page else USUAL
    is_narrow = USUAL.width([column.natural for column in columns]) <= COLUMN
    environment, room = ("table", COLUMN) if is_narrow else ("table*", PAGE)
    free = PAGE_LINES - 1.5 * len(EMS.lines(caption, 0.8 * room))
    free -= sum(len(EMS.lines(note, room)) for note in notes)
    label = f"tab:{text.label(name)}"
    parts = [
        (fitted, rows)
        for part in _side_by_side(columns, setting)
        for fitted in [_fitted(part, setting)]
        for rows in _page_by_page(fitted, free)
    ]
    source = [r"% Needs \usepackage{booktabs}"]
    for place, (part, rows) in enumerate(parts):
        if place and place % WAITING_FLOATS == 0:
            source.append(r"\clearpage")
        title = rf"\caption{{{text.escaped(caption)}}}\label{{{label}}}"
        continued = r"{\small\tablename~\thetable, continued.\par}"
        source += [
            rf"\begin{{{environment}}}[tp]",
            r"\centering",
            continued if place else title,
            rf"\medskip{setting.size}\setlength{{\tabcolsep}}{{{setting.gap / 2}em}}",
            *_tabular(part, rows),
            *(rf"\par\smallskip {text.escaped(note)}" for note in notes),
            rf"\end{{{environment}}}",
        ]
    return text.document_part(*source)


def _short_of_a_page(note: str) -> str:
    """A note may list something of each of a hundred conditions."""
    lines = EMS.lines(note, PAGE)
    most = PAGE_LINES // 4
    return note if len(lines) <= most else " ".join([*lines[:most], "…"])


def _side_by_side(columns: Sequence[Column], setting: Setting) -> Iterator[list[Column]]:
    """As many columns at a time as fit a page, each time after those that name the rows."""
    naming = 2 if [type(column) for column in columns[:2]] == [Words, Words] else 1
    part = list(columns[:naming])
    for column in columns[naming:]:
        wider = setting.width([each.least for each in (*part, column)])
        if len(part) > naming and wider > setting.page:
            yield part
            part = part[:naming]
        part.append(column)
    yield part


def _fitted(columns: Sequence[Column], setting: Setting) -> list[Column]:
    """The widest columns of text share what the others leave of the line."""
    places = [place for place, column in enumerate(columns) if isinstance(column, Words)]
    wrapping = sorted(places, key=lambda place: columns[place].natural)
    while wrapping:
        taken = setting.width([0 if p in wrapping else c.natural for p, c in enumerate(columns)])
        room = (setting.page - taken) / len(wrapping)
        if columns[wrapping[0]].natural > room:
            break
        wrapping.pop(0)
    fitted = list(columns)
    for place in wrapping:
        column = columns[place]
        assert isinstance(column, Words)
        share = rf"\dimexpr(\linewidth-{taken:.1f}em)/{len(wrapping)}\relax"
        fitted[place] = replace(column, share=share, room=room)
    return fitted


def _spacing(columns: Sequence[Column]) -> float:
    """Between rows, in lines. Rows of several lines would run together."""
    return 0.3 * any(isinstance(column, Words) and bool(column.share) for column in columns)


def _page_by_page(columns: Sequence[Column], free: float) -> Iterator[range]:
    free -= max(len(column.heading_lines) for column in columns)
    start, taken, rows = 0, 0.0, len(columns[0].cells)
    for row in range(rows):
        height = max(column.height(row) for column in columns) + _spacing(columns)
        if taken + height > free and row > start:
            yield range(start, row)
            start, taken = row, 0.0
        taken += height
    yield range(start, rows)


def _tabular(columns: Sequence[Column], rows: range) -> Iterator[str]:
    # \raggedright gives "\\" another meaning for the rest of its cell.
    end = r" \tabularnewline" if columns[-1].format.startswith("p") else r" \\"

    def across(place: int, content: str, side: str) -> str:
        """One cell for all parts of a column."""
        edges = ("@{}" if place == 0 else "", "@{}" if place == len(columns) - 1 else "")
        return rf"\multicolumn{{{columns[place].span}}}{{{side.join(edges)}}}{{{content}}}"

    def heading(place: int, column: Column) -> str:
        side = "l" if isinstance(column, Words) else "c"
        return across(place, _stacked(column.heading_lines, "b", side), side)

    def cell(place: int, column: Column, row: int) -> str:
        is_word = isinstance(column, Numbers) and isinstance(column.cells[row], str)
        return across(place, column.source(row), "c") if is_word else column.source(row)

    yield rf"\begin{{tabular}}{{@{{}}{''.join(column.format for column in columns)}@{{}}}}"
    yield r"\toprule"
    yield " & ".join(heading(*each) for each in enumerate(columns)) + r" \\"
    yield r"\midrule"
    for row in rows:
        if row > rows.start and _spacing(columns):
            yield r"\addlinespace[.3em]"
        yield " & ".join(cell(*each, row) for each in enumerate(columns)) + end
    yield r"\bottomrule"
    yield r"\end{tabular}"


def _stacked(lines: Sequence[str], anchor: str, side: str) -> str:
    stack = r"\\ ".join(
        re.sub(r"(?<!\S)([np])(?!\S)", r"$\1$", text.escaped(x, PAGE)) for x in lines
    )
    if len(lines) == 1:
        return stack
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{stack}\end{{tabular}}"


def _maths(figures: str) -> str:
    for plain, source in (("−", "-"), ("< ", "{<}"), (", ", r",\,")):
        figures = figures.replace(plain, source)
    figures = re.sub(r"(?<=\d),(?=\d)", "{,}", figures)
    figures = re.sub(r"e([+-]\d+)", lambda power: rf"{{\cdot}}10^{{{int(power[1])}}}", figures)
    return figures and f"${figures}$"

"""A transfer test laid out for its page, and for the offline page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from ..lab.analysis import figures, notation
from ..lab.analysis.transfer import reports, words
from ..lab.analysis.transfer.matrix import Cell, Matrix, Pair
from ..lab.core.records import Json
from ..lab.core.words import counted, quantity
from ..models.fields import encode
from ..reading.transfers import StoredTest

MOST_DOTS = 3_000  # in the whole matrix; with more, its cells show only their medians
MOST_LISTED = 300  # champions of an open cell, and rows of the table of tests


class Scale(NamedTuple):
    """From 0, or the lowest value if that is negative, to the highest."""

    low: float
    high: float

    @classmethod
    def of(cls, pairs: Sequence[Pair]) -> "Scale":
        values = [v for pair in pairs for v in (pair.before, pair.after) if v is not None]
        return cls(min([0, *values]), max([0, *values]))

    def percent(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low or 1), 1)


@dataclass(frozen=True)
class TransferPage:
    test: StoredTest
    key: str = ""

    @cached_property
    def matrix(self) -> Matrix:
        return self.test.matrix(self.key)

    @cached_property
    def has_values(self) -> bool:
        return any(champion.trials for champion in self.matrix.result.champions)

    @property
    def has_tests(self) -> bool:
        return self.matrix.is_final and bool(self.matrix.changed_cells)

    @property
    def summary(self) -> str:
        return words.summary(self.matrix) if self.has_values else ""

    @property
    def repetition(self) -> tuple[bool, str] | None:
        return words.repetition(self.matrix) if self.has_values else None

    @property
    def caveats(self) -> list[str]:
        return words.caveats(self.matrix)

    @property
    def methods(self) -> str:
        return words.methods(self.matrix)

    @property
    def figure(self) -> Json:
        return reports.heat_map(self.matrix)

    @cached_property
    def _colours(self) -> dict[str, str]:
        conditions = self.test.conditions.values()
        return {each.name: figures.colour(each.position) for each in conditions}

    def headings(self) -> list[list[str]]:
        """Each scenario's label, in the pieces between which a line may best break."""
        return [re.split("(?<=,) ", label) for label in self.matrix.result.scenarios]

    def rows(self) -> Iterator[Json]:
        pairs = [pair for row in self.matrix.own_rows for cell in row.cells for pair in cell.pairs]
        scale = Scale.of(pairs) if len(pairs) <= MOST_DOTS else None
        for down, row in enumerate(self.matrix.rows):
            is_pooled, count = row.cells[0].is_pooled, counted(row.cells[0].n, "champion")
            home = row.home if row.home.lower() != row.name.lower() else ""
            yield {
                "name": row.name,
                "about": filter(None, [home, count]),
                "colour": "" if is_pooled else self._colours[row.name],
                "cells": [
                    _cell(cell, row.cells[0].n, scale)
                    | {"value": self.matrix.text(cell.median), "address": f"{down}-{across}"}
                    for across, cell in enumerate(row.cells)
                ],
            }

    def tests(self) -> Json:
        table, cells = reports.tests_table(self.matrix), self.matrix.changed_cells
        shown = replace(table, rows=table.rows[:MOST_LISTED])
        return {
            "headings": [column.heading for column in table.columns if column.heading],
            "rows": [
                (texts, words.reading(cell), cell.test.is_significant)
                for texts, cell in zip(shown.texts(), cells, strict=False)
            ],
            "more": len(cells) - len(shown.rows),
        }

    def opened(self, address: str) -> Json | None:
        """The champions of the cell at an address such as "2-0", each with its trials."""
        down, _, across = address.partition("-")
        try:
            cell = self.matrix.rows[int(down)].cells[int(across)]
        except (ValueError, IndexError):
            return None
        entries = {(each.condition.name, each.replicate): each.pk for each in self.test.entries}
        scale = Scale.of(cell.pairs)
        champions = [
            self._champion(pair, scale, cell.is_pooled)
            | {"entry": entries[pair.champion.condition, pair.champion.replicate]}
            for pair in cell.pairs[:MOST_LISTED]
        ]
        return {
            "cell": cell,
            "sentence": self._sentence(cell),
            "champions": champions,
            "more": len(cell.pairs) - len(champions),
        }

    def _sentence(self, cell: Cell) -> str:
        if not cell.n:
            return "No champion has a value here."
        median = quantity(cell.median, self.matrix.metric)
        if cell.is_home:
            return f"Nothing is changed here. The median is {median}."
        lower, higher = (cell.changes < 0).sum(), (cell.changes > 0).sum()
        change = notation.within(*cell.change).replace("-", "−")
        reading = f" {words.reading(cell)}" if self.matrix.is_final else ""
        if cell.test.is_significant:
            reading = f" Holm {notation.stated_p(cell.test.p_holm)}."
        return (
            f"Of {counted(cell.n, 'champion')}, {lower:,} did worse and {higher:,} better. "
            f"The median change is {f'{change} {self.matrix.metric.unit}'.strip()}.{reading}"
        )

    def _champion(self, pair: Pair, scale: Scale, is_pooled: bool) -> Json:
        champion, key = pair.champion, self.matrix.metric.key
        name = f"Replicate {champion.replicate}"
        values = {"before": pair.before, "after": pair.after}
        return {
            "name": f"{champion.condition}, {name.lower()}" if is_pooled else name,
            "colour": self._colours[champion.condition],
            **{when: self.matrix.text(value) for when, value in values.items()},
            "places": {when: scale.percent(v) for when, v in values.items() if v is not None},
            "trials": encode(
                [
                    {
                        "index": None if trial.changes is None else index,
                        "title": ", ".join(filter(None, [trial.scenario, trial.variant])),
                        "variant": trial.variant,
                        "value": self.matrix.text(trial.metrics.get(key)),
                        "note": trial.note,
                    }
                    for index, trial in enumerate(champion.trials)
                    if trial.scenario == pair.trials[0].scenario
                ]
            ),
        }


def _cell(cell: Cell, champions: int, scale: Scale | None) -> Json:
    values = [pair.after for pair in cell.pairs if pair.after is not None]
    return {
        "scenario": cell.scenario,
        "can_open": bool(cell.pairs),
        "is_home": cell.is_home,
        "change": words.change(cell) + cell.test.stars if cell.n and not cell.is_home else "",
        "n": cell.n if cell.n != champions else None,
        "tone": "loss" if cell.strength < 0 else "gain",
        "strength": round(abs(cell.strength), 2),
        "dots": "".join(f"M{scale.percent(each)} 4h0" for each in values) if scale else "",
    }

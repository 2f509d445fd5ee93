"""The matrix's cells. The unit is the champion: its trials in a scenario make one value."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, median
from typing import Any, NamedTuple, Self

import numpy as np

from ...core.errors import InputError
from ...core.records import Metric
from ...core.settings import Settings
from ...core.study import Study
from ...core.transferring import AS_EVOLVED, TestedChampion, TransferResult, Trial
from ...core.words import UNDEFINED
from .. import notation
from ..runs import Floats
from ..statistics import Estimate
from .paired import PairedTest, median_interval, paired_tests

POOLED = "All champions"


class Pair(NamedTuple):
    """One champion as it evolved, and in one scenario."""

    champion: TestedChampion
    trials: Sequence[Trial]  # in that scenario
    before: float | None
    after: float | None  # the mean of the trials that have a value
    gaps: Sequence[str]  # why the others have none

    @classmethod
    def of(cls, champion: TestedChampion, trials: Sequence[Trial], key: str) -> Self:
        values = [value for trial in trials if (value := trial.metrics.get(key)) is not None]
        gaps = [each.note or "no value" for each in trials if each.metrics.get(key) is None]
        before = champion.trials[0].metrics.get(key)
        return cls(champion, trials, before, fmean(values) if values else None, gaps)

    @property
    def is_home(self) -> bool:
        return all(trial.changes == {} for trial in self.trials)


@dataclass(eq=False)
class Cell:
    condition: str  # or `POOLED`
    scenario: str
    pairs: Sequence[Pair]
    is_pooled: bool = False
    test: PairedTest = PairedTest()  # noqa: RUF009  it is immutable

    @cached_property
    def is_home(self) -> bool:
        """Whether nothing is changed here, as on the diagonal."""
        return bool(self.pairs) and all(pair.is_home for pair in self.pairs)

    @cached_property
    def _both(self) -> list[tuple[float, float]]:
        values = ((pair.before, pair.after) for pair in self.pairs)
        return [(old, new) for old, new in values if old is not None and new is not None]

    @property
    def n(self) -> int:
        """The champions that have a value both here and as they evolved."""
        return len(self._both)

    @cached_property
    def median(self) -> float:
        return _median(after for _, after in self._both)

    @cached_property
    def median_before(self) -> float:
        return _median(before for before, _ in self._both)

    @cached_property
    def changes(self) -> Floats:
        return np.array([after - before for before, after in self._both])

    @cached_property
    def change(self) -> Estimate:
        """The median of the champions' own changes, with its 95% interval."""
        return Estimate() if self.is_home else median_interval(self.changes)

    @cached_property
    def share(self) -> float:
        """The median of those changes as shares, where values are positive as speeds are."""
        if self.is_home or any(before < 0 for before, _ in self._both):
            return np.nan
        return _median(after / before - 1 for before, after in self._both if before)

    @cached_property
    def strength(self) -> float:
        """From -1 for losing all to +1 for doubling, for colours and for ranking cells."""
        shares = ((new - old) / abs(old) for old, new in self._both if old)
        return 0 if np.isnan(middle := _median(shares)) else min(max(middle, -1), 1)

    @cached_property
    def gaps(self) -> Counter[str]:
        """Trials without a value, by cause."""
        return Counter(gap for pair in self.pairs for gap in pair.gaps)


def _median(values: Iterable[float]) -> float:
    return median(found) if (found := list(values)) else np.nan


class Row(NamedTuple):
    name: str
    home: str  # what it evolved on
    cells: Sequence[Cell]  # for each scenario


@dataclass(frozen=True)
class Matrix:
    study: Study[Any]
    conditions: Mapping[str, Settings]
    result: TransferResult
    key: str = ""  # the metric's; by default the one that the conditions were selected for
    is_final: bool = True  # tests of half the champions would invite stopping at a small p

    @cached_property
    def metrics(self) -> list[Metric]:
        """By what is stored, since the study may be gone."""
        known = {m.key: m for m in self.study.robot_metrics_of(self.conditions.values())}
        keys = dict.fromkeys(key for each in self.result.champions for key in each.stored)
        return [known.get(key, Metric(key, key)) for key in keys] or [Metric("score", "Score")]

    @cached_property
    def metric(self) -> Metric:
        offered = {metric.key: metric for metric in self.metrics}
        if not self.key:
            usual = {self.study.headline(each)[1] for each in self.conditions.values()}
            return offered.get(usual.pop() if len(usual) == 1 else "", self.metrics[0])
        if self.key not in offered:
            raise InputError(f"metric: should be {' or '.join(offered)}, not “{self.key[:40]}”")
        return offered[self.key]

    @cached_property
    def rows(self) -> list[Row]:
        """One for each condition and then, if their values can be pooled, one for them all."""
        pairs = defaultdict(list)
        for champion in self.result.champions:
            by_scenario = defaultdict(list)
            for trial in champion.trials:
                by_scenario[trial.scenario].append(trial)
            for scenario, trials in by_scenario.items():
                pair = Pair.of(champion, trials, self.metric.key)
                pairs[champion.condition, scenario].append(pair)
        entered = {champion.condition for champion in self.result.champions}
        offered, scenarios = self.study.transfer, self.result.scenarios
        names = [name for name in self.conditions if name in entered]
        settings = [self.conditions[name] for name in names]
        homes = offered.homes(settings) if offered else [""] * len(names)
        rows = [
            Row(name, home, [Cell(name, each, pairs[name, each]) for each in scenarios])
            for name, home in zip(names, homes, strict=True)
        ]
        scales = {self.study.scale(each, self.metric.key) for each in settings}
        if len(rows) > 1 and len(scales) == 1:
            columns = zip(*(row.cells for row in rows), strict=True)
            rows.append(Row(POOLED, "", [_pooled(column) for column in columns]))
        if self.is_final:
            _test([cell for row in rows for cell in row.cells if not cell.is_home])
        return rows

    @property
    def own_rows(self) -> list[Row]:
        """Those of single conditions."""
        return [row for row in self.rows if not row.cells[0].is_pooled]

    @property
    def pooled_row(self) -> Row | None:
        return next((row for row in self.rows if row.cells[0].is_pooled), None)

    @cached_property
    def changed_cells(self) -> list[Cell]:
        """Those that compare something, each comparison once, and the pooled ones first."""
        cells = (cell for row in self.rows for cell in row.cells if cell.n and not cell.is_home)
        firsts: dict[object, Cell] = {}
        for cell in cells:
            firsts.setdefault(_comparison(cell), cell)
        return sorted(firsts.values(), key=lambda cell: not cell.is_pooled)

    @cached_property
    def _format(self) -> str:
        return notation.even_format([cell.median for r in self.rows for cell in r.cells if cell.n])

    def text(self, value: float | None) -> str:
        """With the same decimals throughout."""
        if value is None or np.isnan(value):
            return UNDEFINED
        return format(value, self._format).replace("-", "−")

    @property
    def family(self) -> int:
        """The number of tests that Holm's correction covers."""
        return sum(not np.isnan(cell.test.p) for cell in self.changed_cells)


def _pooled(column: Sequence[Cell]) -> Cell:
    """Of the champions to whom the scenario is new, since the others would dilute its effect."""
    visitors = [cell for cell in column if not cell.is_home and cell.pairs]
    pairs = [pair for cell in visitors or column for pair in cell.pairs]
    return Cell(POOLED, column[0].scenario, pairs, is_pooled=True)


def _comparison(cell: Cell) -> tuple[str, frozenset[str]]:
    """A pooled cell that holds one condition repeats that condition's test."""
    paired = (pair for pair in cell.pairs if None not in (pair.before, pair.after))
    return cell.scenario, frozenset(pair.champion.condition for pair in paired)


def _test(cells: Sequence[Cell]) -> None:
    changes = {_comparison(cell): cell.changes for cell in cells if cell.scenario != AS_EVOLVED}
    tests = dict(zip(changes, paired_tests(list(changes.values())), strict=True))
    for cell in cells:
        cell.test = tests.get(_comparison(cell), cell.test)

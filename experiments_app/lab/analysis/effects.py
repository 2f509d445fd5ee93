"""Main effects and interactions of crossed settings on a metric's final values."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from ..core.records import Metric
from ..core.results import Results
from ..core.words import counted
from ..files.sources import Source, as_results
from . import anova, statistics
from .basis import unlike
from .crossing import NOT_CROSSED, Factor, by_cell, factors_of
from .figures.style import axis_title
from .runs import ALPHA, UNFINISHED, find_metric
from .statistics import Estimate, Group, holm
from .table import Cell, Column, Table

if TYPE_CHECKING:
    from pandas import DataFrame

TOO_FEW = "Testing the factors takes two finished runs of each condition."


@dataclass(frozen=True)
class Term:
    """A main effect, or an interaction: how far the factors' effects are from adding up."""

    factors: tuple[Factor, ...]
    f: float = np.nan
    p: float = np.nan
    p_holm: float = np.nan
    effect_size: float = np.nan  # partial η²
    # Of two levels, the second's mean less the first's; of an interaction, how much that changes.
    difference: Estimate = Estimate()  # noqa: RUF009  it is a tuple
    means: tuple[float, ...] = ()  # of a main effect's levels, each cell counting the same

    @property
    def term(self) -> str:
        return " × ".join(each.key for each in self.factors)

    @property
    def label(self) -> str:
        first, *others = self.factors
        return " × ".join([first.label, *(each.noun for each in others)])

    @property
    def df(self) -> int:
        return int(np.prod([len(each) - 1 for each in self.factors]))

    @property
    def matters(self) -> bool:
        return self.p_holm < ALPHA

    @property
    def reading(self) -> str:
        if np.isnan(self.p):
            return "Not tested."
        if not self.matters:
            return "Significant only before correcting." if self.p < ALPHA else "Not significant."
        if len(self.factors) > 1:
            return "Their effects do not add up."
        return f"Highest with {self.factors[0].phrase(int(np.argmax(self.means)))}."


@dataclass(frozen=True)
class Effects:
    metric: Metric
    terms: Sequence[Term] = ()  # main effects first
    obstacle: str = ""  # why they are not tested
    note: str = ""  # on conditions that are left out, or pooled

    @property
    def has_differences(self) -> bool:
        return any(term.df == 1 for term in self.terms)

    def table(self) -> Table:
        columns = [
            Column("term", ""),
            Column("label", "Term"),
            Column("df", "", "count"),
            Column("f", "", "number"),
            Column("difference", "Difference [95% CI]" if self.has_differences else "", "number"),
            Column("effect_size", "Partial η²", "number"),
            Column("p", "p", "p"),
            Column("p_holm", "Holm p" if len(self.terms) > 1 else "", "p"),
            Column("reading", ""),
        ]
        rows: list[list[Cell]] = [
            [getattr(t, column.key) for column in columns] for t in self.terms
        ]
        caption = f"{axis_title(self.metric)} at the end of each run, by factor. {self.explanation}"
        notes = list(filter(None, [self.obstacle, self.note]))
        return Table(f"effects-{self.metric.key}", caption, columns, rows, notes)

    @property
    def explanation(self) -> str:
        pairs = [
            f"{factor.names[1]} less {factor.names[0]}"
            for factor, *others in (term.factors for term in self.terms)
            if len(factor) == 2 and not others
        ]
        differences = f" Differences of means are {'; '.join(pairs)}." if pairs else ""
        return (
            "Each p is the larger of a type III ANOVA's and of one for unequal variances."
            + differences
        )

    def frame(self) -> "DataFrame":
        from pandas import DataFrame

        if self.obstacle:
            warnings.warn(self.obstacle, stacklevel=3)
        keys = ("term", "p", "p_holm", "effect_size", "df", "f")
        ends = ("difference", "difference_low", "difference_high", "reading")
        rows = [
            [*(getattr(term, key) for key in keys), *term.difference, term.reading]
            for term in self.terms
        ]
        return DataFrame(rows, columns=[*keys, *ends])


def effects(results: Source, metric: Metric | str) -> Effects:
    results = as_results(results)
    metric = find_metric(results, metric)
    return effects_among(results, metric, factors_of(results), statistics.groups(results, metric))


def effects_among(
    results: Results, metric: Metric, factors: Sequence[Factor], groups: Sequence[Group]
) -> Effects:
    """For a caller that has the results' `factors` and `groups` already."""
    if not factors:
        return Effects(metric, obstacle=NOT_CROSSED)
    untested = Effects(metric, [Term(tuple(factors[k] for k in term)) for term in _terms(factors)])
    if difference := unlike(group.basis for group in groups if group.n):
        return replace(untested, obstacle=f"The factors are not tested across {difference}.")
    # Groups beyond the conditions are runs of another version, which by now have no values.
    values = [group.values for group in groups[: len(results.conditions)]]
    samples = list(by_cell(factors, values).values())
    if not all(map(len, samples)) and not _awaits_runs(results, groups):
        return _without_empty(results, untested, groups)
    if sum(max(2 - len(each), 0) for each in samples) > 1:  # one run may be lacking
        return replace(untested, obstacle=TOO_FEW)
    cells = anova.Cells.of(samples)
    terms = [_tested(factors, term, cells) for term in _terms(factors)]
    corrected = holm(np.array([term.p for term in terms])).tolist()
    terms = [replace(term, p_holm=p) for term, p in zip(terms, corrected, strict=True)]
    note = "Conditions with equal levels are pooled." if len(samples) < len(values) else ""
    return Effects(metric, terms, note=note)


def _awaits_runs(results: Results, groups: Sequence[Group]) -> bool:
    empty = (each for each, group in zip(results.conditions, groups, strict=False) if not group.n)
    return any(run.status in UNFINISHED for each in empty for run in each.runs)


def _without_empty(results: Results, untested: Effects, groups: Sequence[Group]) -> Effects:
    """Those that have values may still be crossed, as when a metric needs learning."""
    kept = [each for each, group in zip(results.conditions, groups, strict=False) if group.n]
    lacking = counted(len(results.conditions) - len(kept), "condition")
    rest = replace(results, conditions=kept)
    if not (factors := factors_of(rest)):
        obstacle = f"The factors are not tested, for lack of values in {lacking}."
        return replace(untested, obstacle=obstacle)
    found = effects_among(rest, untested.metric, factors, [each for each in groups if each.n])
    return replace(found, note=f"This leaves out {lacking} without a value.")


def _terms(factors: Sequence[Factor]) -> list[tuple[int, ...]]:
    places = range(len(factors))
    return [term for size in places for term in combinations(places, size + 1)]


def _tested(factors: Sequence[Factor], term: tuple[int, ...], cells: anova.Cells) -> Term:
    shape = [len(factor) for factor in factors]
    rows = anova.contrasts(shape, term)
    f = float(anova.classic(cells, rows)[0])
    found = Term(
        tuple(factors[place] for place in term),
        f,
        float(anova.p_value(cells, rows)),
        effect_size=f * len(rows) / (f * len(rows) + cells.residual_df),
    )
    if len(term) == 1:
        by_level = np.moveaxis(cells.means.reshape(shape), term[0], 0).reshape(shape[term[0]], -1)
        found = replace(found, means=tuple(by_level.mean(1).tolist()))
    if len(rows) > 1:
        return found
    parts = (np.array([-1, 1]) if k in term else np.full(n, 1 / n) for k, n in enumerate(shape))
    weights = anova.crossed(parts)
    value, half = float(weights @ cells.means), anova.margin(cells, weights)
    return replace(found, difference=Estimate(value, value - half, value + half))

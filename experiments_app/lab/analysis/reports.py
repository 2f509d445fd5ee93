"""Text for a paper: tables of statistics as CSV and LaTeX, and the methods paragraph."""

from collections.abc import Iterator, Sequence

from ..core.records import Metric
from ..core.words import counted
from ..files.spreadsheets import csv_text
from . import versions
from .figures.style import axis_title
from .methods import methods as methods
from .statistics import Comparison, Group
from .table import Cell, Column, Marked, Table
from .verdicts import ClaimResult


def summary_csv(metric: Metric, groups: Sequence[Group]) -> str:
    header = ["metric", "condition", "n", "median", "q1", "q3", "mean", "mean_low", "mean_high"]
    rows = (
        [metric.key, g.name, g.n, *g.median, *g.mean, g.left_out, g.basis.scale, _software(g)]
        for g in groups
    )
    return csv_text([[*header, "left_out", "scale", "software"], *rows])


def _software(group: Group) -> str:
    return versions.in_words(versions.used(group.runs))


def tests_csv(metric: Metric, tests: Sequence[Comparison]) -> str:
    header = ["metric", "first", "second", "n_first", "n_second", "median_first", "median_second"]
    header += ["u", "cliffs_delta", "delta_low", "delta_high", "p", "p_holm", "reading"]
    rows = (
        [
            *(metric.key, test.first.name, test.second.name, test.first.n, test.second.n),
            *(test.first.median.value, test.second.median.value),
            *(test.u, *test.effect, test.p, test.p_holm, test.reading),
        ]
        for test in tests
    )
    return csv_text([header, *rows])


def claims_csv(claims: Sequence[ClaimResult]) -> str:
    columns = ["subject", "paper", "paper_p", "ours", "verdict", "reason"]
    rows = (
        [each.claim.key, *(getattr(finding, column) for column in columns)]
        for each in claims
        for finding in each.findings
    )
    return csv_text([["claim", *columns], *rows])


def summary_table(metric: Metric, groups: Sequence[Group]) -> Table:
    columns = [
        Column("condition", "Condition"),
        Column("n", "n", "count"),
        Column("median", "Median [quartiles]", "number", scale=metric.key),
        Column("mean", "Mean [95% CI]", "number", scale=metric.key),
    ]
    return Table(
        f"summary-{metric.key}",
        f"{axis_title(metric)} at the end of each run.",
        columns,
        [[group.name, group.n, group.median, group.mean] for group in groups],
        list(_about_runs(groups)),
    )


def tests_table(metric: Metric, groups: Sequence[Group], tests: Sequence[Comparison]) -> Table:
    """What all tests share is said once, which leaves room for the names."""
    sizes = {group.n for test in tests for group in (test.first, test.second)}
    is_corrected = any(test.family > 1 for test in tests)
    columns = [
        Column("first", "First"),
        Column("second", "Second"),
        Column("n", "n" if len(sizes) > 1 else "", "count"),
        Column("cliffs_delta", "Cliff's δ [95% CI]", "effect"),
        Column("p", "p" if is_corrected else "", "p"),
        Column("p_holm", "Holm p" if is_corrected else "p", "p"),
    ]
    rows: list[list[Cell]] = [
        [
            *(test.first.name, test.second.name, f"{test.first.n} / {test.second.n}"),
            f"not tested: {test.unlike}" if test.unlike else test.effect,
            test.p,
            Marked(test.p_holm, "†" if _is_too_small(test) else ""),
        ]
        for test in tests
    ]
    each = f", with {counted(min(sizes), 'run')} a side" if len(sizes) == 1 else ""
    caption = (
        f"{axis_title(metric)} at the end of each run: exact two-sided Mann-Whitney tests{each}. "
        "δ is +1 if every first run ends above every second run."
    )
    few = ["† Too few runs for a test."] if any(map(_is_too_small, tests)) else []
    return Table(f"tests-{metric.key}", caption, columns, rows, [*few, *_about_runs(groups)])


def tests_latex(metric: Metric, groups: Sequence[Group], tests: Sequence[Comparison]) -> str:
    return tests_table(metric, groups, tests).latex()


def claims_table(claims: Sequence[ClaimResult]) -> Table:
    columns = [
        Column("claim", "No."),
        Column("subject", "Claim"),
        Column("paper", "Paper"),
        Column("ours", "Here"),
        Column("verdict", "Verdict"),
    ]
    rows = [
        [each.claim.key, finding.subject, finding.paper, finding.ours or None, finding.verdict]
        for each in claims
        for finding in each.findings
    ]
    return Table("claims", "The paper's claims beside these runs.", columns, rows)


def _about_runs(groups: Sequence[Group]) -> Iterator[str]:
    if missing := [f"{group.left_out} of {group.name}" for group in groups if group.left_out]:
        yield f"Runs left out: {'; '.join(missing)}."
    if mixed := versions.mixed(run for group in groups for run in group.runs):
        yield f"The runs' software differs: {mixed}."


def _is_too_small(test: Comparison) -> bool:
    return not test.testable and not test.unlike

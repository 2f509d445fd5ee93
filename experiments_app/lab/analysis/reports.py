"""Text for a paper: tables of statistics as CSV and LaTeX, and a methods paragraph."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from importlib import metadata
from re import split

from ..core.records import Metric
from ..core.results import Results
from ..core.words import counted, listed
from ..files.sources import Source, as_results
from ..files.spreadsheets import csv_text
from . import versions
from .figures.style import axis_title
from .runs import finished, left_out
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
    each = f", with {counted(*sizes, 'run')} a side" if len(sizes) == 1 else ""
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


def methods(results: Source) -> str:
    """What was run and how it was analysed, with the seed and the versions."""
    results = as_results(results)
    study = results.study
    follows = f", which follows doi:{study.paper.doi}" if study.paper.doi else ""
    sentences = [
        f"We used Evosite {metadata.version('evosite')} and its {study.name} study{follows}.",
        *_conditions(results),
        *_runs(results),
        f"Each run's seed derives from the experiment's seed, {results.seed}, and the numbers of "
        "its condition and replicate, through NumPy's SeedSequence.",
        *_versions(results),
    ]
    if len(results.conditions) > 1:
        sentences.append(
            "The unit of analysis is the run. We compared the final values of finished runs with "
            "exact two-sided Mann-Whitney U tests, with tied values sharing their ranks, corrected "
            "by Holm's method over the pairs of conditions, and give effect sizes as Cliff's delta "
            "with Newcombe's 95% interval."
        )
    return " ".join(sentences)


def _conditions(results: Results) -> Iterator[str]:
    """Each of the study's sentences once, under the conditions that it describes."""
    described = defaultdict(list)
    merged: list[str] = []
    for condition in results.conditions:
        place = len(merged)
        text = results.study.methods(condition.settings)
        # A new sentence goes before the next known one, which keeps every condition's order.
        for sentence in reversed(split(r"(?<=\.)\s+(?=[A-Z])", text)):
            if sentence in described:
                place = merged.index(sentence)
            else:
                merged.insert(place, sentence)
            described[sentence].append(f"“{condition.name}”")
    for sentence in merged:
        names = described[sentence]
        if len(names) == len(results.conditions):
            yield sentence
        else:
            first, space, rest = sentence.partition(" ")
            yield f"In {listed(names)}, {first.lower() if first.istitle() else first}{space}{rest}"


def _runs(results: Results) -> Iterator[str]:
    by_count = defaultdict(list)
    for condition in results.conditions:
        by_count[len(condition.runs)].append(f"“{condition.name}”")
    if len(by_count) == 1 and len(results.conditions) > 1:
        by_count[len(results.conditions[0].runs)] = ["each condition"]
    counts = [
        f"{counted(count, 'independent run' if count > 1 else 'run')} of "
        f"{'each of ' if len(names) > 1 else ''}{listed(names)}"
        for count, names in by_count.items()
    ]
    yield f"We made {listed(counts)}."
    missing = [
        f"{words} of “{condition.name}”"
        for condition in results.conditions
        if (words := left_out(condition.runs, finished(condition.runs)))
    ]
    if missing:
        yield f"The analysis leaves out these runs: {'; '.join(missing)}."


def _versions(results: Results) -> Iterator[str]:
    study = results.study
    used = versions.used(run for each in results.conditions for run in each.runs)
    own = used.pop(study.name, None)
    names = [f"{study.name} study version {versions.spoken(own)}"] if own else []
    names += (f"{name} {versions.spoken(counts)}" for name, counts in used.items())
    if names:
        yield f"Runs used {listed(names)}."
    if own and len(own) > 1:
        yield "Runs of different study versions were neither pooled nor tested against each other."
    if own and set(own) != {str(study.version)}:
        yield f"This description is of study version {study.version}; others differ from it."

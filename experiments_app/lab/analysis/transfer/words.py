"""What a matrix shows, and what to bear in mind, as sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import isnan

from ...core.words import UNDEFINED, counted, listed, lowered, number, quantity
from ...transfer.plan import left_out_notes
from .. import notation
from ..runs import ALPHA
from ..statistics import FEWEST_PAIRS
from .matrix import Cell, Matrix
from .paired import pairs_needed

MOST_NAMED = 3
LARGEST_SHARE = 9.99  # a robot that hardly moved at home can gain any share


def change(cell: Cell) -> str:
    """As a share where that means something, or else in the metric's unit."""
    if not isnan(cell.share):
        text = ">+999%" if cell.share > LARGEST_SHARE else f"{cell.share:+z.0%}"
    elif isnan(value := cell.change.value):
        return UNDEFINED
    else:
        text = f"{'+' if value > 0 else ''}{number(value)}"
    return text.replace("-", "−")


def reading(cell: Cell) -> str:
    if cell.is_home:
        return "Nothing is changed."
    if cell.test.is_significant:
        return "Lower." if _falls(cell) else "Higher."
    if cell.n and not cell.changes.any():
        return "No champion changes."
    if not cell.test.is_within_reach:
        return f"Too few champions {'to tell' if isnan(cell.test.p) else 'for so many tests'}."
    if cell.test.p < ALPHA:
        return "Significant only before correction."
    return "No significant change."


def _falls(cell: Cell) -> bool:
    """Most champions may not change at all, and leave a median of 0."""
    return bool((cell.change.value or cell.changes.sum()) < 0)


def summary(matrix: Matrix) -> str:
    cells, metric = matrix.changed_cells, matrix.metric.label
    if not matrix.is_final:
        return ""
    if not cells:
        return f"No champion has a {lowered(metric)} both as it evolved and under a change."
    if not any(cell.test.is_within_reach for cell in cells):
        return f"{_largest(matrix, cells)} {_too_few(cells)}"
    # The row of all champions has the most to go on, and in a matrix of one row, that is it.
    overall = matrix.pooled_row or (matrix.rows[0] if len(matrix.rows) == 1 else None)
    own = [cell for cell in cells if not cell.is_pooled]
    significant = [cell for cell in own if cell.test.is_significant]
    sentences = [_overall(metric, overall.cells)] if overall else []
    if len(matrix.rows) > 1 and any(cell.test.is_within_reach for cell in own):
        falls = sum(map(_falls, significant))
        rises = f", and rises in {len(significant) - falls:,}" if falls < len(significant) else ""
        sentences.append(
            f"By condition, {lowered(metric)} falls significantly in {falls:,} of "
            f"{counted(len(own), 'changed cell')}{rises}."
            if significant
            else f"No single condition's {lowered(metric)} changes significantly."
        )
        sentences += [_largest(matrix, significant)] if significant else []
    elif len(matrix.rows) > 1:
        needed = pairs_needed(len(cells))
        sentences.append(f"To tell for single conditions takes about {needed} champions each.")
    return " ".join(sentences)


def _overall(metric: str, row: Sequence[Cell]) -> str:
    cells = [cell for cell in row if cell.n and not cell.is_home]
    found = sorted((c for c in cells if c.test.is_significant), key=lambda c: -abs(c.strength))
    falls, rises = [c for c in found if _falls(c)], [c for c in found if not _falls(c)]
    if not found:
        return f"Over all champions, no scenario changes {lowered(metric)} significantly."
    parts = [
        f"{verb} on {_named([f'“{c.scenario}” ({change(c)})' for c in those])}"
        for verb, those in (("falls", falls), ("rises", rises))
        if those
    ]
    rest = [f"“{cell.scenario}”" for cell in cells if cell not in found]
    ending = f" No change is established on {_named(rest)}." if rest else ""
    return f"The champions' {lowered(metric)} {', and '.join(parts)}.{ending}"


def _named(items: Sequence[str]) -> str:
    if len(items) <= MOST_NAMED + 1:
        return listed(items)
    return listed([*items[:MOST_NAMED], f"{len(items) - MOST_NAMED} more"])


def _largest(matrix: Matrix, cells: Sequence[Cell]) -> str:
    cell = max(cells, key=lambda cell: (not cell.is_pooled, abs(cell.strength)))
    before, after = number(cell.median_before), quantity(cell.median, matrix.metric)
    p = f", Holm {notation.stated_p(cell.test.p_holm)}" if cell.test.is_significant else ""
    return (
        f"The largest change is for “{cell.condition}” tested on “{cell.scenario}”: "
        f"{change(cell)} (medians {before} and {after}{p})."
    )


def _too_few(cells: Sequence[Cell]) -> str:
    most = max(cell.n for cell in cells)
    return (
        f"With {counted(most, 'champion')} at most in a cell, no change can be significant; "
        f"that takes about {pairs_needed(len(cells))} in each."
    )


def repetition(matrix: Matrix) -> tuple[bool, str]:
    """Whether the champions, tried as they evolved, gave what their runs had measured."""
    tested = [champion for champion in matrix.result.champions if champion.trials]
    others = sum(each.trials[0].metrics != each.stored for each in tested)
    metric = lowered(matrix.metric.label)
    if not others:
        return True, f"As evolved, each champion repeats its stored {metric} exactly."
    return False, (
        f"As evolved, {others:,} of {counted(len(tested), 'champion')} did not repeat the stored "
        f"{metric}, as happens with other software versions or another processor. Every change "
        "here is measured against the new trial."
    )


def caveats(matrix: Matrix) -> list[str]:
    """What is missing from the matrix, or could mislead."""
    champions = matrix.result.champions
    untested = Counter(each.note for each in champions if not each.trials and matrix.is_final)
    gaps: Counter[str] = Counter()
    for row in matrix.own_rows:
        for cell in (row.cells[0], *(cell for cell in row.cells if not cell.is_home)):
            gaps += cell.gaps
    return [
        *dict.fromkeys(filter(None, _of_the_study(matrix))),
        *_own_settings(matrix),
        *left_out_notes(untested),
        *(f"{counted(count, 'trial')} left out: {why}." for why, count in gaps.most_common()),
    ]


def _of_the_study(matrix: Matrix) -> Iterator[str]:
    offered = matrix.study.transfer
    for row in matrix.own_rows if offered else ():
        for cell in row.cells:
            if offered and cell.n and (changes := cell.pairs[0].trials[0].changes):
                yield offered.caveat(matrix.conditions[row.name], changes, matrix.metric.key)


def _own_settings(matrix: Matrix) -> Iterator[str]:
    if len(matrix.own_rows) > 1 and not matrix.pooled_row:
        metric = lowered(matrix.metric.label)
        yield f"The conditions' {metric} is on unlike scales, so compare only along a row."


def methods(matrix: Matrix) -> str:
    corrected = f", corrected by Holm's method over {matrix.family:,} tests"
    return (
        "Each champion was tried again as it evolved and in each scenario, with all else as in its "
        "condition and no further learning. The unit is the champion: its trials in one scenario "
        "are averaged. Changes are medians of the champions' own, tested by two-sided Wilcoxon "
        f"signed-rank tests where there are {FEWEST_PAIRS} or more"
        f"{corrected if matrix.family > 1 else ''}."
    )

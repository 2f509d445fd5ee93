"""A matrix for a paper: as tables, and as a heat map."""

from math import isnan

from ...core.records import Json
from ..figures import style
from ..table import Column, Marked, Table
from . import words
from .matrix import Cell, Matrix

LEGEND = "Stars: Holm p < 0.05, 0.01 and 0.001, against the same champions as evolved."
LOSS_TO_GAIN = [[0, "#e08a4c"], [0.5, "#f4f4f4"], [1, "#5aa7d6"]]


def _name(matrix: Matrix, kind: str) -> str:
    return f"transfer-{matrix.result.number}-{matrix.metric.key}-{kind}"


def matrix_table(matrix: Matrix) -> Table:
    scenarios = (Column(each, each, "number", scale="metric") for each in matrix.result.scenarios)
    return Table(
        name=_name(matrix, "matrix"),
        caption=f"{style.axis_title(matrix.metric)} of champions in each scenario, as medians.",
        columns=[Column("condition", "Evolved on"), Column("n", "n", "count"), *scenarios],
        rows=[
            [row.name, row.cells[0].n, *(Marked(c.median, c.test.stars) for c in row.cells)]
            for row in matrix.rows
        ],
        notes=[LEGEND, *words.caveats(matrix)],
    )


def tests_table(matrix: Matrix) -> Table:
    return Table(
        name=_name(matrix, "tests"),
        caption=f"{style.axis_title(matrix.metric)} of champions as evolved and as tested.",
        columns=[
            Column("condition", "Evolved on"),
            Column("tested_on", "Tested on"),
            Column("n", "n", "count"),
            Column("median_as_evolved", "As evolved", "number", scale="metric"),
            Column("median", "Tested", "number", scale="metric"),
            Column("change", "Change [95% CI]", "number", scale="metric"),
            Column("relative_change", "", "number"),
            Column("p", "p", "p"),
            Column("p_holm", "Holm p", "p"),
            Column("reading", ""),
        ],
        rows=[
            [
                *(cell.condition, cell.scenario, cell.n, cell.median_before, cell.median),
                *(cell.change, cell.share, cell.test.p, cell.test.p_holm),
                words.reading(cell),
            ]
            for cell in matrix.changed_cells
        ],
        notes=[words.methods(matrix), *words.caveats(matrix)],
    )


def heat_map(matrix: Matrix) -> Json:
    rows, scenarios = matrix.rows, matrix.result.scenarios
    trace = {
        "type": "heatmap",
        "x": list(range(len(scenarios))),
        "y": list(range(len(rows))),
        "z": [[round(100 * c.strength, 1) if c.n else None for c in row.cells] for row in rows],
        "text": [[_text(matrix, cell) for cell in row.cells] for row in rows],
        "texttemplate": "%{text}",
        "hoverinfo": "text",
        "colorscale": LOSS_TO_GAIN,
        "zmin": -100,
        "zmax": 100,
        "xgap": 2,
        "ygap": 2,
        "colorbar": {"title": {"text": "Change (%)"}},
        "meta": style.tag(matrix.metric.label, "change in per cent, up to 100"),
    }

    def axis(title: str, names: list[str], width: int) -> Json:
        ticks = [style.wrapped(name, width) for name in names]
        return style.titled(title, tickvals=list(range(len(names))), ticktext=ticks, showgrid=False)

    return style.figure(
        [trace],
        axis("Tested on", list(scenarios), 12),
        axis("Evolved on", [row.name for row in rows], 20) | {"autorange": "reversed"},
        [f"{style.axis_title(matrix.metric)}: medians, and the median change. {LEGEND}"],
        meta={"subject": style.plain(f"{matrix.metric.label} of champions in each scenario")},
    )


def _text(matrix: Matrix, cell: Cell) -> str:
    if isnan(cell.median):
        return ""
    change = "" if cell.is_home else f"<br>{style.plain(words.change(cell))}{cell.test.stars}"
    return matrix.text(cell.median) + change

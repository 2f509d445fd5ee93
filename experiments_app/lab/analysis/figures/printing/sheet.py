"""The whole figure: panels in rows, the legend under them, and the file."""

import json
import threading
from collections.abc import Sequence
from html import unescape
from io import BytesIO
from math import ceil, sqrt
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from ....core.errors import InputError
from ....core.records import Json
from ...runs import Floats
from . import ink, lettering
from .lettering import LARGE, SMALL
from .panel import AXIS_ROOM, Panel
from .plot import plots

POINTS_PER_INCH = 72
EDGE, GAP = 2.0, 8.0  # around the figure; between its parts
LEGEND_SAMPLE, LEGEND_GAP = 24.0, 9.0
DOTS_PER_INCH, MOST_PIXELS = 600, 40e6
MOST_TURNS, NARROWEST = 6, 20
TALLEST = 14_400  # a PDF's page can be no taller

LOOK: dict[str, Any] = {
    **{"font.size": SMALL, "axes.labelsize": LARGE, "axes.titlesize": LARGE, "axes.labelpad": 3},
    **dict.fromkeys(("text.color", "axes.edgecolor", "axes.labelcolor"), ink.INK),
    **{"axes.spines.top": False, "axes.spines.right": False, "axes.linewidth": 0.5},
    **{"grid.color": ink.GRID, "grid.linewidth": 0.4, "axes.axisbelow": True},
    **{
        f"{letter}tick.{key}": value
        for letter in "xy"
        for key, value in {
            **{"color": ink.INK, "major.size": 2.5, "major.width": 0.5, "major.pad": 2},
            **{"minor.size": 1.2, "minor.width": 0.35},
        }.items()
    },
    **{"legend.frameon": False, "legend.borderpad": 0, "legend.borderaxespad": EDGE / SMALL},
    **{"legend.handlelength": LEGEND_SAMPLE / SMALL, "legend.handletextpad": 0.5},
    **{"legend.columnspacing": LEGEND_GAP / SMALL, "legend.labelspacing": 0.3},
    "hatch.linewidth": 0.35,
    "lines.solid_capstyle": "butt",  # a thick line ends where its numbers do
    "text.parse_math": False,  # a name with two dollar signs is no formula
    "text.hinting": "no_hinting",  # so that text measures the same at any resolution
    "svg.fonttype": "none",  # text stays text, for editing
    "svg.hashsalt": "evosite",  # the same figure gives the same file
}
_drawing = threading.Lock()  # matplotlib's settings and fonts belong to the whole process


def printed(figure: Json, suffix: str, width: float, columns: int, caption: str) -> bytes:
    characters = set(unescape(json.dumps(figure, ensure_ascii=False, default=str)))
    with _drawing, matplotlib.style.context(["default", LOOK, lettering.fonts_for(characters)]):
        return _file(_sheet(figure, width, columns), suffix, caption)


def _file(sheet: Figure, suffix: str, caption: str) -> bytes:
    """The caption goes along unseen, and no date does."""
    about: dict[str, Any] = {
        "pdf": {"Subject": caption, "CreationDate": None},
        "svg": {"Description": caption, "Date": None},
        "png": {"Description": caption},
    }
    dpi = min(DOTS_PER_INCH, sqrt(MOST_PIXELS / sheet.get_size_inches().prod()))
    file = BytesIO()
    sheet.savefig(file, format=suffix, dpi=dpi, metadata=about[suffix])
    return file.getvalue()


def _sheet(figure: Json, width: float, columns: int) -> Figure:
    # At one dot to a point, whatever matplotlib measures is in points.
    sheet = Figure((width / POINTS_PER_INCH, 3), dpi=POINTS_PER_INCH)
    FigureCanvasAgg(sheet)
    layout, parts = figure["layout"], plots(figure)
    across = _across(len(parts), layout.get("meta", {}).get("across", 0), columns)
    share = (width - 2 * EDGE - GAP * (across - 1)) / across
    keyed = _in_legend(figure)
    pens = ink.pens(list(keyed.values()))
    panels = [Panel(sheet.add_axes((0, 0, 1, 1)), plot, share, pens) for plot in parts]
    title = lettering.title(layout.get("legend", {}))
    legend = _legend(sheet, panels, keyed, title, width - 2 * EDGE)
    below = legend.get_window_extent().height + GAP / 2 if legend else 0
    _arrange(sheet, [panels[k : k + across] for k in range(0, len(panels), across)], width, below)
    return sheet


def _across(panels: int, per_column: int, columns: int) -> int:
    """In rows that are as even as can be."""
    most = max(per_column or (2 if panels > 2 else 1), 1) * columns
    return ceil(panels / ceil(panels / most))


def _in_legend(figure: Json) -> dict[str, Json]:
    """The first trace of each series that Plotly would list."""
    traces = [
        trace
        for trace in figure["data"]
        if trace.get("showlegend", trace.get("type") != "heatmap") and trace.get("name")
    ]
    if not figure["layout"].get("showlegend", len(traces) > 1):
        return {}
    keyed: dict[str, Json] = {}
    for trace in traces:
        keyed.setdefault(ink.series_key(trace), trace)
    return keyed


def _legend(
    sheet: Figure, panels: Sequence[Panel], keyed: dict[str, Json], title: str, width: float
) -> Legend | None:
    samples: dict[str, Any] = {
        ink.series_key(trace): tuple(sample)
        for panel in reversed(panels)
        for trace, sample in zip(panel.plot.traces, panel.samples, strict=True)
        if sample and trace.get("showlegend", True)
    }
    if not (shown := [key for key in keyed if key in samples]):
        return None
    beside = LEGEND_SAMPLE + 0.5 * SMALL
    names = [lettering.wrapped(lettering.text(keyed[key]["name"]), width - beside) for key in shown]
    widths = np.array([lettering.width(name) + beside for name in names])

    def fits(count: int) -> bool:
        columns = np.array_split(widths, count)
        return sum(each.max() + LEGEND_GAP for each in columns) - LEGEND_GAP <= width

    return sheet.legend(
        [samples[key] for key in shown],
        names,
        title=lettering.wrapped(title, width) or None,
        ncols=max(filter(fits, range(1, min(len(names), 8) + 1)), default=1),
        loc="lower center",
        scatteryoffsets=[0.5],
    )


def _arrange(sheet: Figure, rows: Sequence[Sequence[Panel]], width: float, below: float) -> None:
    """Give all plots one width, and make the sheet as tall as they and their labels need.

    Labels wrap to the plots, which take what the labels leave, so this goes round a few times.
    """
    taken = np.zeros((len(rows), len(rows[0]), 4))  # see Panel.overhang
    taken[..., 0] = AXIS_ROOM
    plot_width = _place(sheet, rows, taken, width, below)
    for turn in range(MOST_TURNS):
        needed = np.zeros_like(taken)
        for row, panels in enumerate(rows):
            for column, panel in enumerate(panels):
                panel.fit(plot_width)
                needed[row, column] = panel.overhang()
        if turn and (needed < taken + EDGE / 3).all():
            break
        # Room once given is kept, or a label could go back and forth between two wrappings.
        taken = np.maximum(taken, needed) if turn > 1 else needed
        plot_width = _place(sheet, rows, taken, width, below)


def _place(
    sheet: Figure, rows: Sequence[Sequence[Panel]], taken: Floats, width: float, below: float
) -> float:
    """Returns the plots' width."""
    left, right = taken[..., 0].max(axis=0), taken[..., 2].max(axis=0)
    under, over = taken[..., 1].max(axis=1), taken[..., 3].max(axis=1)
    free = width - 2 * EDGE - GAP * (len(left) - 1) - sum(left + right)
    plot_width = max(free / len(left), NARROWEST)
    heights = [[panel.height(plot_width) for panel in row] for row in rows]
    row_heights = over + [max(each) for each in heights] + under + GAP
    height = 2 * EDGE + below + sum(row_heights) - GAP
    if not height < TALLEST:
        raise InputError("this figure is too tall for a page")
    sheet.set_figheight(height / POINTS_PER_INCH)
    column_widths = left + plot_width + right + GAP
    xs = EDGE + np.cumsum(column_widths) - column_widths + left
    tops = height - EDGE - np.cumsum(row_heights) + row_heights - over
    for panels, talls, top in zip(rows, heights, tops, strict=True):
        for panel, tall, x in zip(panels, talls, xs, strict=False):
            place = np.array([x, top - tall, plot_width, tall]) / (width, height, width, height)
            panel.axes.set_position(tuple(place))
    return float(plot_width)

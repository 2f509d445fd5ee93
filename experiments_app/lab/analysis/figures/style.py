"""What all figures share: colours, the frame, and safe text and numbers."""

import html
import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...core.records import Json, Metric
from ...core.results import ConditionResult, Results, RunResult
from .. import versions
from ..basis import Basis, unlike
from ..runs import left_out

# Okabe and Ito's palette without its black and yellow, then three of Tol's muted colours.
PALETTE = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8c8c8c"),
    *("#999933", "#aa4499", "#44aa99"),
)
NEUTRAL = "#7b8495"  # reads on white and on near-black
CLEAR = "rgba(0,0,0,0)"
DIGITS = 6
SVG_ADDRESS = "data:image/svg+xml,"  # and then the markup, quoted
AT_THE_BOTTOM = {"y": 0, "yref": "container", "yanchor": "bottom"}


@dataclass(frozen=True)
class Series:
    """One metric of one condition's runs."""

    name: str
    colour: str
    runs: Sequence[RunResult]
    key: str
    generations: int  # planned
    basis: Basis
    secondary: bool = False  # drawn so as to tell it from another series of the same colour

    @classmethod
    def of(cls, results: Results, index: int, condition: ConditionResult, key: str) -> Self:
        generations, basis = condition.settings.generations, Basis.of(results, condition, key)
        return cls(condition.name, colour(index), condition.runs, key, generations, basis)


def series_of(results: Results, key: str) -> list[Series]:
    results = versions.apart(results)
    return [Series.of(results, index, each, key) for index, each in enumerate(results.conditions)]


def not_alike(series: Iterable[Series], drawn: Iterable[RunResult]) -> list[str]:
    """A note on what sets the series or their runs apart, if anything does."""
    if difference := unlike(each.basis for each in series):
        return [f"Not all comparable: {difference}."]
    mixed = versions.mixed(drawn)
    return [f"Software differs: {mixed}."] if mixed else []


def not_shown(series: Iterable[Series], drawn: Iterable[RunResult]) -> list[str]:
    """A note that counts the runs which a figure leaves out, if there are any."""
    every = {id(run): run for each in series for run in each.runs}
    missing = left_out(every.values(), {id(run): run for run in drawn}.values())
    return [f"Runs not shown: {missing}."] if missing else []


def colour(index: int) -> str:
    """The colour of an experiment's `index`-th condition."""
    return PALETTE[index % len(PALETTE)]


def translucent(hex_colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(hex_colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def plain(text: str) -> str:
    """Keep Plotly from reading tags, templates or TeX in a user's text."""
    return html.escape(text, quote=False).replace("%", "&#37;").replace("$", "&#36;")


def wrapped(text: str, width: int, lines: int = 3) -> str:
    """For a screen. If it is broken or cut, a `title` that Plotly ignores keeps it for print."""
    shown = textwrap.wrap(text, width)
    if len(shown) > lines:  # long names tend to differ at one end or the other
        start = shown[0][: width // 2] if lines == 1 else ""
        shown[lines - 1 :] = [f"{start}…{text[len(start) + 1 - width :].lstrip()}"]
    if shown == [text]:
        return plain(text)
    whole = plain(text).replace('"', "&quot;").replace("=", "&#61;")
    return f'<span title="{whole}">{"<br>".join(map(plain, shown))}</span>'


def whole(label: object) -> str:
    """The text that `plain` or `wrapped` was given."""
    uncut = re.sub(r'<span title="([^"<]*)">(?:[^<]|<br>)*</span>', r"\1", str(label))
    return html.unescape(re.sub(r"<[^<>]*>", "", uncut.replace("<br>", "\n")))


def axis_title(metric: Metric) -> str:
    return f"{metric.label} ({metric.unit})" if metric.unit else metric.label


def hover_value(metric: Metric, variable: str) -> str:
    return f"{plain(metric.label)}: %{{{variable}:,.4~r}} {plain(metric.unit)}"


def numbers(values: ArrayLike | Sequence[Any]) -> list[Any]:
    """Short numbers for JSON: six significant digits, whole ones in full, and None for NaN."""
    array = np.asarray(values, dtype=float)
    defined = np.isfinite(array)
    array = np.where(defined, array, 0)
    if (array % 1).any():
        magnitude = np.floor(np.log10(np.maximum(np.abs(array), 1e-15)))
        scale = 10 ** np.maximum(DIGITS - 1 - magnitude, 0)
        short = (np.round(array * scale) / scale).astype(object)
    else:
        short = array.astype(np.int64).astype(object)
    short[~defined] = None
    return short.tolist()


def spread(count: int, limit: int) -> NDArray[np.int_]:
    """At most `limit` evenly spaced indices, with the first and the last."""
    return np.linspace(0, count - 1, min(count, limit)).round().astype(int)


def tag(name: str, quantity: str) -> Json:
    """A trace's `meta`, which says what its numbers are when the figure is saved as CSV."""
    return {"series": plain(name), "quantity": quantity}


def with_runs(figure: Json, results: Results) -> Json:
    """Say which rows of runs.csv the figure's points stand for, so that its CSV can."""
    drawn = {point[0] for trace in figure["data"] for point in _opened(trace) if point}
    runs = [
        [plain(each.name), {str(run.id): run.replicate for run in each.runs if run.id in drawn}]
        for each in results.conditions
    ]
    return with_meta(figure, runs=[each for each in runs if each[1]])


def _opened(trace: Json) -> Iterable[Any]:
    customdata = trace.get("customdata", ())
    return chain.from_iterable(customdata) if "z" in trace else customdata


def with_run(figure: Json, run_id: int, condition: str, replicate: int) -> Json:
    """Like `with_runs`, for one more run."""
    runs = figure["layout"].get("meta", {}).get("runs", [])
    return with_meta(figure, runs=[*runs, [plain(condition), {str(run_id): replicate}]])


def with_meta(figure: Json, **facts: Any) -> Json:
    """Facts for whoever saves or frames the figure. Plotly does not draw them."""
    layout = figure["layout"]
    return figure | {"layout": layout | {"meta": layout.get("meta", {}) | facts}}


def error_bar(value: float, low: float, high: float, colour: str) -> Json:
    up, down = numbers([high - value, value - low])
    bar = {"array": [up], "arrayminus": [down], "color": colour, "thickness": 1.5, "width": 4}
    return {"error_y": bar}


def figure(traces: list[Json], x: Json, y: Json, notes: Sequence[str] = (), **layout: Any) -> Json:
    """Frame the traces. `notes` stand above the plot on a screen, and are the caption in print."""
    lines = [line for note in notes for line in textwrap.wrap(note, 58, break_on_hyphens=False)]
    axis = {"automargin": True, "zeroline": False, "gridcolor": translucent(NEUTRAL, 0.2)}
    frame = {
        "title": {
            "text": "<br>".join(map(plain, lines)),
            "font": {"size": 11},
            **{"x": 0, "xanchor": "left", "y": 1, "yanchor": "top"},
            # Plotly hangs one line from its top, but several from the first one's baseline.
            "pad": {"t": 16 if len(lines) > 1 else 8, "l": 4},
        },
        "xaxis": axis | x,
        "yaxis": axis | y,
        "margin": {"l": 56, "r": 16, "t": 16 + 15 * len(lines), "b": 44},
        "legend": {"orientation": "h", "tracegroupgap": 0, "x": 0, **AT_THE_BOTTOM},
        "paper_bgcolor": CLEAR,
        "plot_bgcolor": CLEAR,
        "hovermode": "closest",
        "hoverlabel": {"namelength": 40},
    }
    return {"data": traces, "layout": frame | layout}


def titled(text: str, **axis: Any) -> Json:
    return {"title": {"text": plain(text), "standoff": 8}, **axis}


def title_of(part: Json) -> str:
    """Of an axis, a colour bar or a whole layout, on one line."""
    return whole(part.get("title", {}).get("text", "")).replace("\n", " ")


def empty(x_title: str, y_title: str, message: str) -> Json:
    bare = {"showticklabels": False, "showgrid": False, "showline": True, "fixedrange": True}
    middle = {"x": 0.5, "y": 0.5, "xref": "paper", "yref": "paper", "showarrow": False}
    return figure(
        [],
        titled(x_title, linecolor=NEUTRAL, **bare),
        titled(y_title, linecolor=NEUTRAL, **bare),
        annotations=[{"text": "<br>".join(map(plain, textwrap.wrap(message, 36))), **middle}],
    )

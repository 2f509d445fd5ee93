"""Plotly's colours and strokes in matplotlib's terms, and what tells series apart in grey."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize, to_rgba

from ....core.records import Json
from ...runs import Floats

PER_PIXEL = 0.5  # a screen's chart is about twice as wide as a column
LONGEST = 30  # of a stroke's width, a symbol or a shift
INK, GRID = "#1a1a1a", "#e4e4e4"
Colour = tuple[float, float, float, float]

DASHES: dict[str, Any] = {
    "solid": "-",
    "dash": (0, (4, 1.6)),
    "dashdot": (0, (5, 1.3, 1, 1.3)),
    "longdash": (0, (9, 2)),
    "longdashdot": (0, (7, 1.2, 1, 1.2, 1, 1.2)),
    "dot": (0, (1, 1.4)),
}
SYMBOLS = {
    **{"circle": "o", "square": "s", "triangle-up": "^", "diamond": "D", "triangle-down": "v"},
    **{"cross": "P", "x": "X", "triangle-left": "<", "triangle-right": ">", "pentagon": "p"},
    "star": "*",
}
PATTERNS = [dash for dash in DASHES if dash != "dot"]  # dots are for unfinished runs
MOST_UNMARKED = 3  # more lines than these get symbols too


class Pen(NamedTuple):
    """What a series is known by without its colour."""

    dash: str = "solid"
    symbol: str = "circle"
    marks_line: bool = False
    place: int = 0


def series_key(trace: Json) -> str:
    return str(trace.get("legendgroup") or trace.get("name", ""))


def pens(keyed: Sequence[Json]) -> dict[str, Pen]:
    """For the traces that the legend names. No two of a hundred get the same."""
    symbols = [*SYMBOLS, *(f"{symbol}-open" for symbol in SYMBOLS)]
    # A line with dashes of its own has been told from the others already.
    alike = [t for t in keyed if "lines" in t.get("mode", "") and "dash" not in t.get("line", {})]
    return {
        series_key(trace): Pen(
            PATTERNS[place % len(PATTERNS)],
            symbols[place % len(symbols)],
            len(alike) > MOST_UNMARKED,
            place,
        )
        for place, trace in enumerate(keyed)
    }


def colour(css: str, opacity: float = 1.0) -> Colour:
    if css.startswith("rgb"):
        red, green, blue, alpha = [*map(float, re.findall(r"[\d.]+", css)), 1.0][:4]
        return red / 255, green / 255, blue / 255, alpha * opacity
    red, green, blue, alpha = to_rgba(css)
    return red, green, blue, alpha * opacity


def points(pixels: float) -> float:
    return float(np.clip(PER_PIXEL * pixels, -LONGEST, LONGEST))


def stroke(line: Json, default: str = INK, opacity: float = 1.0) -> dict[str, Any]:
    return {
        "color": colour(line.get("color", default), opacity),
        "linewidth": points(line.get("width", 2)),
        "linestyle": DASHES.get(line.get("dash", "solid"), DASHES["dash"]),
    }


def shading(owner: Json, values: Floats) -> ScalarMappable:
    """`owner` is a marker or a heat map, and `values` are what it colours."""
    low, high = owner.get("zmin", np.nanmin(values)), owner.get("zmax", np.nanmax(values))
    if low == high:
        low, high = low - 0.5, high + 0.5
    stops = [(at, colour(css)) for at, css in owner["colorscale"]]
    return ScalarMappable(Normalize(low, high), LinearSegmentedColormap.from_list("", stops, 128))


def readable_on(ground: Sequence[float]) -> str:
    red, green, blue, alpha = ground
    return INK if 1 - alpha * (1 - 0.299 * red - 0.587 * green - 0.114 * blue) > 0.5 else "white"

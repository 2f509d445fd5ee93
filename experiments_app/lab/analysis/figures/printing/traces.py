"""Each kind of trace, on matplotlib's axes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.markers import MarkerStyle
from matplotlib.text import Text

from ....core.records import Json
from ...runs import Floats
from .. import style
from . import ink, lettering
from .ink import Pen

SYMBOLS_ON_A_LINE = 6
STAGGER = 0.382  # of their spacing, so that lines which run together do not hide each other's
SAME_WEIGHT = {"*": 1.5, "s": 0.9, "D": 0.85}  # sizes at which these look as large as a circle
BOX = {"whislo": "lowerfence", "q1": "q1", "med": "median", "q3": "q3", "whishi": "upperfence"}
HATCHES = ("", "/////", ".....", "xxxx", "\\" * 5, "-----", "|||||", "++++")  # of boxes in a legend
MOST_WRITTEN_CELLS = 1_000


@dataclass
class Painter:
    """Paints a plot's traces in their order, and keeps what its layout needs to know of them."""

    axes: Axes
    pens: Mapping[str, Pen]
    colour_bar: tuple[Json, ScalarMappable] | None = None
    cells: tuple[int, int] = (0, 0)  # a heat map's rows and columns
    cell_texts: list[Text] = field(default_factory=list)

    def paint(self, traces: Sequence[Json]) -> list[list[Artist]]:
        """Returns, for each trace, what would stand for it in a legend."""
        samples = []
        for place, trace in enumerate(traces):
            before = set(self.axes.get_children())
            own = _own_colour(trace, style.colour(place))
            match trace.get("type", "scatter"):
                case "scatter":
                    samples.append(self._scatter(trace, own, traces[place - 1]))
                case "box":
                    samples.append(self._box(trace, own))
                case "heatmap":
                    samples.append(self._heat_map(trace))
                case other:
                    raise ValueError(f"it has a trace of the type “{other!s:.20}”")
            self._error_bars(trace, own)
            for artist in set(self.axes.get_children()) - before:
                artist.set_zorder(1 + place / len(traces))
        return samples

    def _scatter(self, trace: Json, own: str, previous: Json) -> list[Artist]:
        x, y = self._points(trace)
        mode, opacity = trace.get("mode", "lines+markers"), trace.get("opacity", 1)
        pen = self.pens.get(ink.series_key(trace), Pen())
        sample: list[Artist] = []
        if trace.get("fill") == "tonexty":
            under_x, under_y = self._points(previous)
            outline = np.r_[x, under_x[::-1]], np.r_[y, under_y[::-1]]
            self.axes.fill(*outline, facecolor=ink.colour(trace["fillcolor"]), linewidth=0)
        line = {"dash": pen.dash} | trace.get("line", {})
        if "lines" in mode and line.get("width", 2):
            sample += self.axes.plot(x, y, **ink.stroke(line, own, opacity))
        if "markers" in mode:
            sample.append(self._markers(x, y, trace.get("marker", {}), own, pen, opacity))
        elif sample and len(x) and pen.marks_line and trace.get("showlegend", True):
            steps = np.arange(SYMBOLS_ON_A_LINE) + (0.3 + STAGGER * pen.place) % 1
            some = np.unique((steps * len(x) / SYMBOLS_ON_A_LINE).astype(int))
            sample.append(self._markers(x[some], y[some], {"size": 8.5}, own, pen, opacity))
        if "text" in mode:
            for across, up, words in zip(x, y, trace["text"], strict=True):
                self._write(across, up, words)
        return sample

    def _points(self, trace: Json) -> tuple[Floats, Floats]:
        """A logarithmic axis has no place for generation 0."""
        x, y = (np.array(trace[letter], dtype=float) for letter in "xy")
        for values, scale in ((x, self.axes.get_xscale()), (y, self.axes.get_yscale())):
            values[(values <= 0) & (scale == "log")] = np.nan
        kept = np.isfinite(x + y) if trace.get("connectgaps") else slice(None)
        return x[kept], y[kept]

    def _write(self, x: float, y: float, words: str, colour: str = ink.INK) -> Text:
        return self.axes.text(x, y, lettering.text(words), ha="center", va="center", color=colour)

    def _markers(
        self, x: Floats, y: Floats, marker: Json, own: str, pen: Pen, opacity: float
    ) -> Artist:
        symbol, outline = marker.get("symbol", pen.symbol), marker.get("line", {})
        colours = self._colours(marker, own) * (1, 1, 1, opacity * marker.get("opacity", 1))
        is_open = symbol.endswith("-open")
        shape = ink.SYMBOLS.get(symbol.removesuffix("-open"), "o")
        return self.axes.scatter(
            x,
            y,
            (ink.points(marker.get("size", 6)) * SAME_WEIGHT.get(shape, 1)) ** 2,
            marker=MarkerStyle(shape),
            facecolors="none" if is_open else colours,
            edgecolors=colours if is_open else [ink.colour(outline.get("color", ink.INK))],
            linewidths=ink.points(outline.get("width", 1.4 * is_open)),
        )

    def _colours(self, marker: Json, own: str) -> Any:
        """A marker has one colour, or for each point a colour or a number on its scale."""
        given = marker.get("color", own)
        given = [given] if isinstance(given, str) else given
        values = np.array([None if isinstance(each, str) else each for each in given], dtype=float)
        colours = self._shades(marker, values)
        for place, each in enumerate(given):
            if isinstance(each, str):
                colours[place] = ink.colour(each)
        return colours

    def _shades(self, owner: Json, values: Floats) -> Any:
        """Clear where there is no value."""
        if not np.isfinite(values).any():
            return np.zeros((*values.shape, 4))
        scale = ink.shading(owner, values)
        if "colorbar" in owner:
            self.colour_bar = owner["colorbar"], scale
        return scale.to_rgba(np.ma.masked_invalid(values))

    def _box(self, trace: Json, own: str) -> list[Artist]:
        is_lying = trace.get("orientation") == "h"
        places = trace["y" if is_lying else "x"]
        line = ink.stroke(trace.get("line", {}), own)
        fill = ink.colour(trace.get("fillcolor", style.CLEAR))
        parts = self.axes.bxp(
            [{name: trace[key][box] for name, key in BOX.items()} for box in range(len(places))],
            places,
            widths=trace.get("width", 0.5),
            orientation="horizontal" if is_lying else "vertical",
            patch_artist=True,
            showfliers=False,
            manage_ticks=False,
            boxprops={
                "facecolor": fill,
                "edgecolor": line["color"],
                "linewidth": line["linewidth"],
            },
            medianprops=line | {"color": ink.INK, "linewidth": 1.1},
            whiskerprops=line,
            capprops=line,
        )
        pen = self.pens.get(ink.series_key(trace), Pen())
        for box in parts["boxes"]:
            box.set_hatch(HATCHES[pen.place % len(HATCHES)])
        return parts["boxes"][:1]

    def _heat_map(self, trace: Json) -> list[Artist]:
        """Its cells are counted from 0, and its axes name them."""
        shades = self._shades(trace, np.array(trace["z"], dtype=float))
        rows, columns, _ = shades.shape
        self.cells = rows, columns
        x, y = np.arange(columns + 1) - 0.5, np.arange(rows + 1) - 0.5
        self.axes.pcolormesh(x, y, shades, edgecolors="white", linewidth=0.5)
        if "texttemplate" in trace and rows * columns <= MOST_WRITTEN_CELLS:
            for row, column in np.ndindex(rows, columns):
                if words := trace["text"][row][column]:
                    text = self._write(column, row, words, ink.readable_on(shades[row, column]))
                    text.set_clip_on(True)
                    self.cell_texts.append(text)
        return []

    def _error_bars(self, trace: Json, own: str) -> None:
        for letter in "xy":
            if bar := trace.get(f"error_{letter}"):
                reach = np.array([bar.get("arrayminus", bar["array"]), bar["array"]], dtype=float)
                thickness = ink.points(bar.get("thickness", 2))
                self.axes.errorbar(
                    np.array(trace["x"], dtype=float),
                    np.array(trace["y"], dtype=float),
                    xerr=reach if letter == "x" else None,
                    yerr=reach if letter == "y" else None,
                    fmt="none",
                    ecolor=ink.colour(bar.get("color", own)),
                    elinewidth=thickness,
                    capthick=thickness,
                    capsize=ink.points(bar.get("width", 4)),
                )


def _own_colour(trace: Json, default: str) -> str:
    given = (trace.get(part, {}).get("color") for part in ("line", "marker"))
    return next((colour for colour in given if isinstance(colour, str)), default)

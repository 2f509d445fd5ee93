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
from .ink import PER_PIXEL, Pen

SYMBOLS_ON_A_LINE = 6
MOST_WRITTEN_CELLS = 1_000
HATCHES = ("", "////", "....", "xxxx", "\\\\\\\\", "----")


@dataclass
class Painter:
    """Paints a plot's traces in their order, and keeps what its legend and colour bar need."""

    axes: Axes
    pens: Mapping[str, Pen]
    shared_shading: tuple[Json, ScalarMappable] | None  # the layout's `coloraxis`
    shading: tuple[Json, ScalarMappable] | None = None
    cell_texts: list[Text] = field(default_factory=list)
    cells: tuple[int, int] = (0, 0)  # a heatmap's rows and columns

    def paint(self, traces: Sequence[Json]) -> list[list[Artist]]:
        """Returns, for each trace, what would stand for it in a legend."""
        bars = [trace for trace in traces if trace.get("type") == "bar"]
        samples = []
        for place, trace in enumerate(traces):
            before = set(self.axes.get_children())
            own = _own_colour(trace, style.colour(place))
            match trace.get("type", "scatter"):
                case "scatter" | "scattergl":
                    sample = self._scatter(trace, own, traces[place - 1])
                case "box":
                    sample = self._box(trace, own)
                case "bar":
                    sample = self._bar(trace, own, bars.index(trace), len(bars))
                case "heatmap":
                    sample = self._heatmap(trace)
                case other:
                    raise ValueError(f"it has a trace of the type “{other!s:.20}”")
            samples.append(sample)
            self._error_bars(trace, own)
            for artist in set(self.axes.get_children()) - before:
                artist.set_zorder(1 + place / len(traces))
        return samples

    def _scatter(self, trace: Json, own: str, previous: Json) -> list[Artist]:
        x, y = self._points(trace)
        mode, opacity = trace.get("mode", "lines+markers"), trace.get("opacity", 1)
        pen = self.pens.get(ink.series_key(trace), Pen())
        sample: list[Artist] = []
        if fill := trace.get("fill"):
            under_x, under_y = self._points(previous) if fill == "tonexty" else ([], [])
            outline = np.r_[x, under_x[::-1]], np.r_[y, under_y[::-1]]
            shade = ink.colour(trace["fillcolor"]) if "fillcolor" in trace else ink.colour(own, 0.5)
            self.axes.fill(*outline, facecolor=shade, linewidth=0)
        line = {"dash": pen.dash} | trace.get("line", {})
        if "lines" in mode and line.get("width", 2):
            steps = {"hv": "steps-post", "vh": "steps-pre"}.get(line.get("shape"), "default")
            sample += self.axes.plot(x, y, drawstyle=steps, **ink.stroke(line, own, opacity))
        if "markers" in mode:
            sample.append(self._markers(x, y, trace.get("marker", {}), own, pen, opacity))
        elif sample and pen.marks_line and trace.get("showlegend", True):
            # Staggered, so that lines which run together do not hide each other's.
            along = (
                np.arange(SYMBOLS_ON_A_LINE) + (0.3 + 0.382 * pen.place) % 1
            ) / SYMBOLS_ON_A_LINE
            some = np.unique((along * len(x)).astype(int)) if len(x) else []
            sample.append(self._markers(x[some], y[some], {"size": 8.5}, own, pen, opacity))
        if "text" in mode:
            for *point, words in zip(x, y, trace["text"], strict=True):
                self.axes.text(*point, lettering.text(words), ha="center", va="center")
        return sample

    def _points(self, trace: Json) -> tuple[Floats, Floats]:
        """A logarithmic axis has no place for generation 0."""
        x, y = (np.array(trace[letter], dtype=float) for letter in "xy")
        for values, scale in ((x, self.axes.get_xscale()), (y, self.axes.get_yscale())):
            values[(values <= 0) & (scale == "log")] = np.nan
        kept = np.isfinite(x + y) if trace.get("connectgaps") else slice(None)
        return x[kept], y[kept]

    def _markers(
        self, x: Floats, y: Floats, marker: Json, own: str, pen: Pen, opacity: float
    ) -> Artist:
        symbol, opacity = marker.get("symbol", pen.symbol), opacity * marker.get("opacity", 1)
        colours = self._colours(marker, own, opacity)
        outline = marker.get("line", {})
        is_open = symbol.endswith("-open")
        shape = ink.SYMBOLS.get(symbol.removesuffix("-open"), "o")
        # Matplotlib's star is the smaller, and its squares and diamonds are the larger.
        size = (
            PER_PIXEL
            * np.clip(marker.get("size", 6), 0, 60)
            * {"*": 1.5, "s": 0.9, "D": 0.85}.get(shape, 1)
        )
        return self.axes.scatter(
            *(x, y, size**2),
            marker=MarkerStyle(shape),
            facecolors="none" if is_open else colours,
            edgecolors=colours if is_open else [ink.colour(outline.get("color", ink.INK))],
            linewidths=min(PER_PIXEL * outline.get("width", 1.4 * is_open), 10),
        )

    def _colours(self, marker: Json, own: str, opacity: float) -> list[Any]:
        given = marker.get("color", own)
        if isinstance(given, str):
            return [ink.colour(given, opacity)]
        values = np.array([None if isinstance(each, str) else each for each in given], dtype=float)
        shades = self._shades(marker, values, opacity) if np.isfinite(values).any() else None
        return [
            ink.colour(each, opacity) if isinstance(each, str) or shades is None else shades[place]
            for place, each in enumerate(
                each if each is not None else style.CLEAR for each in given
            )
        ]

    def _shades(self, owner: Json, values: Floats, opacity: float = 1) -> Any:
        shared = self.shared_shading if "coloraxis" in owner else None
        owner, scale = shared or (owner, ink.shading(owner, values))
        if owner.get("showscale", shared or "colorbar" in owner or "z" in owner):
            self.shading = owner.get("colorbar", {}), scale
        shades = scale.to_rgba(np.ma.masked_invalid(values))
        return shades * (1, 1, 1, opacity)

    def _box(self, trace: Json, own: str) -> list[Artist]:
        is_lying = trace.get("orientation") == "h"
        keys = {
            "whislo": "lowerfence",
            "q1": "q1",
            "med": "median",
            "q3": "q3",
            "whishi": "upperfence",
        }
        places = trace["y" if is_lying else "x"]
        line = ink.stroke(trace.get("line", {}), own)
        parts = self.axes.bxp(
            [{name: trace[key][box] for name, key in keys.items()} for box in range(len(places))],
            places,
            widths=trace.get("width", 0.5),
            orientation="horizontal" if is_lying else "vertical",
            patch_artist=True,
            showfliers=False,
            manage_ticks=False,
            boxprops={
                "facecolor": ink.colour(trace.get("fillcolor", style.CLEAR)),
                "edgecolor": line["color"],
                "linewidth": line["linewidth"],
            },
            medianprops=line | {"color": ink.INK, "linewidth": 1.1, "solid_capstyle": "butt"},
            whiskerprops=line,
            capprops=line,
        )
        return parts["boxes"][:1]

    def _bar(self, trace: Json, own: str, place: int, among: int) -> list[Artist]:
        x, y = self._points(trace)
        is_lying = trace.get("orientation") == "h"
        thickness = trace.get("width", 0.8 / among)
        aside = 0 if "width" in trace else (place - (among - 1) / 2) * thickness
        draw, where, size = (self.axes.barh, y, x) if is_lying else (self.axes.bar, x, y)
        pen = self.pens.get(ink.series_key(trace), Pen())
        colours = self._colours(trace.get("marker", {}), own, trace.get("opacity", 1))
        hatch = HATCHES[pen.place % len(HATCHES)]
        return list(draw(where + aside, size, thickness, color=colours, hatch=hatch))[:1]

    def _heatmap(self, trace: Json) -> list[Artist]:
        values = np.array(trace["z"], dtype=float)
        self.cells = rows, columns = values.shape
        x, y = _edges(trace.get("x"), columns), _edges(trace.get("y"), rows)
        shades = self._shades(trace, values)
        # An outline in a cell's own colour closes the seams that viewers show between cells.
        has_gaps = trace.get("xgap") or trace.get("ygap")
        edges = {
            "edgecolors": "white" if has_gaps else "face",
            "linewidth": 0.5 if has_gaps else 0.1,
        }
        self.axes.pcolormesh(x, y, shades, **edges)
        if "texttemplate" in trace and values.size <= MOST_WRITTEN_CELLS:
            for (row, column), value in np.ndenumerate(values):
                words = trace["text"][row][column] if "text" in trace else f"{value:.3g}"
                if words and words != "nan":
                    middle = x[column : column + 2].mean(), y[row : row + 2].mean()
                    colour = ink.readable_on(shades[row, column])
                    look = {"ha": "center", "va": "center", "color": colour, "clip_on": True}
                    self.cell_texts.append(self.axes.text(*middle, lettering.text(words), **look))
        return []

    def _error_bars(self, trace: Json, own: str) -> None:
        for letter in "xy":
            if bar := trace.get(f"error_{letter}"):
                reach = np.array([bar.get("arrayminus", bar["array"]), bar["array"]], dtype=float)
                thickness = min(PER_PIXEL * bar.get("thickness", 2), 10)
                self.axes.errorbar(
                    *(np.array(trace[each], dtype=float) for each in "xy"),
                    **{f"{letter}err": np.abs(reach)},
                    fmt="none",
                    ecolor=ink.colour(bar.get("color", own)),
                    elinewidth=thickness,
                    capthick=thickness,
                    capsize=min(PER_PIXEL * bar.get("width", 4), 10),
                )


def _own_colour(trace: Json, default: str) -> str:
    given = (trace.get(part, {}).get("color") for part in ("line", "marker"))
    return next((colour for colour in given if isinstance(colour, str)), default)


def _edges(given: Sequence[float] | None, cells: int) -> Floats:
    """Plotly takes the cells' middles, or their edges."""
    places = np.arange(cells, dtype=float) if given is None else np.array(given, dtype=float)
    if len(places) > cells:
        return places
    step = np.diff(places) if cells > 1 else np.ones(1)
    return np.r_[places[0] - step[0] / 2, (places[1:] + places[:-1]) / 2, places[-1] + step[-1] / 2]

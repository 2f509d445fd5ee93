"""One plot on paper: its axes, their labels and its colour bar, fitted to a width."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import Formatter, LogLocator, MaxNLocator, NullFormatter
from matplotlib.transforms import Bbox

from ....core.records import Json
from ...runs import Floats
from . import ink, lettering, marks
from .lettering import LARGE, LEADING, SMALL
from .plot import Plot
from .traces import Painter

AXIS_ROOM = 36  # about what a y axis takes, before it has been measured
NAMES_SHARE = 0.42  # of a panel's width, for names down its side
MOST_UPRIGHT_LINES = 4
SMALLEST_TYPE = 5.0
TALLEST = 190
BAR = 6  # a colour bar's thickness, and its distance


class _EvenDecimals(Formatter):
    """As many as it takes to tell the ticks apart, with no offset or power in a corner."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:z,.10g}".replace("-", "−")

    def format_ticks(self, values: Sequence[float]) -> list[str]:
        steps = np.diff(values)
        if (
            not len(steps)
            or not np.allclose(steps, steps[0], atol=0)
            or not 1e-7 < abs(steps[0]) < 1e10
        ):
            return [self(value) for value in values]
        places = next(p for p in count() if np.isclose(round(steps[0], p), steps[0], atol=0))
        return [f"{value:z,.{places}f}".replace("-", "−") for value in values]


class Panel:
    def __init__(
        self,
        axes: Axes,
        plot: Plot,
        width: float,  # with its labels
        pens: Mapping[str, ink.Pen],
    ) -> None:
        if plot.can_turn and not _stand_upright(plot.x, width - AXIS_ROOM):
            plot = plot.turned()
        if _are_crowded_numbers(plot.x, width - AXIS_ROOM):
            plot = replace(plot, x={key: plot.x[key] for key in plot.x if key != "tickvals"})
        self.axes, self.plot = axes, plot
        self._sheet_width = axes.figure.bbox.width  # it is still at one dot to a point
        axes.set_xscale("log" if plot.x.get("type") == "log" else "linear")
        axes.set_yscale("log" if plot.y.get("type") == "log" else "linear")
        self._painter = Painter(axes, pens)
        self.samples = self._painter.paint(plot.traces)
        marks.mark(axes, plot)
        self._pictures = [marks.Picture(axes, image) for image in plot.images]
        axes.margins(x=0.09 if plot.is_turned and plot.annotations else 0.04, y=0.05)
        self._side_names = [
            lettering.wrapped(_on_one_line(name), NAMES_SHARE * width) for name in _names(plot.y)
        ]
        self._rule(axes.xaxis, plot.x)
        self._rule(axes.yaxis, plot.y)
        axes.set_xlim(_limits(plot.x, axes.get_xlim()))
        axes.set_ylim(_limits(plot.y, axes.get_ylim()))
        self._bar: Axes | None = None
        self._add_colour_bar()

    def _add_colour_bar(self) -> None:
        if not self._painter.colour_bar:
            return
        _, scale = self._painter.colour_bar
        axes = self.axes
        self._bar = axes.inset_axes((1, 0, 0.1, 1))
        bar = axes.figure.colorbar(scale, cax=self._bar)
        self._bar.set_axes_locator(self._beside)
        assert bar.solids
        bar.solids.set(rasterized=False, edgecolor="face", linewidth=0.1)
        bar.outline.set_linewidth(0.4)
        bar.formatter, bar.locator = _EvenDecimals(), MaxNLocator(5, steps=[1, 2, 5, 10])

    def _beside(self, *_: object) -> Bbox:
        """The colour bar's place on the sheet."""
        plot, thickness = self.axes.get_position(), BAR / self._sheet_width
        return Bbox.from_bounds(plot.x1 + thickness, plot.y0, thickness, plot.height)

    def height(self, width: float) -> float:
        """Of the plot alone, when it is `width` wide."""
        if "scaleanchor" in self.plot.y:
            return float(width * np.ptp(self.axes.get_ylim()) / np.ptp(self.axes.get_xlim()))
        rows, columns = self._painter.cells
        usual = min(max(0.68 * width, 80), TALLEST)
        if rows:
            usual = min(0.8 * width * rows / columns, 1.25 * TALLEST)
        elif self._side_names:
            usual = min(24 * len(self._side_names), 110)
        return max(usual, self._height_of_names(), 50)

    def _height_of_names(self) -> float:
        if not self._side_names:
            return 0
        names = np.array([lettering.height(name) for name in self._side_names])
        cells = (lettering.height(text.get_text()) for text in self._painter.cell_texts)
        neighbours = (names + np.r_[names[1:], 0]).max() / 2
        return float(len(names) * (max([neighbours, *cells]) + (0 if len(names) > 40 else 5)))

    def fit(self, width: float) -> None:
        """Wrap every label to a plot that is `width` wide."""
        axes, plot, height = self.axes, self.plot, self.height(width)
        axes.set_title(
            lettering.wrapped(lettering.text(plot.title), width, LARGE), loc="left", pad=4
        )
        axes.set_xlabel(lettering.wrapped(lettering.title(plot.x), width, LARGE))
        axes.set_ylabel(lettering.wrapped(lettering.title(plot.y), max(height, 70), LARGE))
        for axis, given, length in (
            (axes.xaxis, plot.x, width / 42),
            (axes.yaxis, plot.y, height / 22),
        ):
            if isinstance(locator := axis.get_major_locator(), MaxNLocator):
                locator.set_params(
                    nbins=int(np.clip(length + 1, 3, 9)), integer=given.get("dtick") == 1
                )
        if self._side_names:
            axes.set_yticklabels(self._side_names)
        if names := _names(plot.x):
            slot = _slot(plot.x, width)
            is_upright = _stand_upright(plot.x, width)
            lines = max(slot // (SMALL * LEADING), 1)
            room = (
                slot - 3 if is_upright else max(50, 1.25 * max(map(lettering.width, names)) / lines)
            )
            shown = (name if is_upright else _on_one_line(name) for name in names)
            axes.set_xticklabels(
                [lettering.wrapped(name, room) for name in shown],
                rotation=0 if is_upright else 90,
                size=SMALL if is_upright else np.clip(slot, SMALLEST_TYPE, SMALL),
                multialignment="center" if is_upright else "right",
            )
        if self._bar and self._painter.colour_bar:
            self._bar.set_ylabel(
                lettering.wrapped(
                    lettering.title(self._painter.colour_bar[0]), max(height, 70), LARGE
                )
            )
        self._fit_cells(width, height)
        for picture in self._pictures:
            picture.fit(width / np.ptp(axes.get_xlim()))

    def overhang(self) -> Floats:
        """How far its labels reach to the left, below, to the right and above."""
        texts = set(self.axes.texts) - set(self._painter.cell_texts)
        whole = self.axes.get_tightbbox(bbox_extra_artists=[*texts, *self.axes.child_axes])
        assert whole
        return np.maximum(np.subtract(whole.extents, self.axes.bbox.extents) * (-1, -1, 1, 1), 0)

    def _fit_cells(self, width: float, height: float) -> None:
        """Numbers that could not be read are left to the colours."""
        if not (texts := self._painter.cell_texts):
            return
        rows, columns = self._painter.cells
        wide = max(lettering.width(text.get_text()) for text in texts) + 2
        tall = max(lettering.height(text.get_text()) for text in texts)
        size = SMALL * min(width / columns / wide, height / rows / tall, 1)
        for text in texts:
            text.set(size=max(size, SMALLEST_TYPE), visible=size >= SMALLEST_TYPE)

    def _rule(self, axis: Axis, given: Json) -> None:
        spine = self.axes.spines["bottom" if axis is self.axes.xaxis else "left"]
        is_visible = given.get("visible", True)
        axis.set_visible(is_visible)
        spine.set_visible(is_visible and given.get("showline", True))
        axis.grid(given.get("showgrid", True) and not self._painter.cells[0])
        axis.set_minor_formatter(NullFormatter())
        if not given.get("showticklabels", True):
            axis.set_ticks([])
            return
        axis.set_major_formatter(_EvenDecimals())
        if "tickvals" in given:
            axis.set_ticks(given["tickvals"])
            axis.set_ticks([], minor=True)
        elif given.get("type") == "log":
            decades = np.ptp(np.log10(np.abs(axis.get_view_interval())))
            axis.set_major_locator(
                LogLocator(subs=(1,) if decades > 1.5 else (1, 2, 5), numticks=8)
            )
        else:
            axis.set_major_locator(MaxNLocator(steps=[1, 2, 5, 10]))


def _limits(axis: Json, found: tuple[float, float]) -> tuple[float, float]:
    low, high = found
    if ends := axis.get("range"):
        given = [10**end if end is not None and axis.get("type") == "log" else end for end in ends]
        return (low if given[0] is None else given[0], high if given[1] is None else given[1])
    if axis.get("rangemode") == "tozero":
        low, high = min(low, 0), max(high, 0)
    return (high, low) if axis.get("autorange") == "reversed" else (low, high)


def _names(axis: Json) -> list[str]:
    is_named = axis.get("showticklabels", True) and "tickvals" in axis
    return [lettering.text(label) for label in axis.get("ticktext", ()) if is_named]


def _on_one_line(name: str) -> str:
    first, *others = name.split("\n")
    return " ".join([first, *(f"({line})" for line in others)])


def _slot(axis: Json, width: float) -> float:
    """The room between the nearest two of its labels."""
    places = np.array(axis["tickvals"], dtype=float)
    places = np.log10(places) if axis.get("type") == "log" else places
    step = np.diff(np.sort(places)).min() if len(places) > 1 else 1
    return float(
        width * step / (np.ptp(axis["range"]) if "range" in axis else np.ptp(places) + step)
    )


def _are_crowded_numbers(axis: Json, width: float) -> bool:
    """The levels of a sweep make good ticks, until they touch."""
    if "ticktext" in axis or len(ticks := axis.get("tickvals", ())) < 2:
        return False
    return max(map(lettering.width, _EvenDecimals().format_ticks(ticks))) > _slot(axis, width) - 2


def _stand_upright(axis: Json, width: float) -> bool:
    """Whether its names fit side by side, with no word broken."""
    if not (names := _names(axis)):
        return True
    room = _slot(axis, width) - 3
    return all(
        max(map(lettering.width, name.split()), default=0) <= room
        and lettering.wrapped(name, room).count("\n") < MOST_UPRIGHT_LINES
        for name in names
    )

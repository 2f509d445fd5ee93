"""A crossed design in few lines: colour by one factor, a panel by another, the rest pooled."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ...core.errors import InputError
from ...core.records import Json, Metric
from ...core.results import ConditionResult, Results
from ...core.words import listed
from ...files.sources import Source, as_results
from ..anova import mean_of_cells
from ..basis import Basis, unlike
from ..crossing import NOT_CROSSED, Factor, by_cell, factors_of
from ..runs import final_values, find_metric
from ..statistics import groups
from . import style
from .boxes import draw_finals
from .over_time import View, draw_curves
from .style import Series, numbers

MOST_LINES = len(style.PALETTE)
MOST_PANELS = 6
MOST_NAMED_IN_FULL = 4  # in a legend; more have their factor's name once, above them
MOST_TICKS = 12
LOGARITHMIC_FROM = 50  # the largest level of a sweep, over the smallest
# Viridis, less the ends that vanish on white or on near-black.
RISING = ("#6b4fa8", "#3b6ea5", "#21918c", "#4dbb63", "#d0b512")


def interaction(results: Source, metric: Metric | str, along: str = "", colour: str = "") -> Json:
    """Mean final values along one factor, with a line for each level of another."""
    results = as_results(results)
    metric, factors = find_metric(results, metric), factors_of(results)
    if not factors:
        raise InputError(NOT_CROSSED)
    if difference := unlike(group.basis for group in groups(results, metric) if group.n):
        raise InputError(f"{metric.label} cannot be averaged across {difference}")
    known = {factor.key: factor for factor in factors}
    if unknown := next((key for key in (along, colour) if key and key not in known), ""):
        raise InputError(f"“{unknown}” is not a factor; the factors are {', '.join(known)}")
    grouping = Grouping.of(results, factors, known.get(colour), known.get(along))
    return grouping.interaction(metric)


@dataclass(frozen=True)
class Grouping:
    """Of conditions whose values are all on one basis."""

    results: Results
    factors: Sequence[Factor]
    colour: Factor
    panel: Factor | None = None  # in the interaction plot, it runs along the x axis

    @classmethod
    def of(
        cls,
        results: Results,
        factors: Sequence[Factor],
        colour: Factor | None,
        panel: Factor | None,
    ) -> Self:
        """What is not chosen comes from the first `factors`, with the fewer levels as colours."""
        chosen = [factor for factor in (colour, panel) if factor]
        free = [factor for factor in factors if factor not in chosen]
        if not chosen:
            free = sorted(free[1::-1], key=lambda factor: (len(factor), bool(factor.numbers)))
        colour = colour or (free.pop(0) if free else chosen[0])
        panel = panel if panel and panel != colour else next(iter(free), None)
        return cls(results, factors, colour, panel)

    @property
    def has_scale(self) -> bool:
        """Whether its colours rise through a scale, as those of a longer sweep do."""
        return len(self.colour.numbers) > 3

    @cached_property
    def colours(self) -> list[str]:
        """Of each level."""
        if not self.has_scale:
            return [style.colour(level) for level in range(len(self.colour))]
        stops = np.array([list(bytes.fromhex(each[1:])) for each in RISING])
        places = np.linspace(0, len(stops) - 1, len(self.colour))
        channels = [np.interp(places, range(len(stops)), channel) for channel in stops.T]
        return [f"#{bytes(each).hex()}" for each in np.transpose(channels).astype(np.uint8)]

    def curves(self, metric: Metric, view: View) -> list[Json]:
        """One for each panel, all on one scale. A panel's name is in `layout.meta`."""
        panels = _some(self.panel, MOST_PANELS) if self.panel else [0]
        lines, logarithmic = _some(self.colour), self.results.study.logarithmic_generations
        notes = [*self._pooling, *_thinning(self.colour, lines), *_thinning(self.panel, panels)]
        figures = []
        for panel in panels:
            series = [self._series(metric, level, panel) for level in lines]
            figures.append(figure := draw_curves(series, metric, view, logarithmic, notes))
            self._shorten_legend(figure, lines)
            figure["layout"]["meta"] = {"panel": self.panel.phrase(panel) if self.panel else ""}
        heights = [
            y for each in figures for trace in each["data"] for y in trace["y"] if y is not None
        ]
        if len(figures) > 1 and heights:
            room = 0.05 * (max(heights) - min(heights) or 1)
            for figure in figures:
                figure["layout"]["yaxis"]["range"] = [min(heights) - room, max(heights) + room]
        return [style.with_runs(figure, self.results) for figure in figures]

    def finals(self, metric: Metric) -> Json:
        """A box for each colour, and a cluster of them for each panel."""
        panels = range(len(self.panel) if self.panel else 1)
        cells = [(level, panel) for panel in panels for level in range(len(self.colour))]
        series = [self._series(metric, *cell, in_full=True) for cell in cells]
        figure = draw_finals(series, metric, note=" ".join(self._pooling), tested=False)
        if figure["data"] and self.panel:
            drawn = zip(cells, series, strict=True)
            shown = [(cell, each) for cell, each in drawn if final_values(each.runs, each.key)[0]]
            self._cluster(figure, self.panel, shown)
        return style.with_runs(figure, self.results)

    def interaction(self, metric: Metric) -> Json:
        """Each cell counts the same in a mean, as it does in the tests."""
        along, y_title = self.panel or self.colour, style.axis_title(metric)
        lines = _some(self.colour) if self.panel else [0]
        values = [final_values(each.runs, metric.key)[1] for each in self.results.conditions]
        pools = defaultdict(list)
        for cell, sample in by_cell(self.factors, values).items():
            levels = dict(zip((factor.key for factor in self.factors), cell, strict=True))
            pools[levels[self.colour.key] if self.panel else 0, levels[along.key]].append(sample)
        x, x_axis = _places_along(along)
        traces = []
        for order, line in enumerate(lines):
            means, halves = np.array([mean_of_cells(pools[line, at]) for at in range(len(along))]).T
            # Side by side, so that one interval does not hide another.
            aside = (
                0 if along.is_sweep else 0.2 * (order - (len(lines) - 1) / 2) / max(len(lines), 3)
            )
            name = self.colour.names[line] if self.panel else metric.label
            colour = self.colours[line] if self.panel else style.colour(0)
            traces.append(_line(name, colour, x + aside, means, halves, metric))
        if not any(y is not None for trace in traces for y in trace["y"]):
            return style.empty(along.title, y_title, "Means appear as runs finish.")
        notes = ["Means with 95% intervals.", *self._pooling]
        notes += _thinning(self.colour, lines) if self.panel else ()
        revision = f"{metric.key} {along.key} {self.colour.key}"
        figure = style.figure(traces, x_axis, style.titled(y_title), notes, uirevision=revision)
        figure["layout"]["showlegend"] = bool(self.panel)
        return self._shorten_legend(figure, lines)

    def _shorten_legend(self, figure: Json, levels: list[int]) -> Json:
        if len(levels) > MOST_NAMED_IN_FULL:
            figure["layout"]["legend"]["title"] = {
                "text": style.plain(self.colour.title),
                "side": "top",
            }
            texts = {style.plain(self.colour.names[k]): self.colour.texts[k] for k in levels}
            for trace in figure["data"]:
                if trace.get("showlegend", True):
                    trace["name"] = style.wrapped(texts[trace["legendgroup"]], 24, 1)
        return figure

    @property
    def _pooling(self) -> list[str]:
        rest = [each.noun for each in self.factors if each not in (self.colour, self.panel)]
        return [f"Pooled over {listed(rest)}."] if rest else []

    def _members(self, level: int, panel: int) -> Iterator[ConditionResult]:
        for place, condition in enumerate(self.results.conditions):
            is_in_panel = not self.panel or self.panel.places[place] == panel
            if is_in_panel and self.colour.places[place] == level:
                yield condition

    def _series(self, metric: Metric, level: int, panel: int, in_full: bool = False) -> Series:
        members, name = list(self._members(level, panel)), self.colour.names[level]
        return Series(
            f"{self.panel.names[panel]}, {name}" if self.panel and in_full else name,
            self.colours[level],
            [run for each in members for run in each.runs],
            metric.key,
            max(each.settings.generations for each in members),
            Basis(),
        )

    def _cluster(
        self, figure: Json, panel: Factor, boxes: list[tuple[tuple[int, int], Series]]
    ) -> None:
        """Name each cluster under it, and each colour in a legend."""
        places: dict[int, list[int]] = {}
        for place, ((_, level), _) in enumerate(boxes):
            places.setdefault(level, []).append(place)
        figure["layout"]["xaxis"] |= style.titled(
            panel.title,
            tickvals=[float(np.mean(each)) for each in places.values()],
            ticktext=[style.wrapped(panel.texts[level], 16, 2) for level in places],
        )
        rule = {"type": "line", "yref": "paper", "y0": 0, "y1": 1}
        rule["line"] = {"color": style.translucent(style.NEUTRAL, 0.35), "width": 1}
        edges = [each[0] - 0.5 for each in places.values()][1:]
        figure["layout"] |= {
            "shapes": [rule | {"x0": edge, "x1": edge} for edge in edges],
            "showlegend": True,
        }
        levels = {style.plain(each.name): level for (level, _), each in boxes}
        unlisted = set(_some(self.colour))
        for trace in figure["data"]:
            level = levels[trace["meta"]["series"]]
            name = self.colour.names[level]
            trace |= {"legendgroup": style.plain(name), "showlegend": level in unlisted}
            if level in unlisted:
                trace["name"] = style.wrapped(name, 40, 1)
                unlisted.remove(level)
        self._shorten_legend(figure, _some(self.colour))


def _some(factor: Factor, most: int = MOST_LINES) -> list[int]:
    return style.spread(len(factor), most).tolist()


def _thinning(factor: Factor | None, shown: Sequence[int]) -> list[str]:
    if not factor or len(shown) == len(factor):
        return []
    return [f"{len(shown)} of the {len(factor)} levels of {factor.noun}."]


def _places_along(factor: Factor) -> tuple[np.ndarray, Json]:
    """A sweep's levels stand at their values, which makes the plot a response curve."""
    if not factor.is_sweep:
        labels = [style.wrapped(text, 16, 2) for text in factor.texts]
        places = list(range(len(factor)))
        axis = {"range": [-0.4, len(factor) - 0.6], "showgrid": False}
        return np.array(places), style.titled(
            factor.title, tickvals=places, ticktext=labels, **axis
        )
    least, most = factor.numbers[0], factor.numbers[-1]
    axis = {"type": "log" if 0 < least <= most / LOGARITHMIC_FROM else "linear"}
    ticks = {"tickvals": list(factor.numbers)} if len(factor) <= MOST_TICKS else {}
    return np.array(factor.numbers), style.titled(factor.title, **axis, **ticks)


def _line(
    name: str, colour: str, x: np.ndarray, means: np.ndarray, halves: np.ndarray, metric: Metric
) -> Json:
    reach = numbers(halves)
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": style.wrapped(name, 40, 1),
        "legendgroup": style.plain(name),
        "x": numbers(x),
        "y": numbers(means),
        "line": {"color": colour, "width": 2.5},
        "marker": {"color": colour, "size": 9 if len(x) <= MOST_TICKS else 5},
        "error_y": {
            "array": reach,
            "arrayminus": reach,
            "color": colour,
            "thickness": 1.5,
            "width": 3,
        },
        "hovertemplate": style.hover_value(metric, "y"),
        "meta": style.tag(name, "mean"),
    }

"""A metric over the course of evolution: a curve per condition, with a band across its runs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isfinite

import numpy as np
from numpy.typing import NDArray

from ...core.errors import InputError
from ...core.records import Json, Metric
from ...core.results import History, RunResult, Status
from ...core.words import counted, plural
from ...files.sources import Source, as_results
from ..runs import (
    UNFINISHED,
    Floats,
    aligned,
    find_metric,
    finished,
    left_out,
    shared_generations,
)
from ..statistics import mean_interval, quartiles
from . import style
from .style import Series, numbers

X_AXES = {
    "generation": Metric("generation", "Generation"),
    "robots": Metric("robots", "Robots built"),
    "trials": Metric("trials", "Trials"),
    "real_time": Metric("real_time", "Real-world time", "days"),
}
BANDS = {"quartiles": "Median and quartiles", "mean": "Mean and 95% interval"}
ROBOT_HOURS = 4.0
TRIAL_SECONDS = 30.0

# Budgets of points, which keep a figure small whatever the number of runs and generations.
CURVE_POINTS = 240
ALL_CURVES_POINTS = 3_000
ALL_SINGLES_POINTS = 8_000
MOST_SINGLES = 200
MOST_MARKERS = 60  # on a longer curve they would merge
LOGARITHMIC_FROM = 100  # generations


@dataclass(frozen=True)
class View:
    """How curves are drawn. The two costs turn robots and trials into real-world time."""

    x: str = "generation"
    band: str = "quartiles"
    single_runs: bool = False
    robot_hours: float = ROBOT_HOURS
    trial_seconds: float = TRIAL_SECONDS

    def __post_init__(self) -> None:
        for name, value, known in (("x", self.x, X_AXES), ("band", self.band, BANDS)):
            if value not in known:
                raise InputError(f"{name}: should be one of {', '.join(known)}")

    def positions(self, runs: Sequence[RunResult], generations: Floats) -> Floats:
        """Where generations fall on the x axis. Runs differ in their counts, so take the median."""
        if self.x == "generation":
            return generations
        if self.x != "real_time":
            return quartiles(aligned(runs, self.x, generations)).middle
        hours = aligned(runs, "robots", generations) * self.robot_hours
        hours += aligned(runs, "trials", generations) * self.trial_seconds / 3600
        return quartiles(hours).middle / 24


def curves(
    results: Source,
    metric: Metric | str,
    *,
    x: str = "generation",
    band: str = "quartiles",
    single_runs: bool = False,
    robot_hours: float = ROBOT_HOURS,
    trial_seconds: float = TRIAL_SECONDS,
) -> Json:
    results = as_results(results)
    metric = find_metric(results, metric)
    view = View(x, band, single_runs, robot_hours, trial_seconds)
    logarithmic = results.study.logarithmic_generations
    figure = draw_curves(style.series_of(results, metric.key), metric, view, logarithmic)
    return style.with_runs(figure, results)


@dataclass(frozen=True)
class _Split:
    """A series' runs by their part in the figure.

    The curve covers the same runs from end to end, so it never jumps where one of them stops.
    """

    series: Series
    curve: list[RunResult]
    singles: list[RunResult]
    partial: list[RunResult]  # under way, failed or cancelled

    @classmethod
    def of(cls, series: Series, single_runs: bool) -> "_Split":
        valued = [run for run in series.runs if _has_a_value(run.history, series.key)]
        if len(series.runs) == 1:
            return cls(series, valued, [], [])
        done = finished(valued)
        partial = [run for run in valued if run.status != Status.FINISHED]
        curve = done or [run for run in partial if run.status in UNFINISHED] or partial
        singles = done if single_runs and len(done) > 1 else []
        return cls(series, curve, singles, partial if len(valued) > 1 else [])

    @property
    def planned(self) -> int:
        """The last generation that its runs are heading for; 0 if they all stopped short."""
        stopped = (Status.FAILED, Status.CANCELLED)
        goes_on = any(run.status not in stopped for run in self.series.runs)
        return self.series.generations - 1 if goes_on else 0

    @property
    def label(self) -> str:
        kinds = {"unfinished" if run.status in UNFINISHED else run.status for run in self.curve}
        kind = " or ".join(sorted(kinds - {Status.FINISHED}))
        if len(self.series.runs) == 1 and not kind:
            return style.wrapped(self.series.name, 40, 1)
        runs = counted(len(self.curve), f"{kind} run".strip())
        return f"{style.wrapped(self.series.name, 40, 1)} ({runs})"


def _has_a_value(history: History, key: str) -> bool:
    return isfinite(history.last.get(key, np.nan)) or bool(np.isfinite(history[key]).any())


def draw_curves(
    series: Sequence[Series],
    metric: Metric,
    view: View,
    logarithmic: bool,
    notes: Sequence[str] = (),
) -> Json:
    everything = [_Split.of(each, view.single_runs) for each in series]
    splits = [split for split in everything if split.curve]
    x_title, y_title = style.axis_title(X_AXES[view.x]), style.axis_title(metric)
    if not splits:
        sampled = any(finished(each.runs) for each in series)
        message = "No run has a value of this metric." if sampled else "No results yet."
        return style.empty(x_title, y_title, message)

    reached = max(run.history.last["generation"] for s in splits for run in s.curve + s.partial)
    pen = _Pen(metric, view, logarithmic and reached >= LOGARITHMIC_FROM)
    per_curve = min(ALL_CURVES_POINTS // len(splits), CURVE_POINTS)
    per_kind = max(MOST_SINGLES // sum(bool(s.singles) + bool(s.partial) or 1 for s in splits), 1)
    thin = [
        (split.series, [runs[i] for i in style.spread(len(runs), per_kind)], dash)
        for split in splits
        for runs, dash in ((split.singles, "solid"), (split.partial, "dot"))
        if runs
    ]
    shown = sum(len(runs) for _, runs, _ in thin)
    traces = [pen.singles(*each, min(ALL_SINGLES_POINTS // shown, per_curve)) for each in thin]
    curves = [list(pen.curve(split, per_curve, len(splits))) for split in splits]
    traces += (edge for *band, _ in curves for edge in band)
    traces += (line for *_, line in curves)  # above every band

    x_axis = style.titled(x_title, type="log" if pen.logarithmic else "linear")
    if pen.logarithmic:
        x_axis["dtick"] = 1
    elif view.x == "generation":
        # The axis spans the whole run from the start, so a running curve grows across it.
        last = max(reached, 1, *(split.planned for split in splits))
        last = min(last, LOGARITHMIC_FROM) if logarithmic else last
        x_axis |= {"range": [-0.02 * last, 1.02 * last]} | ({"dtick": 1} if last < 8 else {})
    return style.figure(
        traces,
        x_axis,
        style.titled(y_title),
        [*_notes(everything, view, shown), *notes],
        showlegend=True,
        uirevision=f"{metric.key} {view.x} {pen.logarithmic}",
    )


def _notes(splits: Sequence[_Split], view: View, shown: int) -> Iterator[str]:
    if any(len(split.curve) > 1 for split in splits):
        yield f"{BANDS[view.band]} across runs."
    if view.x == "real_time":
        yield f"At {view.robot_hours:g} h a robot and {view.trial_seconds:g} s a trial."
    if partial := [run for split in splits for run in split.partial]:
        yield f"Dotted: {left_out(partial)} {plural(len(partial), 'run')}."
    if shown < (singles := len(partial) + sum(len(split.singles) for split in splits)):
        yield f"Thin lines show {shown:,} of {singles:,} runs."
    drawn = {id(run): run for split in splits for run in split.curve + split.partial}.values()
    yield from style.not_alike((split.series for split in splits if split.curve), drawn)
    yield from style.not_shown((split.series for split in splits), drawn)


@dataclass(frozen=True)
class _Pen:
    metric: Metric
    view: View
    logarithmic: bool

    def curve(self, split: _Split, points: int, among: int) -> Iterator[Json]:
        """The edges of the band, if there is one, and then the line."""
        series, runs = split.series, split.curve
        generations = shared_generations(runs)
        kept = self._thinned(generations, points)
        generations = generations[kept]
        x = numbers(self.view.positions(runs, generations))
        table = aligned(runs, series.key, generations)
        line = self._trace(series) | {
            "name": split.label,
            "x": x,
            "mode": "lines+markers"
            if len(x) <= (MOST_MARKERS if len(runs) == 1 else 1)
            else "lines",
            "marker": {"size": 6 if len(x) > 1 else 9},
            "line": {"color": series.colour, "width": 2.5},
        }
        if len(runs) == 1:
            run = runs[0]
            champions = numbers(run.history["champion"][kept])
            yield line | {
                "y": numbers(table[0]),
                "customdata": [[run.id] if c is None else [run.id, c] for c in champions],
                "meta": style.tag(series.name, "run"),
            }
            return
        by_quartiles = self.view.band == "quartiles"
        band = quartiles(table) if by_quartiles else mean_interval(table)
        low, middle, high = (
            ("lower quartile", "median", "upper quartile")
            if by_quartiles
            else ("95% low", "mean", "95% high")
        )
        edge = self._trace(series) | {
            "x": x,
            "mode": "lines",
            "line": {"width": 0},
            "connectgaps": True,  # Plotly would fill a gap's two sides crosswise
            "hoverinfo": "skip",
            "hovertemplate": "",
            "showlegend": False,
        }
        opacity = 0.18 if among <= 3 else 0.1
        fill = {"fill": "tonexty", "fillcolor": style.translucent(series.colour, opacity)}
        yield edge | {"y": numbers(band.low), "meta": style.tag(series.name, low)}
        yield edge | fill | {"y": numbers(band.high), "meta": style.tag(series.name, high)}
        yield line | {"y": numbers(band.middle), "meta": style.tag(series.name, middle)}

    def singles(self, series: Series, runs: Sequence[RunResult], dash: str, points: int) -> Json:
        """Runs as thin lines: one trace with gaps, since a trace each would be slow to draw."""
        x, y, opens = [], [], []
        for run in runs:
            kept = self._thinned(run.history["generation"], points)
            x += [self.view.positions([run], run.history["generation"][kept]), np.array([np.nan])]
            y += [run.history[series.key][kept], np.array([np.nan])]
            opens += [[run.id]] * (len(kept) + 1)
        return self._trace(series) | {
            "name": style.wrapped(series.name, 40, 1),
            "x": numbers(np.concatenate(x)),
            "y": numbers(np.concatenate(y)),
            "customdata": opens,
            "mode": "lines",
            "line": {"color": series.colour, "width": 1 if dash == "solid" else 1.5, "dash": dash},
            "opacity": 0.35 if dash == "solid" else 0.8,
            "showlegend": False,
            "meta": style.tag(series.name, "run" if dash == "solid" else "unfinished run"),
        }

    def _trace(self, series: Series) -> Json:
        x = X_AXES[self.view.x]
        place = style.hover_value(x, "x") if x.unit else f"{x.label}: %{{x:,}}"
        return {
            "type": "scatter",
            "legendgroup": style.plain(series.name),
            "hovertemplate": f"{style.hover_value(self.metric, 'y')}<br>{place}",
        }

    def _thinned(self, generations: Floats, points: int) -> NDArray[np.int_]:
        """The indices of at most `points` samples, evenly spaced along the axis."""
        if len(generations) <= points:
            return np.arange(len(generations))
        along = np.log1p(generations) if self.logarithmic else generations
        return np.unique(along.searchsorted(np.linspace(along[0], along[-1], points)))

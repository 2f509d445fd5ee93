"""Final values: a box per condition, with its runs as points and marks of significance."""

from collections.abc import Iterator, Sequence
from itertools import combinations, zip_longest

import numpy as np

from ...core.records import Json, Metric
from ...files.sources import Source, as_results
from ..runs import find_metric
from ..statistics import MOST_IN_PAIRS, STARS, Comparison, Group, compare, runs_needed
from . import style
from .style import Series, numbers

MOST_POINTS = 7_000
MOST_WITH_POINTS = 40  # boxes; narrower ones would vanish under them
MOST_BRACKETS = 6
MOST_LEVEL_LABELS = 8
GOLDEN = (5**0.5 - 1) / 2  # its multiples scatter points evenly, and the same way every time

# For each series, a trace to draw next to it, whose x is its distance from the middle.
Beside = Sequence[Json | None]


def finals(results: Source, metric: Metric | str) -> Json:
    results = as_results(results)
    metric = find_metric(results, metric)
    return style.with_runs(draw_finals(style.series_of(results, metric.key), metric), results)


def draw_finals(
    series: Sequence[Series],
    metric: Metric,
    beside: Beside = (),
    note: str = "",
    *,
    means: bool = False,
    tested: bool = True,
) -> Json:
    """Boxes or, with `means`, each mean with its interval. `note` explains any `beside`."""
    columns = [
        (each, group, extra)
        for each, extra in zip_longest(series, beside)
        if (group := Group.of(each.name, each.runs, each.key, each.basis)).n
    ]
    y_title = style.axis_title(metric)
    if not columns:
        return style.empty("", y_title, "No run has finished with a value of this metric.")

    groups = [group for _, group, _ in columns]
    limit = MOST_POINTS // len(columns) if len(columns) <= MOST_WITH_POINTS else 0
    traces: list[Json] = []
    for place, (each, group, extra) in enumerate(columns):
        traces += (
            [_mean(place, each, group, metric)]
            if means
            else _box(place, each, group, metric, limit)
        )
        traces += [extra | {"x": [place + extra["x"][0]]}] if extra else []
    # Two metrics of the same runs are not independent, so they are not tested.
    pairs = [(a[1], b[1]) for a, b in combinations(columns, 2) if a[0].runs is not b[0].runs]
    has_room = tested and len(columns) <= MOST_IN_PAIRS
    tests = [test for test in compare(pairs if has_room else []) if not test.unlike]
    shapes, annotations, marks = _marks(groups, tests, _heights(traces), means)
    notes = ["Means with 95% intervals."] if means else []
    notes += [note] if note and (not beside or any(extra for _, _, extra in columns)) else []
    notes += marks
    if limit and not means and any(group.n > limit for group in groups):
        notes.append(f"Points show {limit:,} runs of a box, evenly spaced by rank.")
    drawn = [run for group in groups for run in group.runs]
    notes += style.not_alike((each for each, _, _ in columns), drawn)
    notes += style.not_shown(series, drawn)
    x_axis = {
        "tickvals": list(range(len(columns))),
        "ticktext": [_label(group, len(groups)) for group in groups],
        "range": [-0.6, len(columns) - 0.4],
        "showgrid": False,
        "fixedrange": True,
    }
    if len(columns) > MOST_WITH_POINTS and tested:
        x_axis |= {"tickangle": -90, "tickfont": {"size": 10}}
    return style.figure(
        traces,
        x_axis,
        style.titled(y_title),
        notes,
        shapes=shapes,
        annotations=annotations,
        showlegend=False,
        uirevision=metric.key,
    )


def _label(group: Group, among: int) -> str:
    if among > MOST_WITH_POINTS:
        return style.wrapped(group.name, 28, 1)
    if among > MOST_LEVEL_LABELS:  # Plotly tilts these, and several lines would overlap
        return f"{style.wrapped(group.name, 28, 1)} (n = {group.n:,})"
    return f"{style.wrapped(group.name, max(60 // among, 11))}<br>n = {group.n:,}"


def _box(place: int, series: Series, group: Group, metric: Metric, limit: int) -> Iterator[Json]:
    name = style.wrapped(series.name, 40, 1)
    median, low, high = group.median
    reach = 1.5 * (high - low)
    within = group.values[(group.values >= low - reach) & (group.values <= high + reach)]
    if group.n > 1:
        yield {
            "type": "box",
            "name": name,
            "x": [place],
            "lowerfence": numbers([min(within.min(), low)]),
            "q1": numbers([low]),
            "median": numbers([median]),
            "q3": numbers([high]),
            "upperfence": numbers([max(within.max(), high)]),
            "width": 0.56,
            "line": {"color": series.colour, "width": 1.5},
            "fillcolor": style.translucent(series.colour, 0 if series.secondary else 0.18),
            "hoverinfo": "skip" if limit else "y+name",  # it would hide the runs' own labels
            "meta": style.tag(series.name, "box"),
        }
        if not limit:
            return
    kept = np.sort(np.argsort(group.values)[style.spread(group.n, max(limit, 1))])
    jitter = (0.5 + GOLDEN * np.arange(len(kept))) % 1 - 0.5
    yield {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": (place + 0.4 * jitter).round(2).tolist(),
        "y": numbers(group.values[kept]),
        "customdata": [[group.runs[index].id] for index in kept],
        "marker": {
            "color": series.colour,
            "size": 8 if group.n <= 30 else 5,
            "opacity": 0.85 if group.n <= 30 else 0.55,
            "symbol": "circle-open" if series.secondary else "circle",
        },
        "hovertemplate": style.hover_value(metric, "y"),
        "meta": style.tag(series.name, "final value"),
    }


def _mean(place: int, series: Series, group: Group, metric: Metric) -> Json:
    return {
        "type": "scatter",
        "mode": "markers",
        "name": style.wrapped(series.name, 40, 1),
        "x": [place],
        "y": numbers([group.mean.value]),
        "marker": {"color": series.colour, "size": 12},
        "hovertemplate": style.hover_value(metric, "y"),
        "meta": style.tag(series.name, "mean"),
    } | (style.error_bar(*group.mean, series.colour) if group.n > 1 else {})


def _heights(traces: Sequence[Json]) -> list[float]:
    heights = []
    for trace in traces:
        heights += trace.get("y", [])
        if bar := trace.get("error_y"):
            heights += [trace["y"][0] + bar["array"][0], trace["y"][0] - bar["arrayminus"][0]]
    return heights


def _marks(
    groups: Sequence[Group], tests: Sequence[Comparison], heights: Sequence[float], means: bool
) -> tuple[list[Json], list[Json], list[str]]:
    """Brackets between all pairs or, if there are too many, marks against the highest group."""
    if not tests:
        return [], [], []
    if not any(test.testable for test in tests):
        needed = runs_needed(len(tests))
        return [], [], [f"Too few runs to test for a difference: it takes {needed} of each."]
    top, step = max(heights), 0.09 * float(np.ptp(heights) or 1)
    key = "  ".join(f"{stars} < {level}" for level, stars in reversed(STARS.items()))
    notes = [f"Mann-Whitney p{' (Holm)' if len(tests) > 1 else ''}: {key}"]
    shapes: list[Json] = []
    labels: list[Json] = []

    def label(test: Comparison, x: float, y: float) -> Json:
        font = {"size": 14 if "*" in test.mark else 11}
        return {"text": test.mark, "x": x, "y": y, "yshift": 7, "showarrow": False, "font": font}

    if len(tests) > MOST_BRACKETS:
        by_height = sorted(groups, key=lambda group: group.mean.value if means else group.height)
        highest = {group.basis: group for group in by_height}
        which = "the highest" if len(highest) == 1 else "the highest of its kind"
        notes.append(f"Each mark is a comparison with {which} (▲).")
        for basis in dict.fromkeys(test.first.basis for test in tests):
            place = groups.index(highest[basis])
            labels.append({"text": "▲", "x": place, "y": top + step, "showarrow": False})
        for test in tests:
            if (best := highest[test.first.basis]) in (test.first, test.second):
                other = test.second if test.first is best else test.first
                labels.append(label(test, groups.index(other), top + step) | {"yshift": 0})
        return shapes, labels, notes

    spans = [(groups.index(test.first), groups.index(test.second), test) for test in tests]
    level = 0
    for left, right, test in sorted(spans, key=lambda span: span[1] - span[0]):
        level = 1 if right - left == 1 else level + 1  # neighbours' brackets share a row
        y, foot = top + level * step, top + (level - 0.25) * step
        start, end = left + 0.04, right - 0.04
        path = f"M{start},{foot:.12f}L{start},{y:.12f}L{end},{y:.12f}L{end},{foot:.12f}"
        shapes.append({"type": "path", "path": path, "line": {"color": style.NEUTRAL, "width": 1}})
        labels.append(label(test, (left + right) / 2, y))
    return shapes, labels, notes

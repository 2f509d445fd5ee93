"""The counterparts of a paper's figures, with the paper's values drawn in."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...core.claims import Arm, Panel, Reported
from ...core.records import Json, Metric
from ...core.results import Results
from ...files.sources import Source, as_results
from ..arms import Match
from ..overtaking import overtaking
from ..runs import find_metric
from . import style
from .boxes import draw_finals
from .over_time import ROBOT_HOURS, TRIAL_SECONDS, View, draw_curves
from .style import Series, numbers

PAPER_OFFSETS = {"boxes": 0.38, "means": 0.2}  # from the middle of our own


def can_draw(panel: Panel, matches: Mapping[Arm, Match]) -> bool:
    return any(arm in matches for arm in panel.arms)


def counterpart(
    results: Source,
    panel: Panel,
    matches: Mapping[Arm, Match],
    *,
    robot_hours: float = ROBOT_HOURS,
    trial_seconds: float = TRIAL_SECONDS,
) -> Json:
    """One panel of a paper's figure, from the conditions in `matches`."""
    results = as_results(results)
    parts = list(_parts(results, panel, matches))
    series = [each for each, _, _ in parts]
    metric = find_metric(results, series[0].key)
    if panel.kind != "curves":
        offset = PAPER_OFFSETS[panel.kind]
        beside = [_beside(arm.finals.get(key), each, metric, offset) for each, arm, key in parts]
        limits = "95% interval" if results.study.paper.centre == "mean" else "range"
        note = f"Diamonds: the paper's values and {limits}."
        figure = draw_finals(series, metric, beside, note, means=panel.kind == "means")
        return style.with_runs(figure, results)

    view = View(panel.x, results.study.paper.centre, False, robot_hours, trial_seconds)
    courses = [
        _course(arm.course[key], each, metric)
        for each, arm, key in parts
        if panel.x == "generation" and key in arm.course
    ]
    notes = ["Diamonds: the paper's values."] if any(course["x"] for course in courses) else []
    marks: Json = {}
    if panel.overtaking and len(parts) == len(panel.arms):
        marks, said = _overtaking(matches[panel.arms[-1]], matches[panel.arms[0]], panel, view)
        notes += said
    figure = draw_curves(series, metric, view, results.study.logarithmic_generations, notes)
    if figure["data"]:
        figure["data"] += courses
        figure["layout"] |= marks
    return style.with_runs(figure, results)


def _parts(
    results: Results, panel: Panel, matches: Mapping[Arm, Match]
) -> Iterator[tuple[Series, Arm, str]]:
    """Each series, with the arm and the metric under which the paper reports it."""
    for arm in panel.arms:
        if not (match := matches.get(arm)):
            continue
        own = Series.of(results, match.index, match.condition, match.key(panel.metric))
        if panel.extra and panel.extra[0] is arm:
            _, key, label = panel.extra
            yield replace(own, name=f"{own.name}, {label}", key=key, secondary=True), arm, key
        yield own, arm, panel.metric


def _diamonds(series: Series, metric: Metric, colour: str) -> Json:
    return {
        "type": "scatter",
        "mode": "markers",
        "name": "Paper",
        "marker": {"symbol": "diamond-open", "size": 9, "color": colour, "line": {"width": 2}},
        "hovertemplate": style.hover_value(metric, "y"),
        "showlegend": False,
        "legendgroup": style.plain(series.name),
        "meta": style.tag(series.name, "paper"),
    }


def _beside(
    reported: Reported | None, series: Series, metric: Metric, offset: float
) -> Json | None:
    if reported is None:
        return None
    trace = _diamonds(series, metric, style.NEUTRAL) | {"x": [offset], "y": [reported.value]}
    if reported.low is None or reported.high is None:
        return trace
    return trace | style.error_bar(reported.value, reported.low, reported.high, style.NEUTRAL)


def _course(values: Mapping[int, float], series: Series, metric: Metric) -> Json:
    shown = {at: value for at, value in values.items() if at < series.generations}
    return _diamonds(series, metric, series.colour) | {"x": list(shown), "y": list(shown.values())}


def _overtaking(
    chaser: Match, leader: Match, panel: Panel, view: View
) -> tuple[Json, Sequence[str]]:
    behind, ahead = chaser.group(panel.metric), leader.group(panel.metric)
    if not behind.n or not ahead.n or chaser.version != leader.version:
        return {}, []
    level = ahead.median.value
    line = {"type": "line", "line": {"color": style.NEUTRAL, "width": 1, "dash": "dash"}}
    shapes = [line | {"xref": "paper", "x0": 0, "x1": 1, "y0": level, "y1": level}]
    moment = overtaking(behind, chaser.key(panel.metric), level)
    if moment is None:
        return {"shapes": shapes}, ["The first condition's final value (dashed) is not overtaken."]
    (x,) = numbers(view.positions(behind.runs, np.array([float(moment.generation)])))
    shapes.append(line | {"yref": "paper", "x0": x, "x1": x, "y0": 0, "y1": 1})
    days = f", day {x:,.0f}" if view.x == "real_time" else ""
    return {"shapes": shapes}, [f"Dashed: overtakes at generation {moment.generation:,}{days}."]

"""The robots of one run, on two of their metrics."""

import json
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from ...core.records import Individual, Json, Metric
from . import style
from .style import numbers

MOST_POINTS = 3_000
CELLS = 50  # along each axis; fewer in all than MOST_POINTS
# Viridis without its darkest and lightest ends, which vanish on one background or the other.
SCALE = [[0, "#5b4b9e"], [0.35, "#2c7f9e"], [0.7, "#35b779"], [1, "#d8c219"]]
STAR_SIZE = 17
ARTEFACT_RING = {"symbol": "circle-open", "size": 24, "color": "#e03131", "line": {"width": 2}}


def scatter(
    robots: Sequence[Individual],
    x: Metric,
    y: Metric,
    *,
    run_id: int,
    colour: Metric | None = None,
    champion: int | None = None,
    artefacts: Collection[int] = (),
    seals: Mapping[int, str] | None = None,
) -> Json:
    """A population or a Pareto front.

    `champion` is the number of the robot to star, and `artefacts` are those of the robots to ring.
    A robot's seal, if it has one, follows its number in the customdata.
    """

    def address(index: int) -> list[int | str]:
        number = robots[index].number
        return [run_id, number, seals[number]] if seals and number in seals else [run_id, number]

    def column(metric: Metric) -> np.ndarray:
        return np.array([robot.metrics.get(metric.key) for robot in robots], dtype=float)

    xs, ys = column(x), column(y)
    placed = np.flatnonzero(np.isfinite(xs) & np.isfinite(ys))
    x_title, y_title = style.axis_title(x), style.axis_title(y)
    if not len(placed):
        message = "No robot has both values." if robots else "No robots yet."
        return style.empty(x_title, y_title, message)

    def trace(indices: Sequence[int] | np.ndarray, name: str, marker: Json) -> Json:
        values = f"{style.hover_value(x, 'x')}<br>{style.hover_value(y, 'y')}"
        return {
            "type": "scatter",
            "mode": "markers",
            "x": numbers(xs[indices]),
            "y": numbers(ys[indices]),
            "customdata": [address(index) for index in indices],
            "marker": marker,
            "hovertemplate": f"{name} %{{customdata[1]}}<br>{values}<extra></extra>",
            "meta": style.tag(name, "robot"),
        }

    def cover(index: int, name: str) -> Json:
        """Of points that overlap, Plotly picks the smallest. A blank note lies above them all."""
        robot = robots[index]
        verdict = ", an artefact" if robot.number in artefacts else ""
        values = (f"{style.plain(m.label)}: {robot.metrics[m.key]:,.4g} {m.unit}" for m in (x, y))
        return {
            **{"x": float(xs[index]), "y": float(ys[index]), "text": " ", "showarrow": False},
            **{"width": STAR_SIZE, "height": STAR_SIZE, "captureevents": True},
            "hovertext": "<br>".join([f"{name} {robot.number}{verdict}", *values]),
            "name": json.dumps(address(index)),  # a note has no customdata
        }

    ringed = [index for index in placed.tolist() if robots[index].number in artefacts]
    kept = np.union1d(placed[_thinned(xs[placed], ys[placed])], ringed).astype(int)
    marker: Json = {"size": 9 if len(kept) <= 150 else 6, "opacity": 0.8, "color": style.colour(0)}
    if colour:
        title = {"text": style.plain(style.axis_title(colour)), "side": "right"}
        bar = {"title": title, "thickness": 10, "outlinewidth": 0}
        shades = [style.NEUTRAL if v is None else v for v in numbers(column(colour)[kept])]
        marker |= {"color": shades, "colorscale": SCALE, "colorbar": bar}
    traces = [trace(kept, "Robot", marker)]
    notes, covered = [], dict.fromkeys(ringed, "Robot")
    if starred := [index for index in placed.tolist() if robots[index].number == champion]:
        outline = {"color": "#ffffff", "width": 1}
        star = {"symbol": "star", "size": STAR_SIZE, "color": style.colour(5), "line": outline}
        traces.append(trace(starred, "Champion", star))
        notes.append("The star is the champion.")
        covered.pop(starred[0], None)
        covered[starred[0]] = "Champion"  # last, so on top
    if ringed:
        traces.append(trace(ringed, "Artefact", ARTEFACT_RING))
        notes.append("A red ring marks an artefact of the simulator.")
    if len(kept) < len(placed):
        notes.append(f"Showing {len(kept):,} of {len(placed):,} robots, outliers included.")
    if len(placed) < len(robots):
        notes.append(f"Robots without both values: {len(robots) - len(placed):,}.")
    return style.figure(
        traces,
        style.titled(x_title),
        style.titled(y_title),
        notes,
        showlegend=False,
        annotations=[cover(index, name) for index, name in covered.items()],
        uirevision=f"{x.key} {y.key}",
    )


def _thinned(xs: np.ndarray, ys: np.ndarray) -> np.ndarray:
    """A robot from every occupied cell of a grid, so that outliers stay, then an even sample."""
    if len(xs) <= MOST_POINTS:
        return np.arange(len(xs))
    column, row = (((v - v.min()) / (np.ptp(v) or 1) * (CELLS - 1)).round() for v in (xs, ys))
    _, one_per_cell = np.unique(column * CELLS + row, return_index=True)
    extremes = [xs.argmin(), xs.argmax(), ys.argmin(), ys.argmax()]
    sample = style.spread(len(xs), MOST_POINTS - len(one_per_cell) - len(extremes))
    return np.unique(np.concatenate([one_per_cell, extremes, sample]))

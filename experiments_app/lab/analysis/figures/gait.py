"""A walk taken apart: its path, its hinges' angles and its contacts with the ground."""

from collections.abc import Sequence

import numpy as np

from ...core.errors import InputError
from ...core.film import Film
from ...core.records import Json
from . import style
from .style import numbers

TIME = "Time (s)"
MOST_FRAMES = 1_200  # of a curve
MARGIN, SMALLEST_SIDE = 1.2, 0.1  # metres
FARTHEST_GOAL = 4  # times the way that it made; a farther one would shrink the path to a dot


def gait_chart(film: Film, chart: str) -> Json:
    if chart not in CHARTS:
        raise InputError(f"chart: should be one of {', '.join(CHARTS)}")
    return CHARTS[chart](film)


def path(film: Film) -> Json:
    kept = style.spread(len(film.times), MOST_FRAMES)
    way, course = film.path[kept], np.reshape(film.course, (-1, 2))
    made = np.linalg.norm(way[-1] - way[0])
    framed = np.vstack(
        [way, course[np.linalg.norm(course - way[0], axis=1) < FARTHEST_GOAL * made]]
    )
    wide, tall = np.ptp(framed, axis=0)
    width = MARGIN * max(wide, tall, SMALLEST_SIDE)
    half = np.array([width, max(MARGIN * tall, width / 2)]) / 2
    middle = (framed.min(axis=0) + framed.max(axis=0)) / 2

    def trace(name: str, points: np.ndarray, mode: str, **look: Json) -> Json:
        x, y = numbers(points.T)
        return {"type": "scatter", "name": name, "mode": mode, "x": x, "y": y, **look}

    line = trace("Path", way, "lines", line={"color": style.colour(0), "width": 2.5})
    values = {TIME: numbers(film.times[kept]), "x (m)": line["x"], "y (m)": line["y"]}
    dot = {"color": style.colour(5), "size": 10}
    traces = [
        line | {"meta": style.tag("Path", "place") | {"values": values}},
        trace("Start", way[:1], "markers", marker=dot | {"symbol": "circle-open"}),
        trace("End", way[-1:], "markers", marker=dot | {"symbol": "circle"}),
    ]
    if len(course):
        goal = {"color": style.NEUTRAL, "dash": "dash", "width": 1.5}
        traces.append(trace("Course", np.vstack([way[:1], course]), "lines", line=goal))
    x_range, y_range = np.transpose([middle - half, middle + half]).tolist()
    return style.figure(
        traces,
        style.titled("x (m)", range=x_range),
        style.titled("y (m)", range=y_range, scaleanchor="x"),
        ["It starts facing the top."],
        meta={"subject": "Path from above"},
    )


def angles(film: Film) -> Json:
    kept = style.spread(len(film.times), MOST_FRAMES)
    reach = 5 * int(max((np.abs(each).max() for each in film.angles.values()), default=0) / 5 + 1)
    times = numbers(film.times[kept])
    traces = [
        _row(name, "angle", times, numbers(row - 0.48 * each[kept] / reach), 1.6)
        for row, (name, each) in enumerate(film.angles.items())
    ]
    for trace, each in zip(traces, film.angles.values(), strict=True):
        trace["meta"]["values"] = {TIME: times, "Angle (°)": numbers(each[kept])}
    return _rows(film, list(film.angles), traces, "Hinge angles", f"A row spans ±{reach}°.")


def contacts(film: Film) -> Json:
    touching = {name: each for name, each in film.contacts.items() if each.any()}
    # A frame stands for the time from halfway since the last to halfway until the next.
    edges = np.r_[0, (film.times[1:] + film.times[:-1]) / 2, film.seconds]
    traces = []
    for row, (name, each) in enumerate(touching.items()):
        changes = numbers(edges[np.flatnonzero(np.diff(np.r_[False, each, False]))])
        spells = list(zip(changes[::2], changes[1::2], strict=True))
        x = [moment for spell in spells for moment in (*spell, None)]
        trace = _row(name, "contact", x, [row, row, None] * len(spells), 12)
        trace["meta"]["values"] = {TIME: changes, "Event": ["touches", "lifts"] * len(spells)}
        traces.append(trace)
    note = "A bar marks when a module touches the ground."
    return _rows(film, list(touching), traces, "Ground contacts", note)


def _row(name: str, quantity: str, x: Sequence[object], y: Sequence[object], width: float) -> Json:
    line = {"color": style.colour(0), "width": width}
    meta = style.tag(name, quantity)
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line, "meta": meta}


def _rows(film: Film, names: Sequence[str], traces: list[Json], subject: str, note: str) -> Json:
    if not names:
        return style.empty(TIME, "", "It has none.")
    rows = {"tickvals": list(range(len(names))), "ticktext": list(map(style.plain, names))}
    return style.figure(
        traces,
        style.titled(TIME, range=[0, film.seconds]),
        rows | {"range": [len(names) - 0.4, -0.6]},
        [note],
        showlegend=False,
        meta={"subject": subject},
    )


CHARTS = {"path": path, "angles": angles, "contacts": contacts}

"""A map of robots as a heat map: the fittest robot's score in each cell."""

from collections.abc import Sequence

from ...core.errors import InputError
from ...core.maps import Axis, Grid, Placeable
from ...core.records import Json, Metric
from ...files.sources import Source, as_results
from .. import notation
from . import style
from .pictures import headline_metric
from .robots import SCALE


def elite_map(results: Source, condition: str, replicate: int | None = None) -> Json:
    """Of a condition that keeps a map: one run's, or the fittest of all its runs in each cell."""
    results = as_results(results)
    found = next((each for each in results.conditions if each.name == condition), None)
    if not found or not (grid := results.study.map_grid(found.settings)):
        raise InputError(f"there is no condition “{condition}” that keeps a map")
    runs = [run for run in found.runs if replicate in (None, run.replicate)]
    if not runs:
        raise InputError(f"there is no replicate {replicate!r} of “{condition}”")
    living = [(run, robot) for run in runs for robot, died in run.robots.values() if died is None]
    figure = draw_map(
        grid,
        [robot for _, robot in living],
        [[run.id, robot.number] for run, robot in living],
        headline_metric(results.study, found.settings),
    )
    return style.with_runs(figure, results)


def draw_map(
    grid: Grid,
    robots: Sequence[Placeable],
    addresses: Sequence[Sequence[int]],
    metric: Metric,
    ends: tuple[float, float] | None = None,
) -> Json:
    """`addresses` has each robot's run and number. Maps with the same `ends` share their shades."""
    elites = grid.elites(robots)
    places = [[elites.get((x, y)) for x in range(grid.x.bins)] for y in range(grid.y.bins)]
    scores = [[None if at is None else robots[at].score for at in row] for row in places]
    filled = [robots[at].score or 0 for at in elites.values()]
    low, high = ends or (min([0, *filled]), max(filled, default=1))
    short = "z.1f" if 1 <= max(high, -low) < 100 else notation.even_format(filled)
    trace = {
        "type": "heatmap",
        "x": list(range(grid.x.bins)),
        "y": list(range(grid.y.bins)),
        "z": style.numbers(scores),
        "customdata": [
            [None if at is None else list(addresses[at]) for at in row] for row in places
        ],
        "text": [
            ["" if score is None else format(score, short) for score in row] for row in scores
        ],
        "texttemplate": "%{text}",
        "hoverinfo": "text",
        **{"colorscale": SCALE, "zmin": low, "zmax": high, "xgap": 1, "ygap": 1},
        "colorbar": {"title": {"text": style.plain(style.axis_title(metric)), "side": "right"}},
        "meta": style.tag("Robot", "fittest of its cell"),
    }

    def axis(along: Axis) -> Json:
        labels = [
            style.plain(label) for label in along.labels([robots[at] for at in elites.values()])
        ]
        ticks = {"tickvals": list(range(along.bins)), "ticktext": labels}
        return style.titled(style.axis_title(along.metric), showgrid=False, **ticks)

    note = f"The fittest robot of each cell; {len(elites):,} of {grid.size:,} cells hold one."
    return style.figure([trace], axis(grid.x), axis(grid.y), [note])

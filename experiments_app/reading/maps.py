"""A map of robots, as static/js/map.js draws it."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Q, QuerySet

from ..lab.analysis.figures import style
from ..lab.analysis.figures.elites import draw_map
from ..lab.core.maps import QD_SCORE, Axis, Grid
from ..lab.core.records import Json, Metric, Metrics
from ..lab.core.words import number, quantity
from ..models import Individual, Run
from . import champions, robots


class Elite(NamedTuple):
    """A cell's robot, without its genome."""

    run: Run
    number: int
    born: int
    score: float
    metrics: Metrics


def elites(grid: Grid, run: Run, among: QuerySet[Individual]) -> list[Elite]:
    rows = among.values_list("number", "born", "score", "metrics")
    scored = [Elite(run, n, born, score, of) for n, born, score, of in rows if score is not None]
    return best_of(grid, scored)


def best_of(grid: Grid, candidates: Sequence[Elite]) -> list[Elite]:
    return [candidates[place] for place in grid.elites(candidates).values()]


def run_map(grid: Grid, run: Run, generation: int | None = None) -> Json:
    """As it is now, or as it was after that generation."""
    alive = Q(died=None)
    if generation is not None:
        alive = Q(born__lte=generation) & (alive | Q(died__gt=generation))
    shown = elites(grid, run, run.individuals.filter(alive))
    qd_score = number(grid.measures(shown)[QD_SCORE.key])
    when = "" if generation is None else f" in generation {generation:,}"
    summary = f"{len(shown):,} of {grid.size:,} cells{when} · QD score {qd_score}"
    return map_json(grid, shown, shown) | {"summary": summary}


def map_json(
    grid: Grid, shown: Sequence[Elite], peers: Sequence[Elite], with_runs: bool = False
) -> Json:
    """Cells are shaded on a scale that holds all of the `peers`."""
    axes = {"x": _axis(grid.x, shown), "y": _axis(grid.y, shown)}
    if not shown:
        return axes | {"cells": []}
    condition = shown[0].run.condition
    study, settings = condition.experiment.study, condition.settings
    main = robots.metric(study.robot_metrics_of([settings]), study.headline(settings)[1])
    assert main
    low, high = min(0, *(each.score for each in peers)), max(each.score for each in peers)
    fittest = max(shown, key=lambda each: (each.score, -each.number))
    artefacts = champions.artefacts({each.run for each in shown})

    def cell(column: int, row: int, robot: Elite) -> Json:
        places = [_fact(axis.metric, robot.metrics[axis.metric.key]) for axis in grid]
        origin = f" of replicate {robot.run.replicate}" if with_runs else ""
        return {
            **{"column": column, "row": row, "run": robot.run.pk, "number": robot.number},
            "shade": round((robot.score - low) / (high - low), 3) if high > low else 0,
            "value": f"{robot.score:z.1f}" if abs(robot.score) < 10 else number(robot.score),
            "headline": _fact(main, robot.score),
            "facts": [*places, f"Robot {robot.number:,}{origin}, generation {robot.born:,}"],
            "isFittest": robot is fittest,
            "isArtefact": (robot.run.pk, robot.number) in artefacts,
        }

    return axes | {
        "cells": [cell(*at, shown[place]) for at, place in sorted(grid.elites(shown).items())],
        "scale": {"label": main.label, "low": number(low), "high": quantity(high, main)},
        "figure": _figure(grid, shown, main, (low, high)),
        "edition": condition.experiment.edition,
    }


def _figure(grid: Grid, shown: Sequence[Elite], main: Metric, ends: tuple[float, float]) -> Json:
    """What its Save menu saves."""
    figure = draw_map(grid, shown, [[each.run.pk, each.number] for each in shown], main, ends)
    for run in dict.fromkeys(each.run for each in shown):
        figure = style.with_run(figure, run.pk, run.condition.name, run.replicate)
    return figure


def _axis(axis: Axis, shown: Sequence[Elite]) -> Json:
    metric = axis.metric
    marks = {"labels": axis.labels(shown)} if axis.is_count else {"ticks": axis.ticks(shown)}
    return {"title": style.axis_title(metric), "help": metric.help, "bins": axis.bins, **marks}


def _fact(metric: Metric, value: float | None) -> str:
    return f"{metric.label}: {quantity(value, metric)}"

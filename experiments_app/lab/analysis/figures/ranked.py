"""More conditions than colours: all in order of their final values, the first in colour."""

from collections.abc import Sequence
from dataclasses import replace

from ...core.records import Json, Metric
from ...core.results import Results
from ..runs import finished
from ..statistics import Group
from . import style
from .boxes import draw_finals
from .over_time import View, draw_curves
from .style import Series

MOST_IN_COLOUR = len(style.PALETTE)
GREY = "#a9b1bc"


def ranking(groups: Sequence[Group]) -> list[int]:
    """Their places, highest first, and those without a value last."""
    valued = [place for place, group in enumerate(groups) if group.n]
    valued.sort(key=lambda place: groups[place].height, reverse=True)
    return valued + [place for place, group in enumerate(groups) if not group.n]


def colour_of(rank: int) -> str:
    return style.colour(rank) if rank < MOST_IN_COLOUR else GREY


def curves(results: Results, metric: Metric, order: Sequence[int], view: View) -> Json:
    first = _series(results, metric, order)[:MOST_IN_COLOUR]
    which = "highest" if any(finished(each.runs) for each in first) else "first"
    note = f"The {which} {len(first)} of {len(order)} conditions."
    figure = draw_curves(first, metric, view, results.study.logarithmic_generations, [note])
    return style.with_runs(figure, results)


def finals(results: Results, metric: Metric, order: Sequence[int]) -> Json:
    return style.with_runs(draw_finals(_series(results, metric, order), metric), results)


def _series(results: Results, metric: Metric, order: Sequence[int]) -> list[Series]:
    every = style.series_of(results, metric.key)
    return [replace(every[place], colour=colour_of(rank)) for rank, place in enumerate(order)]

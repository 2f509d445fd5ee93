"""Pictures of robots side by side, all at one scale: a gallery, and the filmstrip of a gait."""

from collections.abc import Collection
from typing import Any

from ...core.errors import InputError
from ...core.film import Film
from ...core.records import Json, Metric
from ...core.settings import Settings
from ...core.study import Study
from ...core.words import UNDEFINED, listed, lowered
from ...files.sources import Source, as_results
from .. import notation
from . import style
from .shelves import MOST_ACROSS, Cell, Shelf, shelves

MOST_BODIES, MOST_OF_A_CONDITION = 60, 10
FRAMES, MOST_FRAMES = 8, 48
ACROSS = 4  # where one more would save no row
DAGGER = "†"


def gallery(results: Source, *, artefacts: Collection[tuple[int, int]] = ()) -> Json:
    """The champions of each condition's finished runs, the best first.

    `artefacts` are the run ids and numbers of the robots to mark as such.
    """
    results = as_results(results)
    study = results.study
    limit = min(max(MOST_BODIES // len(results.conditions), 1), MOST_OF_A_CONDITION)
    found = [
        (each, headline_metric(study, each.settings), ranked)
        for each in results.conditions
        if (ranked := sorted(each.champions().items(), key=lambda pair: -(pair[1].score or 0)))
    ]
    if not found:
        return style.empty("", "", "No run has finished yet.")
    values = [
        robot.metrics.get(m.key) or 0 for _, m, ranked in found for _, robot in ranked[:limit]
    ]
    even, drawn = notation.even_format(values), []
    for condition, metric, ranked in found:
        cells = []
        for run_id, robot in ranked[:limit]:
            study.check_robot(condition.settings, robot)  # it may come from anyone's file
            value, opens = robot.metrics.get(metric.key), (run_id, robot.number)
            label = (UNDEFINED if value is None else format(value, even)) + DAGGER * (
                opens in artefacts
            )
            cells.append(Cell(study.picture(condition.settings, robot), label, value, opens))
        drawn.append(Shelf(condition.name, cells, style.axis_title(metric)))

    measures = list(dict.fromkeys(lowered(shelf.quantity) for shelf in drawn))
    notes = [f"Under each run's champion: {listed(measures)}."]
    if len(values) < (every := sum(len(ranked) for _, _, ranked in found)):
        notes.append(f"Showing the best of each condition: {len(values)} of {every:,}.")
    if any(DAGGER in cell.label for shelf in drawn for cell in shelf.cells):
        notes.append(f"{DAGGER} An artefact of the simulator.")
    most = max(len(shelf.cells) for shelf in drawn)
    across = ACROSS if MOST_ACROSS < most <= 2 * ACROSS else min(most, MOST_ACROSS)
    figure = shelves(drawn, across, "Champions at one scale", notes, study.picture_unit)
    return style.with_runs(figure, results)


def filmstrip(
    film: Film, start: float | None = None, end: float | None = None, frames: int = FRAMES
) -> Json:
    """Evenly spaced moments, by default of one cycle of the gait in the middle of the trial."""
    if not 2 <= frames <= MOST_FRAMES:
        raise InputError(f"frames: should be from 2 to {MOST_FRAMES}")
    cycle = film.cycle[1] - film.cycle[0]
    if start is None:
        start = film.cycle[0] if end is None else max(end - cycle, 0)
    if end is None:
        end = min(start + cycle, film.seconds)
    if not 0 <= start < end <= film.seconds + 0.05:  # the last frame may fall just short
        raise InputError(f"Choose a start and a later end, from 0 to {film.seconds:.4g} s.")
    moments = [round(start + (end - start) * k / (frames - 1), 2) for k in range(frames)]
    pictures, note = film.stills(moments)
    cells = [Cell(each, f"{at:.2f} s", at) for each, at in zip(pictures, moments, strict=True)]
    rows = [Shelf("", cells[k : k + ACROSS], "Time (s)") for k in range(0, frames, ACROSS)]
    figure = shelves(rows, min(frames, ACROSS), f"Gait from {start:.2f} s to {end:.2f} s", [note])
    return style.with_meta(figure, moments=[start, end])


def headline_metric(study: Study[Any], settings: Settings) -> Metric:
    key = study.headline(settings)[1]
    return next(metric for metric in study.robot_metrics_of([settings]) if metric.key == key)

"""The maps among an experiment's findings: one for each condition, over all its runs."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from statistics import median
from typing import NamedTuple

from ..lab.analysis import figures
from ..lab.core.maps import MAP_COVERAGE, QD_SCORE, Grid
from ..lab.core.records import Json
from ..lab.core.study import SCORE
from ..lab.core.words import counted, number
from ..models import Condition, Experiment, Individual, Run
from ..models.fields import encode
from ..reading import maps, robots
from ..reading.for_analysis import results_of
from ..reading.run_cache import RunCache

MOST_MAPS = 24
PICTURE_BYTES, ROBOT_BYTES = 8_000_000, 5_000_000  # on the offline page, before packing
CACHED_ELITES = 20_000  # for each grid


class _Mapped(NamedTuple):
    condition: Condition
    grid: Grid
    is_borrowed: bool  # the grid is another condition's, and played no part in its selection


def findings_maps(experiment: Experiment) -> Json:
    """Empty unless a condition keeps a map."""
    mapped = list(_mapped(experiment))
    if not mapped:
        return {}
    study, shown = experiment.study, mapped[:MOST_MAPS]
    by_run = [_elites_by_run(experiment, each) for each in shown]
    pooled = [
        maps.best_of(each.grid, [robot for elites in runs for robot in elites])
        for each, runs in zip(shown, by_run, strict=True)
    ]
    scales = [study.scale(each.condition.settings, SCORE) for each in shown]
    peers: dict[str, list[maps.Elite]] = defaultdict(list)
    for scale, elites in zip(scales, pooled, strict=True):
        peers[scale] += elites
    own = [each.condition for each in mapped if not each.is_borrowed]
    results = results_of(experiment, experiment.runs.filter(condition__in=own))
    return {
        "maps": [
            maps.map_json(each.grid, elites, peers[scale], with_runs=len(runs) > 1)
            | _heading(each, runs, len(elites))
            for each, runs, elites, scale in zip(shown, by_run, pooled, scales, strict=True)
        ],
        "leftOut": len(mapped) - len(shown),
        "charts": {
            each.key: figures.curves(results, each.key) for each in (MAP_COVERAGE, QD_SCORE)
        },
    }


def saved_maps(experiment: Experiment, blind: bool) -> tuple[Json, dict[str, Json | None]]:
    """For a page with no server: the maps with their pictures, and their robots by "run/number".

    The fittest cells come first. One for which there is no room has "" and None.
    """
    found, saved = findings_maps(experiment), {}
    runs = experiment.runs.prefetch_related("condition__experiment").in_bulk() if found else {}
    cells = (cell for each in found.get("maps", ()) for cell in each["cells"])
    room_for_pictures, room_for_robots = PICTURE_BYTES, ROBOT_BYTES
    for cell in sorted(cells, key=lambda cell: -cell["shade"]):
        run, picture, shown = runs[cell["run"]], "", None
        if room_for_pictures > 0 and (robot := Individual.find(run.pk, cell["number"])):
            picture = robots.picture(experiment.study, run.condition.settings, robot)
            shown = robots.robot_json(run, robot, blind) if room_for_robots > 0 else None
        cell["picture"], saved[f"{run.pk}/{cell['number']}"] = picture, shown
        room_for_pictures -= len(picture)
        room_for_robots -= len(encode(shown))
    return found, saved


def _mapped(experiment: Experiment) -> Iterator[_Mapped]:
    """A condition without a map is laid out on the first one whose metrics it records."""
    study = experiment.study
    grids = {each: study.map_grid(each.settings) for each in experiment.conditions.all()}
    on_offer = list(dict.fromkeys(filter(None, grids.values())))
    for condition, own in grids.items() if on_offer else ():
        recorded = study.robot_metrics_of([condition.settings])
        fitting = (grid for grid in on_offer if all(axis.metric in recorded for axis in grid))
        if grid := own or next(fitting, None):
            yield _Mapped(condition, grid, is_borrowed=not own)


@lru_cache(8)
def _cache_for(grid: Grid) -> RunCache[list[maps.Elite]]:
    return RunCache(CACHED_ELITES, lambda elites: len(elites) + 1)


def _elites_by_run(experiment: Experiment, mapped: _Mapped) -> list[list[maps.Elite]]:
    runs = {run.pk: run for run in mapped.condition.runs.exclude(score=None)}

    def read(run: Run) -> list[maps.Elite]:
        among = run.individuals.all() if mapped.is_borrowed else run.individuals.filter(died=None)
        return maps.elites(mapped.grid, run, among)

    found = _cache_for(mapped.grid).get(
        experiment, runs.values(), lambda ids: {pk: read(runs[pk]) for pk in ids}
    )
    # A cached robot holds its run as that was when it was read.
    return [[robot._replace(run=run) for robot in found[pk]] for pk, run in runs.items()]


def _heading(mapped: _Mapped, runs: Sequence[Sequence[maps.Elite]], filled: int) -> Json:
    grid, condition = mapped.grid, mapped.condition
    summary = f"{filled:,} of {grid.size:,} cells"
    if measures := [grid.measures(elites) for elites in runs]:
        coverage, qd_score = (
            number(median(each[metric.key] for each in measures))
            for metric in (MAP_COVERAGE, QD_SCORE)
        )
        pooled = f" in {counted(len(runs), 'run')} · median of a run:" if len(runs) > 1 else " ·"
        summary += f"{pooled} coverage {coverage}, QD score {qd_score}"
    return {
        "name": condition.name,
        "colour": figures.colour(condition.position),
        "summary": summary,
        "isBorrowed": mapped.is_borrowed,
    }

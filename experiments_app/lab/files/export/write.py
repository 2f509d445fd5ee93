"""An export's tables, written piece by piece so that memory stays flat."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import orjson

from ...core.records import Individual, Metric
from ...core.results import COUNTERS, Results, RunResult, Status
from ...core.settings import extras
from ..spreadsheets import csv_text, number_lines
from . import columns

ROWS_PER_CHUNK = 500


def _chunks(header: Sequence[str], rows: Iterator[Sequence[Any]]) -> Iterator[str]:
    yield csv_text([header])
    while chunk := csv_text(islice(rows, ROWS_PER_CHUNK)):
        yield chunk


def runs_csv(results: Results) -> Iterator[str]:
    """A row per run. Only a finished run has final metrics."""
    keys = [metric.key for metric in results.metrics]

    settings = _setting_columns(results)

    def row(place: int, name: str, run: RunResult) -> list[Any]:
        last = run.history.last if run.status == Status.FINISHED else {}
        return [
            *(name, run.replicate, run.seed, run.status),
            *(run.generations, run.trials, run.simulations, round(run.cpu_seconds, 3)),
            *map(last.get, keys),
            "; ".join(f"{name} {version}" for name, version in run.software.items()),
            *(cells[place] for cells in settings.values()),
        ]

    conditions = enumerate(results.conditions)
    rows = (row(place, each.name, run) for place, each in conditions for run in each.runs)
    return _chunks([*columns.RUN_FACTS, *keys, columns.SOFTWARE, *settings], rows)


def _setting_columns(results: Results) -> dict[str, list[Any]]:
    """Each with a cell for every condition. A file would be repeated whole, so it is numbered."""
    fields = results.conditions[0].settings.fields()
    files = {key for key, info in fields.items() if extras(info).get("widget") == "file"}

    def cells(key: str, values: list[Any]) -> Iterator[Any]:
        texts = list(dict.fromkeys(filter(None, values))) if key in files else []
        for value in values:
            if isinstance(value, list):
                yield " ".join(map(str, value))
            elif isinstance(value, bool):
                yield str(value).lower()
            else:
                yield f"file {texts.index(value) + 1}" if value in texts else value

    differences = results.differences.items()
    return {columns.SETTING + key: list(cells(key, values)) for key, values in differences}


def samples_csv(metrics: Sequence[Metric], runs: Iterable[tuple[str, RunResult]]) -> Iterator[str]:
    """A row per sample, from (condition name, run) in the order wanted."""
    keys = [*COUNTERS, *(metric.key for metric in metrics)]
    yield csv_text([[*columns.RUN, *keys]])
    for name, run in runs:
        if len(run.history):
            which_run = csv_text([[name, run.replicate]]).removesuffix("\n")
            table = np.column_stack([run.history[key] for key in keys])
            yield "".join(f"{which_run},{line}\n" for line in number_lines(table))


def individuals_csv(
    metrics: Sequence[Metric], rows: Iterable[tuple[str, int, Individual, int | None]]
) -> Iterator[str]:
    """A row per robot, from (condition name, replicate, robot, generation of death)."""
    taken = {*columns.ROBOT_FACTS, *columns.ROBOT_TEXTS}
    keys = [metric.key for metric in metrics if metric.key not in taken]

    def row(name: str, replicate: int, robot: Individual, died: int | None) -> list[Any]:
        return [
            *(name, replicate, robot.number, robot.born, died),
            " ".join(map(str, robot.parents)),
            robot.score,
            *map(robot.metrics.get, keys),
            robot.note,
            orjson.dumps(robot.genome).decode(),
            None if robot.learned is None else orjson.dumps(robot.learned).decode(),
        ]

    header = [*columns.ROBOT_FACTS, *keys, *columns.ROBOT_TEXTS]
    return _chunks(header, (row(*each) for each in rows))


def table_csv(results: Results, name: str) -> Iterator[str]:
    """One table of results that are in memory, just as a site would export it."""
    if name == columns.RUNS:
        return runs_csv(results)
    by_name = sorted(results.conditions, key=lambda condition: condition.name)
    runs = [(condition.name, run) for condition in by_name for run in condition.runs]
    if name == columns.SAMPLES:
        return samples_csv(results.metrics, runs)
    robots = (
        (condition, run.replicate, *run.robots[number])
        for condition, run in runs
        for number in sorted(run.robots)
    )
    return individuals_csv(results.robot_metrics, robots)

"""An export as results. Its tables may have been sorted, or saved again, in a spreadsheet."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import ValidationError

from ...core.errors import InputError
from ...core.results import COUNTERS, ConditionResult, History, Results, RunResult, Status
from ...core.typed import read_toml
from ...definition import Definition
from ..blame import within
from ..spreadsheets import FIRST_ROW, numbers, read_table
from . import columns
from .container import Container
from .robots import ExportedRobots
from .rows import RunKey, metric_columns, rows_by_run

if TYPE_CHECKING:
    from pandas import DataFrame


def read_export(export: Container, origin: str) -> Results:
    """`origin` names the export in refusals that come later, when its robots are read."""
    definition_file, runs_file, samples_file = map(export.require, columns.NAMES[:3])
    with within(columns.DEFINITION):
        definition = _definition(definition_file)
    study, settings = definition.study, [each.settings for each in definition.conditions]
    with within(columns.SAMPLES):
        table = read_table(samples_file, [*columns.RUN, *COUNTERS])
        keys = metric_columns(table, study.metrics_of(settings), [*columns.RUN, *COUNTERS])
        histories = _histories(table, (*COUNTERS, *keys))
    robots = ExportedRobots(export.read(columns.INDIVIDUALS), definition, origin)
    with within(columns.RUNS):
        table = read_table(runs_file, columns.RUN_FACTS)
        runs = dict(_runs(table, definition, histories, robots))
    by_condition: dict[str, list[RunResult]] = {each.name: [] for each in definition.conditions}
    for (name, _), run in sorted(runs.items()):
        _require_last_sample(name, run)
        by_condition[name].append(run)
    conditions = [
        ConditionResult.with_robots(each.name, each.settings, by_condition[each.name])
        for each in definition.conditions
    ]
    return Results(definition.name, study, definition.seed, conditions)


def _definition(data: bytes) -> Definition:
    values = read_toml(data.decode("utf-8-sig", "replace"))
    with suppress(AttributeError, KeyError, TypeError, ValidationError):
        return Definition.stored(values)
    return Definition.parse(values)  # it has been edited, so check it as any definition file


def _histories(table: "DataFrame", keys: tuple[str, ...]) -> dict[RunKey, History]:
    generations = numbers(table, ["generation"], whole=True)[:, 0]
    values = numbers(table, keys)
    histories = {}
    for run, rows in rows_by_run(table).items():
        _, in_order = np.unique(generations[rows], return_index=True)
        if len(in_order) < len(rows):
            raise InputError(f"a generation of {run} is listed twice")
        histories[run] = History(keys, values[rows[in_order]])
    return histories


def _runs(
    table: "DataFrame",
    definition: Definition,
    histories: Mapping[RunKey, History],
    robots: ExportedRobots,
) -> Iterator[tuple[RunKey, RunResult]]:
    places = {each.name: place for place, each in enumerate(definition.conditions)}
    counters = numbers(table, columns.RUN_COUNTERS, whole=True).astype(int).tolist()
    seconds = numbers(table, ["cpu_seconds"])[:, 0].tolist()
    cells = table.astype(object).fillna("").to_dict("records")
    for run, (row, *again) in rows_by_run(table).items():
        with within(f"row {table.index[row] + FIRST_ROW:,}"):
            if run.condition not in places:
                known = ", ".join(f"“{name}”" for name in places)
                raise InputError(f"“{run.condition}” is none of the conditions {known}")
            if run.replicate < 1:
                raise InputError("replicates are counted from 1")
            if again:
                raise InputError(f"{run} is listed twice")
            seed = cells[row]["seed"]
            if not isinstance(seed, int):  # a spreadsheet has rounded it, as to 2.81475E+14
                seed = definition.run_seed(places[run.condition], run.replicate)
            generations, trials, simulations = counters[row]
            result = RunResult(
                run.replicate,
                seed,
                _status(cells[row]["status"]),
                histories.get(run, History()),
                generations,
                trials,
                simulations,
                seconds[row],
                _software(cells[row].get(columns.SOFTWARE, "")),
                id=int(row) + 1,
                robots=robots.of_run(run),
            )
        yield run, result


def _status(cell: Any) -> Status:
    try:
        return Status(str(cell).strip().lower())
    except ValueError:
        raise InputError(f"status should be one of {', '.join(Status)}") from None


def _software(cell: Any) -> dict[str, str]:
    pairs = (each.strip().partition(" ") for each in str(cell).split(";"))
    return {name: version for name, _, version in pairs if name}


def _require_last_sample(condition: str, run: RunResult) -> None:
    """An earlier sample would pass for the run's final values."""
    last = run.generations - 1
    if run.status == Status.FINISHED and not (run.history["generation"] >= last).any():
        raise InputError(
            f"{columns.SAMPLES}: generation {last:,}, the last of "
            f"{RunKey(condition, run.replicate)}, is missing. To leave a run out, delete its row "
            f"of {columns.RUNS}."
        )

"""Stored results, in the shape that `lab.analysis` takes."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from django.db.models import F, QuerySet

from ..lab.core import records
from ..lab.core.results import ConditionResult, History, Results, RunResult, Status
from ..models import Condition, Experiment, Individual, Run, Samples
from .run_cache import RunCache

CACHE_BYTES = 400_000_000  # ten times the grasping paper's samples, and some to spare
BATCH = 500
READ = (
    *("pk", "condition_id", "step", "replicate", "seed", "status"),
    *("generations", "trials", "simulations", "cpu_seconds", "software"),
)
NO_SAMPLES = History()

_histories: RunCache[History] = RunCache(CACHE_BYTES, lambda history: history.values.nbytes + 2_000)


def results_of(experiment: Experiment, runs: QuerySet[Run] | None = None) -> Results:
    """All of an experiment's runs or some, in a few queries however many they are."""
    # Plain rows, since making thousands of model instances would take longer than the analysis.
    chosen: list[Any] = list(
        (experiment.runs if runs is None else runs).values_list(*READ, named=True)
    )
    begun = [run for run in chosen if run.step]
    histories = _histories.get(experiment, begun, partial(_read_histories, experiment))
    return results_with(experiment, chosen, histories)


def results_with(
    experiment: Experiment, runs: Iterable[Run], histories: dict[int, History]
) -> Results:
    conditions = list(experiment.conditions.all())
    by_condition: dict[int, list[RunResult]] = {condition.pk: [] for condition in conditions}
    for run in runs:
        by_condition[run.condition_id].append(run_result(run, histories.get(run.pk, NO_SAMPLES)))
    results = [
        ConditionResult(c.name, c.settings, by_condition[c.pk], partial(_champions, c))
        for c in conditions
    ]
    return Results(experiment.name, experiment.study, experiment.seed, results)


def run_result(run: Run, history: History) -> RunResult:
    return RunResult(
        run.replicate,
        run.seed,
        Status(run.status),
        history,
        run.generations,
        run.trials,
        run.simulations,
        run.cpu_seconds,
        run.software,
        id=run.pk,
    )


def _read_histories(experiment: Experiment, ids: set[int]) -> dict[int, History]:
    samples = Samples.objects.filter(run__experiment=experiment)
    chosen = samples.filter(run__in=ids) if len(ids) <= BATCH else samples
    return {run: history for run, history in chosen.histories().items() if run in ids}


def _champions(condition: Condition) -> dict[int, records.Individual]:
    champions = Individual.objects.filter(
        run__condition=condition, run__status=Status.FINISHED, number=F("run__champion")
    )
    return {champion.run_id: champion.record for champion in champions.order_by()}

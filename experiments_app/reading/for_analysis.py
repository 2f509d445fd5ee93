"""Stored results, in the shape that `lab.analysis` takes."""

import threading
from collections.abc import Hashable, Iterable, Sequence
from functools import partial

from cachetools import LRUCache
from django.db.models import F, QuerySet

from ..lab.core import records
from ..lab.core.results import ConditionResult, History, Results, RunResult, Status
from ..models import Condition, Experiment, Individual, Run, Samples

CACHE_BYTES = 400_000_000  # ten times the grasping paper's samples, and some to spare
BATCH = 500

# By run, with the step at which it was read. The step rises with every change to the samples.
_histories: LRUCache[Hashable, tuple[int, History]] = LRUCache(
    CACHE_BYTES, lambda entry: entry[1].values.nbytes + 500
)
_histories_lock = threading.Lock()


def results_of(experiment: Experiment, runs: QuerySet[Run] | None = None) -> Results:
    """All of an experiment's runs or some, in a few queries however many they are."""
    chosen = list(experiment.runs.all() if runs is None else runs)
    histories = _cached_histories(experiment, chosen)
    return results_with(experiment, chosen, histories)


def results_with(
    experiment: Experiment, runs: Iterable[Run], histories: dict[int, History]
) -> Results:
    conditions = list(experiment.conditions.all())
    by_condition: dict[int, list[RunResult]] = {condition.pk: [] for condition in conditions}
    for run in runs:
        by_condition[run.condition_id].append(run_result(run, histories.get(run.pk, History())))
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


def _cached_histories(experiment: Experiment, runs: Sequence[Run]) -> dict[int, History]:
    steps = {run.pk: run.step for run in runs if run.step}
    with _histories_lock:
        # A restored backup can repeat ids, but not the moment of creation.
        cached = {pk: _histories.get((experiment.created, pk)) for pk in steps}
    found = {pk: entry[1] for pk, entry in cached.items() if entry and entry[0] == steps[pk]}
    missing = steps.keys() - found.keys()
    samples = Samples.objects.filter(run__experiment=experiment)
    if missing:
        chosen = samples.filter(run__in=missing) if len(missing) <= BATCH else samples
        fresh = {row.run_id: row.history for row in chosen if row.run_id in missing}
        with _histories_lock:
            for pk, history in fresh.items():
                _histories[experiment.created, pk] = steps[pk], history
        found |= fresh
    return found


def _champions(condition: Condition) -> dict[int, records.Individual]:
    champions = Individual.objects.filter(
        run__condition=condition, run__status=Status.FINISHED, number=F("run__champion")
    )
    return {champion.run_id: champion.record for champion in champions.order_by()}

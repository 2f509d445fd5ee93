"""Stored results, in the shape that `lab.analysis` takes."""

import threading
from collections.abc import Hashable, Iterable, Sequence
from functools import partial

from cachetools import LRUCache
from django.db.models import F, QuerySet

from .lab import records
from .lab.results import ConditionResult, History, Results, RunResult, Status
from .models import Condition, Experiment, Individual, Run, Samples

CACHE_BYTES = 400_000_000  # ten times the grasping paper's samples, and some to spare
BATCH = 500

# A run's step rises with every change to its samples, so an entry is never stale.
_histories: LRUCache[Hashable, History] = LRUCache(CACHE_BYTES, lambda h: h.values.nbytes + 500)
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
    # A restored backup can repeat ids, but not the moment of creation.
    keys = {run.pk: (experiment.created, run.pk, run.step) for run in runs if run.step}
    with _histories_lock:
        found = {pk: _histories[key] for pk, key in keys.items() if key in _histories}
    missing = keys.keys() - found.keys()
    samples = Samples.objects.filter(run__experiment=experiment)
    if missing:
        chosen = samples.filter(run__in=missing) if len(missing) <= BATCH else samples
        fresh = {row.run_id: row.history for row in chosen if row.run_id in missing}
        with _histories_lock:
            _histories.update((keys[pk], history) for pk, history in fresh.items())
        found |= fresh
    return found


def _champions(condition: Condition) -> dict[int, records.Individual]:
    champions = Individual.objects.filter(
        run__condition=condition, run__status=Status.FINISHED, number=F("run__champion")
    )
    return {champion.run_id: champion.record for champion in champions.order_by()}

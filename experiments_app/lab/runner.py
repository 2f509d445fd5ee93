"""The plain loop over a study's four steps, with no database. Workers must give the same."""

import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from . import catalog
from .core.records import Individual, Job, Json, Step
from .core.results import ConditionResult, History, Results, RunResult, Status
from .core.settings import Settings
from .core.study import Study
from .definition import Definition

SLICE_SECONDS = 1.0


def finish(study: Study[Any], job: Job, slice_seconds: float = SLICE_SECONDS) -> Json:
    """Work on a job until it is done."""
    payload = job.payload
    while not (outcome := study.work(payload, time.monotonic() + slice_seconds)).done:
        payload = outcome.data
    return outcome.data


def steps(study: Study[Any], state: Json, slice_seconds: float = SLICE_SECONDS) -> Iterator[Step]:
    """Evolve from `state` to the end of its run."""
    while jobs := study.jobs(state):
        step = study.absorb(state, [finish(study, job, slice_seconds) for job in jobs])
        state = step.state
        yield step


def run(definition: Definition) -> Results:
    """Run a whole experiment in this process."""
    definition.require_launchable()
    runs: dict[str, list[RunResult]] = {condition.name: [] for condition in definition.conditions}
    champions: dict[str, dict[int, Individual]] = {name: {} for name in runs}
    ids = count(1)
    # Founding conditions come first, since the others need their champions.
    for condition in sorted(definition.conditions, key=lambda c: c.settings.founder_condition):
        source = condition.settings.founder_condition
        for replicate in range(1, condition.replicates + 1):
            seed = definition.run_seed(definition.conditions.index(condition), replicate)
            founder = champions[source].get(runs[source][replicate - 1].id) if source else None
            result, champion = _run_one(
                definition.study, condition.settings, replicate, seed, founder
            )
            runs[condition.name].append(result := replace(result, id=next(ids)))
            if champion:
                champions[condition.name][result.id] = champion
    conditions = [
        ConditionResult(each.name, each.settings, runs[each.name], champions[each.name].copy)
        for each in definition.conditions
    ]
    return Results(definition.name, definition.study, definition.seed, conditions)


def _run_one(
    study: Study[Any], settings: Settings, replicate: int, seed: int, founder: Individual | None
) -> tuple[RunResult, Individual | None]:
    started = time.process_time()
    history, champion = History(), None
    for step in steps(study, study.start(settings, seed, founder)):
        history = history.extended(step.samples)
        champion = next((r for r in step.individuals if r.number == step.champion), champion)
    result = RunResult(
        replicate,
        seed,
        Status.FINISHED,
        history,
        step.generations,
        step.trials,
        step.simulations,
        time.process_time() - started,
        catalog.software(study, settings),
    )
    return result, champion

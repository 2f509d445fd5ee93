"""The plain loop over a study's four steps, with no database. Workers must give the same."""

import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from . import catalog
from .core.jobs import SLICE_SECONDS, finish
from .core.records import Individual, Json, Step
from .core.results import ConditionResult, History, Kept, RunResult, Status
from .core.settings import Settings
from .core.study import Study
from .definition import Definition
from .library.experiment import ExperimentResults


def steps(study: Study[Any], state: Json, slice_seconds: float = SLICE_SECONDS) -> Iterator[Step]:
    """Evolve from `state` to the end of its run."""
    while jobs := study.jobs(state):
        step = study.absorb(state, [finish(study, job, slice_seconds) for job in jobs])
        state = step.state
        yield step


def run(definition: Definition) -> ExperimentResults:
    """Run a whole experiment in this process."""
    definition.require_launchable()
    runs: dict[str, list[RunResult]] = {condition.name: [] for condition in definition.conditions}
    ids = count(1)
    # Founding conditions come first, since the others need their champions.
    for condition in sorted(definition.conditions, key=lambda c: c.settings.founder_condition):
        source = condition.settings.founder_condition
        for replicate in range(1, condition.replicates + 1):
            seed = definition.run_seed(definition.conditions.index(condition), replicate)
            founder = _champion(runs[source][replicate - 1]) if source else None
            result = _run_one(definition.study, condition.settings, replicate, seed, founder)
            runs[condition.name].append(replace(result, id=next(ids)))
    conditions = [
        ConditionResult.with_robots(each.name, each.settings, runs[each.name])
        for each in definition.conditions
    ]
    return ExperimentResults(definition.name, definition.study, definition.seed, conditions)


def _champion(run: RunResult) -> Individual | None:
    return None if run.champion is None else run.robots[run.champion].robot


def _run_one(
    study: Study[Any], settings: Settings, replicate: int, seed: int, founder: Individual | None
) -> RunResult:
    started = time.process_time()
    history = History()
    robots: dict[int, Individual] = {}
    deaths: dict[int, int] = {}
    for step in steps(study, study.start(settings, seed, founder)):
        history = history.extended(step.samples)
        for robot in step.individuals:
            robots.setdefault(robot.number, robot)  # a champion may come back
        deaths |= step.deaths
    return RunResult(
        replicate,
        seed,
        Status.FINISHED,
        history,
        step.generations,
        step.trials,
        step.simulations,
        time.process_time() - started,
        catalog.software(study, settings),
        robots={number: Kept(robot, deaths.get(number)) for number, robot in robots.items()},
    )

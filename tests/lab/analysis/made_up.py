"""Results with chosen numbers, in a study that declares only what analysis reads."""

from itertools import count
from types import SimpleNamespace

import numpy as np

from experiments_app.lab import catalog
from experiments_app.lab.core.records import Metric
from experiments_app.lab.core.results import (
    COUNTERS,
    ConditionResult,
    History,
    Results,
    RunResult,
    Status,
)
from experiments_app.lab.core.sampling import next_sampled
from experiments_app.lab.core.settings import Settings

SPEED = Metric("speed", "Speed", "cm/s")
SIZE = Metric("size", "Size", "modules")
_ids = count(1)


def study(logarithmic=False):
    return SimpleNamespace(
        name="made-up",
        metrics_of=lambda conditions: [SPEED, SIZE],
        robot_metrics_of=lambda conditions: [SPEED, SIZE],
        logarithmic_generations=logarithmic,
        scale=lambda settings, metric: "",
    )


def grid(generations):
    sampled = [0]
    while sampled[-1] < generations - 1:
        sampled.append(next_sampled(sampled[-1] + 1, generations))
    return np.array(sampled, dtype=float)


def run(status=Status.FINISHED, generations=None, replicate=1, **metrics):
    """Each metric is a list of its samples. A generation builds 10 robots in 20 trials."""
    columns = [np.atleast_1d(np.array(values, dtype=float)) for values in metrics.values()]
    at = np.arange(len(columns[0])) if generations is None else np.asarray(generations)
    values = np.column_stack([at, 10 * (at + 1), 20 * (at + 1), 100 + at, *columns])
    history = History((*COUNTERS, *metrics), values)
    return RunResult(replicate, 7, status, history, len(at), 20 * len(at), id=next(_ids))


def ending(*values, key="speed"):
    """A finished run for each final value."""
    return [run(replicate=k, **{key: [0, value]}) for k, value in enumerate(values, 1)]


def results(conditions, logarithmic=False, generations=2):
    settings = Settings(generations=generations)
    made = [ConditionResult(name, settings, runs) for name, runs in conditions.items()]
    return Results("Made up", study(logarithmic), 1, made)


def many(conditions, replicates, generations):
    random, at = np.random.default_rng(1), grid(generations)
    return results(
        {
            f"Set {index}": [
                run(generations=at, replicate=k, speed=random.random(len(at)).cumsum() * index)
                for k in range(1, replicates + 1)
            ]
            for index in range(1, conditions + 1)
        },
        logarithmic=True,
        generations=generations,
    )


def condition(study_name, name, runs, champions=dict, **settings):
    """A condition of a real study, with made-up runs."""
    parsed = catalog.study(study_name).settings_model.parse(settings)
    return ConditionResult(name, parsed, runs, champions)


def experiment(study_name, *conditions):
    return Results("Made up", catalog.study(study_name), 1, conditions)


def walkers(alone, learning, **shared):
    """The locomotion paper's two arms, under names that do not give them away."""
    shared = {"feedback": False, **shared}
    return experiment(
        "locomotion",
        condition("locomotion", "B", learning, learning_trials=100, **shared),
        condition("locomotion", "A", alone, **shared),
    )


def ramps(*ends, key="speed_mean", shape=1.0):
    """Runs of 30 generations that rise from 0 to each end; below a `shape` of 1, early on."""
    return [run(**{key: end * np.linspace(0, 1, 30) ** shape}) for end in ends]

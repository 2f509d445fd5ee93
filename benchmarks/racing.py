"""What racing saves, and what it costs in speed.

    uv run python -m benchmarks.racing [lifetimes] [runs]

Each pair has the same seed, with racing and without, and the two take turns on one core.
"""

import sys
from collections.abc import Iterable

import numpy as np
from scipy.stats import bootstrap

from experiments_app import lab
from experiments_app.lab.core.records import Json
from experiments_app.lab.definition import Definition
from tests.lab.locomotion.runs import WALKERS

LEARNING = {"engine": "mujoco", "feedback": False, "learning_trials": 100}
RUNS, SMALL = 10, {"population": 8, "offspring": 4, "generations": 6}


def final_speed_and_cost(seed: int, settings: Json) -> tuple[float, float]:
    values = {"study": "locomotion", "seed": seed, "settings": LEARNING | settings}
    (run,) = lab.tables.runs_table(lab.run(Definition.parse(values))).itertuples()
    return run.speed_mean, run.cpu_seconds


def compare(title: str, designs: Iterable[Json]) -> None:
    pairs = [
        [final_speed_and_cost(seed, design | {"racing": racing}) for racing in (False, True)]
        for seed, design in enumerate(designs, 1)
    ]
    (speed, cost), (raced_speed, raced_cost) = np.transpose(pairs, (1, 2, 0))
    low, high = bootstrap(
        (raced_speed, speed), lambda a, b: a.sum() / b.sum(), paired=True, random_state=1
    ).confidence_interval
    print(
        f"{title}: {raced_cost.sum() / cost.sum():.0%} of {cost.sum():.0f} CPU-s; "
        f"{raced_speed.mean():.2f} against {speed.mean():.2f} cm/s, which is "
        f"{raced_speed.sum() / speed.sum():.0%} ({low:.0%} to {high:.0%})",
        flush=True,
    )


def lifetimes() -> None:
    """The ten smallest calibration walkers, each learning twice from random gaits."""
    alone = {"population": 2, "generations": 1, "mutation_rate": 0, "learning_start": "random"}
    smallest = sorted(WALKERS, key=lambda each: each["hinges"])[:10]
    compare("Lifetimes", (alone | {"genotype_file": each["genotype"]} for each in smallest))


def runs() -> None:
    compare("Whole runs", [SMALL] * RUNS)


if __name__ == "__main__":
    for name in sys.argv[1:] or ("lifetimes", "runs"):
        {"lifetimes": lifetimes, "runs": runs}[name]()

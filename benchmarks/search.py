"""What the further metrics cost, in CPU time.

uv run python -m benchmarks.search
"""

import time
from collections.abc import Callable
from typing import Any

from experiments_app.lab import runner
from experiments_app.lab.core.records import Individual
from experiments_app.lab.locomotion.design import Design
from experiments_app.lab.locomotion.evolution.bodies import Bodies
from experiments_app.lab.locomotion.evolution.breeding import Breeder
from experiments_app.lab.locomotion.metrics.distance import mean_distance
from experiments_app.lab.locomotion.settings import LocomotionSettings
from experiments_app.lab.locomotion.study import STUDY

RUN = {"engine": "mujoco", "population": 20, "offspring": 20, "generations": 6, "max_modules": 20}
METRICS = [(), ("diversity", "parent_likeness"), ("balance", "contacts", "straightness")]
LARGEST_POPULATION = 5_000


def seconds(work: Callable[..., Any], *arguments: Any) -> float:
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started


def evolve(metrics: tuple[str, ...]) -> None:
    settings = LocomotionSettings.parse(RUN | {"metrics": metrics})
    list(runner.steps(STUDY, STUDY.start(settings, 1, None)))


def diversity_of_a_generation() -> float:
    design = Design(LocomotionSettings.parse({"encoding": "tree"}))
    founders = Breeder(design, 1).founders(range(LARGEST_POPULATION))
    robots = [Individual(each.number, 0, each.genome, None, {}) for each in founders]
    bodies = Bodies(design)
    for robot in robots:  # as the generations before would have
        bodies.of(robot)
    return seconds(lambda: mean_distance([bodies.of(robot) for robot in robots]))


def main() -> None:
    evolve(())
    for metrics in METRICS:
        names = ", ".join(metrics) or "no further metric"
        print(f"a run with {names}: {seconds(evolve, metrics):.2f} s")
    milliseconds = 1000 * diversity_of_a_generation()
    print(f"diversity of {LARGEST_POPULATION:,} bodies: {milliseconds:.0f} ms")


if __name__ == "__main__":
    main()

"""Is the physics right? Runs every check, and exits with 1 if one fails.

uv run python -m benchmarks.physics_checks [ENGINE ...]
"""

import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from benchmarks.physics_robots import TRIAL_SECONDS, calibration_walkers, random_robots
from experiments_app.lab.locomotion.phenotype import Phenotype
from experiments_app.lab.physics.engine import ENGINES, Precision, installed_engines
from experiments_app.lab.physics.robot import Floats
from experiments_app.lab.physics.trial import Simulator

SPEED_KEPT = {"mujoco": (0.9, 1.1), "pybullet": (0.7, 1.3)}
CHANGE_AT_HALF_STEP = {"mujoco": 0.05, "pybullet": 0.15}


class Check(NamedTuple):
    name: str
    value: float  # not a number if any trial failed
    low: float
    high: float

    @property
    def passed(self) -> bool:
        return self.low <= self.value <= self.high


def speeds(
    engine: str,
    walkers: Iterable[Phenotype],
    precision: Precision | None = None,
    feedback: bool = False,
) -> Floats:
    """In cm/s."""
    found = []
    for walker in walkers:
        with Simulator(engine, walker.robot, precision=precision) as simulator:
            found.append(simulator.run(walker.controller(feedback), TRIAL_SECONDS).speed)
    return 100 * np.array(found, dtype=float)


def walker_checks(engine: str, smallest: int | None = None) -> Iterator[Check]:
    walkers, listed = (column[:smallest] for column in calibration_walkers())
    ours = speeds(engine, walkers)
    yield Check("walkers: median speed over listed", np.median(ours / listed), *SPEED_KEPT[engine])
    yield Check("walkers: fastest, cm/s", ours.max(), 0, 12)
    refined = speeds(engine, walkers, ENGINES[engine].precision.refined())
    change = np.median(np.abs(refined / ours - 1))
    yield Check("walkers: median change at half the step", change, 0, CHANGE_AT_HALF_STEP[engine])


def random_check(engine: str, feedback: bool, robots: int = 300) -> Check:
    mean = speeds(engine, islice(random_robots(), robots), feedback=feedback).mean()
    name = f"random robots, feedback {'on' if feedback else 'off'}: mean cm/s"
    return Check(name, mean, 0.15, 0.45)


def main() -> int:
    passed = True
    for engine in sys.argv[1:] or installed_engines():
        checks = [*walker_checks(engine), random_check(engine, False), random_check(engine, True)]
        for check in checks:
            outcome = f"{check.value:6.3f}  {'ok' if check.passed else 'FAILED'}"
            print(f"{engine:9}{check.name:42}{outcome}  ({check.low} to {check.high})", flush=True)
            passed &= check.passed
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())

"""Is the physics right? The tests run a part of these checks, and a benchmark runs all."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from experiments_app.lab.locomotion.body.modules import Module
from experiments_app.lab.locomotion.body.oscillator import STILL
from experiments_app.lab.locomotion.body.phenotype import Phenotype
from experiments_app.lab.locomotion.controllers.sine import Oscillators
from experiments_app.lab.physics.engine import Precision, usual_precision
from experiments_app.lab.physics.robot import Floats
from experiments_app.lab.physics.trial import Simulator
from experiments_app.lab.physics.world import Start, World
from tests.lab.physics.robots import TRIAL_SECONDS, calibration_walkers, random_robots

SPEED_KEPT = {"mujoco": (0.9, 1.1), "pybullet": (0.7, 1.3)}
CHANGE_AT_HALF_STEP = {"mujoco": 0.05, "pybullet": 0.15}
LONE_CORE = Phenotype((Module("core"),))
# The corners of what an experiment may ask for, and the defaults.
WORLDS = [
    *(World("flat", friction) for friction in (0.05, 2)),
    *(World("tilted", *pair) for pair in [(0.05, 2.6), (0.1, 5), (1, 5), (0.3, 15), (2, 30)]),
    *(World("tilted", 0.64, tilt) for tilt in (30, -30)),
    *(World("rough", f, bump_height=h) for f in (0.05, 1, 2) for h in (0.02, 0.05)),
]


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
    world: World = World(),  # noqa: B008 (it is immutable)
    start: Start = Start(),  # noqa: B008
) -> Floats:
    """In cm/s."""
    found = []
    for walker in walkers:
        with Simulator(engine, walker.robot, world, precision) as simulator:
            found.append(
                simulator.run(Oscillators.of(walker, feedback), TRIAL_SECONDS, start).speed
            )
    return 100 * np.array(found, dtype=float)


def walker_checks(engine: str, smallest: int | None = None) -> Iterator[Check]:
    walkers, listed = (column[:smallest] for column in calibration_walkers())
    ours = speeds(engine, walkers)
    yield Check("walkers: median speed over listed", np.median(ours / listed), *SPEED_KEPT[engine])
    yield Check("walkers: fastest, cm/s", ours.max(), 0, 12)
    refined = speeds(engine, walkers, usual_precision(engine).refined())
    change = np.median(np.abs(refined / ours - 1))
    yield Check("walkers: median change at half the step", change, 0, CHANGE_AT_HALF_STEP[engine])


def turning_check() -> Check:
    walkers = calibration_walkers()[0]
    straight, turned = (speeds("mujoco", walkers, start=Start(heading=h)) for h in (0, math.pi / 4))
    change = abs(np.median(turned) / np.median(straight) - 1)
    return Check("walkers: change of median, turned by 45°", change, 0, 0.02)


def frozen_check(engine: str, bodies: Iterable[Phenotype], worlds: Iterable[World]) -> Check:
    frozen = [body.with_parameters(STILL * len(body.hinges)) for body in bodies]
    fastest = np.max([speeds(engine, frozen, world=world) for world in worlds])
    return Check("frozen bodies: fastest, cm/s", fastest, 0, 0.05)


def random_check(engine: str, feedback: bool, robots: int = 300) -> Check:
    mean = speeds(engine, islice(random_robots(), robots), feedback=feedback).mean()
    name = f"random robots, feedback {'on' if feedback else 'off'}: mean cm/s"
    return Check(name, mean, 0.15, 0.45)

"""Bodies, trials and populations to try parts on, with the awkward ones that evolution makes."""

import math
from collections.abc import Iterable
from functools import cache

import numpy as np

from ..core.records import Individual
from ..locomotion.body.modules import BACK, FRONT, Module
from ..locomotion.body.phenotype import Connection, Phenotype
from ..locomotion.classics import CLASSICS, Classic
from ..locomotion.design import Design
from ..locomotion.evolution.breeding import Breeder
from ..locomotion.evolution.scoring import walk_of
from ..locomotion.settings import LocomotionSettings
from ..locomotion.tasks.task import Walk
from ..physics.trial import Simulator

_LONE_CORE = Classic((Module("core"),))
_FEELER = Classic(
    (Module("core"), Module("hinge", 0, FRONT), Module("sensor", 0, BACK)),
    parameters=(2.0, 1.0, 3.0),
    connections=(Connection(1, 1, 0.2), Connection(2, 1, 0.5)),
)
_ROBOTS = (CLASSICS["spider"], CLASSICS["snake"], _FEELER, _LONE_CORE)
BODIES = [Phenotype(each.body, connections=each.connections) for each in _ROBOTS]


@cache
def walks() -> list[Walk]:
    """One for each of the `BODIES`. The last never moves."""
    found = []
    for robot in _ROBOTS:
        with Simulator("mujoco", robot.robot) as simulator:
            trial = simulator.run(robot.controller(feedback=True), seconds=3, record=True)
        found.append(walk_of(robot.body, trial))
    return found


def populations(seed: int, further_metrics: Iterable[str] = ()) -> list[list[Individual]]:
    """Of generation 3. Scores may be negative, equal or missing, and one robot may be alone."""
    rng, keys = np.random.default_rng(seed), list(further_metrics)
    mixed = [None if rng.random() < 0.25 else rng.normal() for _ in range(24)]
    score_lists: list[list[float | None]] = [mixed, [0.0] * 6, [None] * 6, [1.5], [None]]
    return [
        [_robot(number, score, keys) for number, score in enumerate(scores)]
        for scores in score_lists
    ]


def _robot(number: int, score: float | None, further_metrics: list[str]) -> Individual:
    [born] = Breeder(Design(LocomotionSettings()), seed=0).founders([number])
    of_trial = dict.fromkeys(["speed", *further_metrics], score and math.fabs(score))
    unlearned = {"speed_before": None, "learning_delta": None}
    metrics = {**of_trial, "fitness": score, **unlearned, **born.metrics}
    return Individual(3 * number + 1, min(number // 6, 3), born.genome, score, metrics)

"""From a trial to a speed and a fitness, both in cm/s."""

import math
import time
from typing import NamedTuple

from ...core.records import Json, Outcome
from ...physics.recording import Recording
from ...physics.robot import Controller, Floats, Robot
from ...physics.suspension import SuspendedError
from ...physics.trial import Simulator, Trial
from ..body.descriptors import descriptors
from ..body.modules import Body
from ..settings import LocomotionSettings
from ..tasks.functions import Walk, own_fitness

CM_PER_M = 100
SELF_TOUCHING = "parts of its body overlap at rest"
# The forward task is the fitness of the authors' evolution-only runs.
BACKWARD_SHARE = 0.1
MOTIONLESS_FITNESS = -10.0


class Score(NamedTuple):
    speed: float | None
    fitness: float | None
    note: str = ""  # why there is no fitness


class Stopwatch:
    """One call's share of a job: when to stop, and the CPU time that went into trials."""

    def __init__(self, deadline: float) -> None:
        self.trial_seconds = 0.0
        self.deadline = deadline
        self.is_mid_trial = False
        self._has_worked = False

    @property
    def expired(self) -> bool:
        """Never before the first trial, so that every call gets somewhere."""
        return self._has_worked and time.monotonic() >= self.deadline

    def __enter__(self) -> None:
        self._started = time.process_time()

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        self.is_mid_trial = kind is SuspendedError
        self.trial_seconds += time.process_time() - self._started
        self._has_worked = True

    def outcome(self, data: Json, done: bool = True, fraction: float = 1.0) -> Outcome:
        return Outcome(data, done, fraction, self.trial_seconds, self.is_mid_trial)


def open_simulator(settings: LocomotionSettings, robot: Robot) -> Simulator:
    return Simulator(settings.engine, robot, settings.world, None, settings.tracked_point)


def run_trial(
    settings: LocomotionSettings,
    simulator: Simulator,
    body: Body,
    controller: Controller,
    deadline: float,
    record: bool = False,
) -> tuple[Score, Recording | None]:
    record = record or bool(settings.fitness_function)
    trial = simulator.run(controller, settings.trial_seconds, record=record, deadline=deadline)
    return score_of(settings, body, trial), trial.recording


def score_of(settings: LocomotionSettings, body: Body, trial: Trial) -> Score:
    """For a fitness function, the trial must have been recorded."""
    if trial.end is None or trial.speed is None:
        return Score(None, None, f"its trial failed: {trial.failure}")
    speed = CM_PER_M * trial.speed
    fitness = _task_fitness(settings, speed, trial.start, trial.end, trial.seconds)
    if not (settings.fitness_function and trial.recording):
        return Score(speed, fitness)
    walk = Walk(trial.seconds, speed, fitness, descriptors(body), trial.recording)
    own = own_fitness(settings.fitness_function, walk)
    return Score(speed, own, "the fitness function gave it none" if own is None else "")


def _task_fitness(
    settings: LocomotionSettings, speed: float, start: Floats, end: Floats, seconds: float
) -> float:
    if settings.task == "forward":
        velocity = CM_PER_M * float(end[1] - start[1]) / seconds
        return max(velocity, BACKWARD_SHARE * velocity) or MOTIONLESS_FITNESS
    if settings.task == "target":
        target = settings.target_x, settings.target_y
        return CM_PER_M * (math.dist(start[:2], target) - math.dist(end[:2], target)) / seconds
    return speed

"""From a trial to a speed and a fitness."""

from dataclasses import replace
from typing import NamedTuple, cast

from ...physics.recording import Recording
from ...physics.robot import Robot
from ...physics.trial import Simulator, Trial
from ..body.modules import Body
from ..design import Design
from ..settings import LocomotionSettings
from ..tasks.functions import own_fitness
from ..tasks.task import CM_PER_M, Walk, defined

SELF_TOUCHING = "parts of its body overlap at rest"


class Score(NamedTuple):
    speed: float | None  # cm/s
    fitness: float | None
    note: str = ""  # why there is no fitness
    measures: dict[str, float | None] | None = None  # by any further metrics


def open_simulator(settings: LocomotionSettings, robot: Robot) -> Simulator:
    return Simulator(settings.engine, robot, settings.world, None, settings.tracked_point)


def needs_recording(design: Design) -> bool:
    """Whether a trial must be recorded to be scored."""
    return design.task.needs_recording or bool(design.settings.fitness_function)


def walk_of(body: Body, trial: Trial) -> Walk:
    assert trial.end is not None and trial.speed is not None, trial.failure
    recording = cast(Recording, trial.recording)
    return Walk(trial.seconds, CM_PER_M * trial.speed, trial.start, trial.end, body, recording)


def score_of(design: Design, body: Body, trial: Trial, *, measured: bool = False) -> Score:
    if trial.end is None:
        return Score(None, None, f"its trial failed: {trial.failure}")
    walk = walk_of(body, trial)
    fitness, judge = defined(design.task.score(walk)), "the task"
    walk = replace(walk, task_fitness=fitness)
    if function := design.settings.fitness_function:
        fitness, judge = own_fitness(function, walk), "the fitness function"
    metrics = design.robot_metrics if measured else {}
    measures = {key: defined(metric.measure(walk)) for key, metric in metrics.items()}
    note = f"{judge} gave it none" if fitness is None else ""
    return Score(walk.speed, fitness, note, measures or None)

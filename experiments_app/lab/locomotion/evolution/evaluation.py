"""A worker's part of a run: new robots take their trials, and learn if the settings say so."""

from contextlib import suppress
from dataclasses import dataclass

from ...core.records import Outcome
from ...physics.suspension import SuspendedError
from ..body.phenotype import Phenotype
from ..design import Design
from ..settings import LocomotionSettings
from .payloads import Attempt, Batch, Evaluated, Evaluation
from .practice import Practice
from .recent import design_of, genome_of
from .scoring import SELF_TOUCHING, Score, open_simulator
from .stopwatch import Stopwatch
from .trying import Trials


def trials_of(settings: LocomotionSettings, hinges: int) -> int:
    """The first trial is of the gait that it starts with."""
    return 1 + (settings.learning_trials if hinges else 0)


def evaluate_batch(batch: Batch, deadline: float) -> Outcome:
    design, stopwatch = design_of(batch.settings), Stopwatch(deadline)
    for number, genome, start in batch.robots[len(batch.evaluations) :]:
        walker = design.develop(genome_of(design, genome))
        evaluator = Evaluator(design, walker, (batch.seed, number), stopwatch, batch.attempts)
        if not (evaluation := evaluator.evaluate(start)):
            share = len(batch.attempts) / trials_of(design.settings, len(walker.hinges))
            fraction = (len(batch.evaluations) + share) / len(batch.robots)
            return stopwatch.outcome(batch.to_json(), False, fraction)
        batch.evaluations.append(evaluation)
        batch.attempts = []
    numbers = [robot.number for robot in batch.robots]
    return stopwatch.outcome(Evaluated(numbers=numbers, evaluations=batch.evaluations).to_json())


@dataclass
class Evaluator:
    design: Design
    walker: Phenotype
    identity: tuple[int, int]  # the run's seed and the robot's number
    stopwatch: Stopwatch
    attempts: list[Attempt]  # gains each of a learner's trials

    def evaluate(self, start: list[float] | None) -> Evaluation | None:
        """None if the deadline came first. With a `start`, the robot learns."""
        if self.stopwatch.expired:
            return None
        if self.walker.is_ruled_out:
            return Evaluation.of_one_trial(Score(None, None, SELF_TOUCHING))
        with self.stopwatch:
            simulator = open_simulator(self.design.settings, self.walker.robot)
        trials = Trials(self.design, self.walker, simulator, self.stopwatch)
        with suppress(SuspendedError), simulator:
            if start is None:
                return Evaluation.of_one_trial(trials.measured(self.walker.parameters))
            return Practice(trials, self.identity, self.attempts).learn(start)
        return None

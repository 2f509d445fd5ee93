"""A worker's part of a run: new robots take their trials, and learn if the settings say so."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from cachetools import LRUCache

from ...core.records import Outcome
from ...physics.suspension import SuspendedError
from ...physics.trial import Simulator, Trial
from ...search.learners.learner import Space
from ...search.learning import Learning
from ...search.racing import Raced, bars_after
from ..body.phenotype import Phenotype
from ..controllers.brain import Brain
from ..controllers.controller import Parameter
from ..controllers.genes import clipped
from ..design import Design
from ..settings import LocomotionSettings
from .payloads import Attempt, Batch, Evaluated, Evaluation, Learned
from .recent import design_of, genome_of
from .referee import RaceReferee
from .scoring import SELF_TOUCHING, Score, needs_recording, open_simulator, score_of
from .stopwatch import Stopwatch
from .streams import Stream

# Learning that a deadline cut short. Resuming from the start would cost a slow learner dearly.
_interrupted: LRUCache[Hashable, Learning] = LRUCache(16)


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
        with suppress(SuspendedError), simulator:
            if start is not None:
                return self._learn(simulator, start)
            return Evaluation.of_one_trial(self._try(simulator, self.walker.parameters, last=True))
        return None

    def _try(self, simulator: Simulator, values: Sequence[float], last: bool = False) -> Score:
        """The `last` trial is the one that further metrics measure."""
        with self.stopwatch:
            trial = self._trial(simulator, values, last)
            return score_of(self.design, self.walker.body, trial, measured=last)

    def _attempt(
        self, simulator: Simulator, candidate: list[float], parameters: Sequence[Parameter]
    ) -> Attempt:
        design, values = self.design, clipped(self.design.controller, candidate, parameters)
        if not design.settings.racing:
            return Attempt(candidate, self._try(simulator, values))
        earlier = self.attempts[1:]
        bars = bars_after(
            [Raced(e.splits, None if e.was_stopped else e.score.fitness) for e in earlier]
        )
        referee = RaceReferee(bars, self.walker.body, design.settings, design)
        with self.stopwatch:
            trial = self._trial(simulator, values, referee=referee)
            score = score_of(design, self.walker.body, trial)
        if trial.was_stopped:
            score = score._replace(fitness=bars.score_of_stopped(trial.splits))
        return Attempt(candidate, score, trial.splits, trial.was_stopped)

    def _trial(
        self,
        simulator: Simulator,
        values: Sequence[float],
        last: bool = False,
        referee: RaceReferee | None = None,
    ) -> Trial:
        design = self.design
        walker = self.walker.with_parameters(values)
        brain = Brain(design.controller, walker, course=design.task.course)
        metrics = design.robot_metrics.values() if last else ()
        record = needs_recording(design) or any(metric.needs_recording for metric in metrics)
        seconds, deadline = design.settings.trial_seconds, self.stopwatch.deadline
        return simulator.run(brain, seconds, record=record, deadline=deadline, referee=referee)

    def _learn(self, simulator: Simulator, start: list[float]) -> Evaluation | None:
        attempts, parameters = self.attempts, self.design.controller.parameters(self.walker.body)
        if not attempts:
            attempts.append(Attempt(start, self._try(simulator, start)))
        before = attempts[0].score
        # A Lamarckian child must not end slower than the gait that it was given.
        to_beat = before.fitness if self.design.settings.is_lamarckian else None
        key = self.design.settings, self.walker, self.identity, tuple(start), to_beat
        learning = _interrupted[key] = self._resumed(key, parameters, to_beat)
        while not learning.done:
            candidate = learning.ask()
            attempts.append(self._attempt(simulator, candidate, parameters))
            learning.tell(candidate, attempts[-1].score.fitness)
            if self.stopwatch.expired and not learning.done:
                return None

        if learning.best_trial is None and to_beat is not None:
            kept, score = start, before
        else:
            candidate, score, *_ = attempts[1 + (learning.best_trial or 0)]
            kept = clipped(self.design.controller, candidate, parameters)
        if self.design.robot_metrics:
            score = score._replace(measures=self._try(simulator, kept, last=True).measures)
        del _interrupted[key]
        failed = sum(attempt.score.speed is None for attempt in attempts)
        return Evaluation(score, len(attempts), failed, Learned(before, kept, learning.curve))

    def _resumed(
        self, key: Hashable, parameters: Sequence[Parameter], to_beat: float | None
    ) -> Learning:
        first, *others = self.attempts
        tried = [(each.candidate, each.score.fitness) for each in others]
        learning = _interrupted.pop(key, None)
        if not (learning and tried and learning.can_resume(tried)):
            low, high = [each.low for each in parameters], [each.high for each in parameters]
            space = Space(list(first.candidate), low, high, self.design.settings.learning_trials)
            rng = Stream.LEARNING.generator(*self.identity)
            learning = Learning(self.design.learner, space, rng, to_beat)
        learning.resume(tried)
        return learning

"""A robot learns its gait, over as many calls as the deadlines take."""

from collections.abc import Hashable

from cachetools import LRUCache

from ...search.learners.learner import Space
from ...search.learning import Learning
from ...search.racing import Raced, bars_after
from ..controllers.genes import clipped
from .payloads import Attempt, Evaluation, Learned
from .streams import Stream
from .trying import Trials

# Learning that a deadline cut short. Resuming from the start would cost a slow learner dearly.
_interrupted: LRUCache[Hashable, Learning] = LRUCache(16)


class Practice:
    """It adds to `attempts`, whose first is of the gait that the robot starts with."""

    def __init__(self, trials: Trials, identity: tuple[int, int], attempts: list[Attempt]) -> None:
        self._trials, self._identity, self._attempts = trials, identity, attempts
        self._design = trials.design
        self._parameters = trials.design.controller.parameters(trials.walker.body)
        self._rivals = [_as_rival(each) for each in attempts[1:]]

    def learn(self, start: list[float]) -> Evaluation | None:
        """None if the deadline came first."""
        settings, attempts = self._design.settings, self._attempts
        if not attempts:
            attempts.append(Attempt(start, self._trials.scored(start)))
        # A Lamarckian child must not end slower than the gait that it was given.
        to_beat = attempts[0].score.fitness if settings.is_lamarckian else None
        key = settings, self._trials.walker, self._identity, tuple(start), to_beat
        learning = _interrupted[key] = self._resumed(_interrupted.pop(key, None), to_beat)
        while not learning.done:
            attempts.append(attempt := self._attempt(learning.ask()))
            learning.tell(attempt.candidate, attempt.score.fitness)
            if self._trials.stopwatch.expired and not learning.done:
                return None
        evaluation = self._outcome(learning, start, to_beat)
        del _interrupted[key]
        return evaluation

    def _resumed(self, kept: Learning | None, to_beat: float | None) -> Learning:
        first, *others = self._attempts
        tried = [(each.candidate, each.score.fitness) for each in others]
        learning = kept if kept and tried and kept.can_resume(tried) else None
        if not learning:
            low = [each.low for each in self._parameters]
            high = [each.high for each in self._parameters]
            space = Space(list(first.candidate), low, high, self._design.settings.learning_trials)
            rng = Stream.LEARNING.generator(*self._identity)
            learning = Learning(self._design.learner, space, rng, to_beat)
        learning.resume(tried)
        return learning

    def _attempt(self, candidate: list[float]) -> Attempt:
        values = self._clipped(candidate)
        if not self._design.settings.racing:
            return Attempt(candidate, self._trials.scored(values))
        score, trial = self._trials.raced(values, bars_after(self._rivals))
        attempt = Attempt(candidate, score, trial.splits, trial.was_stopped)
        self._rivals.append(_as_rival(attempt))
        return attempt

    def _outcome(self, learning: Learning, start: list[float], to_beat: float | None) -> Evaluation:
        first, *others = attempts = self._attempts
        if learning.best_trial is None and to_beat is not None:
            kept, score = start, first.score
        else:
            best = others[learning.best_trial or 0]
            kept, score = self._clipped(best.candidate), best.score
        if self._design.robot_metrics:
            score = score._replace(measures=self._trials.measured(kept).measures)
        failed = sum(attempt.score.speed is None for attempt in attempts)
        return Evaluation(score, len(attempts), failed, Learned(first.score, kept, learning.curve))

    def _clipped(self, candidate: list[float]) -> list[float]:
        return clipped(self._design.controller, candidate, self._parameters)


def _as_rival(attempt: Attempt) -> Raced:
    return Raced(attempt.splits, None if attempt.was_stopped else attempt.score.fitness)

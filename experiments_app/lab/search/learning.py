"""One robot's learning, whichever the learner: the budget, the best so far and the curve."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from numpy.random import Generator

from .learners.learner import Learner, Space

Tried = tuple[list[float], float | None]  # a candidate and its score


class CurvePoint(NamedTuple):
    """The end of one of the learner's generations."""

    trials: int
    best: float | None  # so far
    mean: float | None  # of this generation


class Learning:
    """It spends exactly the budget, so the learner's last generation may be cut short."""

    def __init__(
        self, learner: Learner, space: Space, rng: Generator, score_to_beat: float | None = None
    ) -> None:
        self.tried: list[Tried] = []
        self.curve: list[CurvePoint] = []
        self.best_trial: int | None = None  # until a candidate has a score, above any to beat
        self._learner, self._space, self._best_score = learner, space, score_to_beat
        self._search = learner.begin(space, rng)
        self._asked: list[float] | None = None

    @property
    def done(self) -> bool:
        return len(self.tried) >= self._space.budget

    def ask(self) -> list[float]:
        """What to try next. It stays the same until a trial is told."""
        if self._asked is None:
            with self._learner.blamed():
                asked, size = [float(value) for value in self._search.ask()], len(self._space.start)
            if len(asked) != size or not all(map(math.isfinite, asked)):
                raise self._learner.fault(f"should propose {size} finite numbers")
            self._asked = asked
        return self._asked

    def tell(self, candidate: list[float], score: float | None) -> None:
        self.ask()  # a learner that is being resumed must draw the same random numbers
        with self._learner.blamed():
            self._search.tell(list(candidate), score)
            ends_generation = (len(self.tried) + 1) % self._search.generation_size == 0
        self._asked = None
        if score is not None and (self._best_score is None or score > self._best_score):
            self._best_score, self.best_trial = score, len(self.tried)
        self.tried.append((candidate, score))
        if ends_generation or self.done:
            generation = self.tried[self.curve[-1].trials if self.curve else 0 :]
            sound = [score for _, score in generation if score is not None]
            mean = fmean(sound) if sound else None
            self.curve.append(CurvePoint(len(self.tried), self._best_score, mean))

    def can_resume(self, tried: Sequence[Tried]) -> bool:
        return self.tried == tried[: len(self.tried)]

    def resume(self, tried: Sequence[Tried]) -> None:
        for candidate, score in tried[len(self.tried) :]:
            self.tell(candidate, score)

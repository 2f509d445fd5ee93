"""What the lab relies on in a learner."""

import math
from collections.abc import Callable, Sequence
from statistics import fmean

from numpy.random import default_rng

from ..search.learners.learner import LEARNERS, Learner, Space
from ..search.learning import Learning, Tried
from .part import PartContract

Landscape = Callable[[Sequence[float]], float | None]
SPACE = Space(start=(0.0, 5.0, -1.0), low=(-2.0, 1.0, -4.0), high=(2.0, 10.0, 4.0), budget=40)


def _slope(candidate: Sequence[float]) -> float:
    return math.fsum(candidate)


def _with_holes(candidate: Sequence[float]) -> float | None:
    return None if candidate[0] > 0 else _slope(candidate)


class LearnerContract(PartContract[Learner]):
    registry = LEARNERS

    def exercise(self, part: Learner, seed: int) -> list[Tried]:
        return _finished(Learning(part, SPACE, default_rng(seed)), _with_holes)

    def test_it_copes_with_failed_trials_and_equal_scores(self) -> None:
        self._learn(lambda candidate: None)
        self._learn(lambda candidate: 0.0)

    def test_it_takes_any_space(self) -> None:
        self._learn(_slope, Space((0.5,), (0.0,), (1.0,), budget=25))
        self._learn(_slope, Space((-3.0, 20.0), (1.0, 1.0), (10.0, 10.0), budget=25))
        self._learn(_slope, Space((1.0,) * 90, (0.0,) * 90, (2.0,) * 90, budget=1))

    def test_it_resumes_from_the_trials_so_far(self) -> None:
        whole = self._learn(_with_holes)
        for trials in (1, 17, SPACE.budget - 1):
            resumed = self._learning()
            resumed.resume(whole[:trials])
            assert _finished(resumed, _with_holes) == whole, f"it went astray after {trials} trials"

    def test_it_seeks_high_scores(self) -> None:
        """A learner that heeds no score, such as random search, passes."""

        def late_height(landscape: Landscape) -> float:
            runs = (self._learn(landscape, SPACE._replace(budget=80), seed) for seed in range(3))
            return fmean(_slope(candidate) for tried in runs for candidate, _ in tried[-10:])

        assert late_height(_slope) >= late_height(lambda each: -_slope(each)), "it minimises"

    def test_it_learns_from_the_candidate_that_it_is_told(self) -> None:
        own, foreign = self._learn(_slope)[:30], self._learn(_slope, seed=2)[:30]
        candidates, scores = zip(*own, strict=True)

        def next_after(tried: Sequence[Tried]) -> list[Tried]:
            learning = self._learning()
            learning.resume(tried)
            return _finished(learning, _slope)[len(tried) :]

        upside_down = [(each, -_slope(each)) for each in candidates]
        moved = [(each, score) for (each, _), score in zip(foreign, scores, strict=True)]
        if next_after(upside_down) != next_after(own) and moved != own:
            assert next_after(moved) != next_after(own), "it learns from what it asked for instead"

    def _learning(self, space: Space = SPACE, seed: int = 1) -> Learning:
        return Learning(self.fresh(), space, default_rng(seed))

    def _learn(self, landscape: Landscape, space: Space = SPACE, seed: int = 1) -> list[Tried]:
        return _finished(self._learning(space, seed), landscape)


def _finished(learning: Learning, landscape: Landscape) -> list[Tried]:
    while not learning.done:
        candidate = learning.ask()
        learning.tell(candidate, landscape(candidate))
    return learning.tried

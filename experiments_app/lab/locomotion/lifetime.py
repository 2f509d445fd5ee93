"""A worker's part of a run: new robots take their trials, and learn if the settings say so."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NotRequired, TypedDict

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from ..physics.robot import Floats
from ..physics.trial import Simulator
from ..records import Json, Outcome
from ..search.learning import Learner, trials_spent
from .encodings import encoding
from .geometry import is_self_touching
from .phenotype import Phenotype
from .scoring import SELF_TOUCHING, Score, Stopwatch, run_trial
from .settings import LocomotionSettings
from .streams import Stream

LEARNING_BOUND = 10.0  # a trial clips each value to this; CMA-ES itself is unbounded

Gait = list[list[float]]  # period, phase and amplitude for each hinge


class Learned(TypedDict):
    """An individual's `learned`."""

    start: Gait
    oscillators: Gait
    curve: list[list[float | None]]  # trials so far, best fitness so far, the generation's mean


class Life(TypedDict):
    """How a robot fared. Scores are `Score`s as lists."""

    score: list
    trials: int
    failed_trials: int
    before: NotRequired[list]
    learned: NotRequired[Learned]


def trials_of(settings: LocomotionSettings, hinges: int) -> int:
    if not (settings.learning_trials and hinges):
        return 1
    return 1 + trials_spent(3 * hinges, settings.learning_trials)


def single_trial(score: Score) -> Life:
    failed = score.speed is None and score.note != SELF_TOUCHING
    return {"score": list(score), "trials": 1, "failed_trials": int(failed)}


def live(payload: Json, deadline: float) -> Outcome:
    """Score a job's `robots`. At the deadline, the payload gains `lives` and `scores` so far."""
    settings = LocomotionSettings.parse(payload["settings"])
    robots, lives = payload["robots"], list(payload.get("lives", ()))
    scores = [Score(*score) for score in payload.get("scores", ())]
    stopwatch = Stopwatch(deadline)
    for robot in robots[len(lives) :]:
        walker = encoding(settings).phenotype(robot["genome"])
        rng = Stream.LEARNING.generator(payload["seed"], robot["number"])
        life = Lifetime(settings, walker, stopwatch, scores).go_on(robot["start"], rng)
        if life is None:
            progress = {"lives": lives, "scores": [list(score) for score in scores]}
            done = len(lives) + len(scores) / trials_of(settings, len(walker.hinges))
            return Outcome(payload | progress, False, done / len(robots), stopwatch.trial_seconds)
        lives.append(life)
        scores = []
    numbers = [robot["number"] for robot in robots]
    return Outcome({"numbers": numbers, "lives": lives}, trial_seconds=stopwatch.trial_seconds)


@dataclass
class Lifetime:
    settings: LocomotionSettings
    walker: Phenotype
    stopwatch: Stopwatch
    scores: list[Score]  # gains each trial of a learner; the first is "before"

    def go_on(self, start: Gait | None, rng: Generator) -> Life | None:
        """The robot's whole life, or None if the deadline came first. With a `start`, it learns."""
        settings, robot = self.settings, self.walker.robot
        if self.stopwatch.expired:
            return None
        if is_self_touching(robot):
            return single_trial(Score(None, None, SELF_TOUCHING))
        inborn = self.walker.controller(settings.feedback)
        with self.stopwatch:
            simulator = Simulator(settings.engine, robot, settings.world)
        with simulator:

            def attempt(gait: ArrayLike) -> Score:
                controller = inborn._replace(oscillators=np.asarray(gait))
                with self.stopwatch:
                    return run_trial(settings, simulator, self.walker.body, controller)[0]

            if start is None:
                return single_trial(attempt(inborn.oscillators))
            return self._learn(start, attempt, rng)

    def _learn(
        self, start: Gait, attempt: Callable[[ArrayLike], Score], rng: Generator
    ) -> Life | None:
        sigma, budget = self.settings.learning_sigma, self.settings.learning_trials
        learner = Learner(np.ravel(start).tolist(), sigma, budget, rng)
        if not self.scores:
            self.scores.append(attempt(start))
        for score in self.scores[1:]:
            learner.tell(score.fitness)
        while True:
            self.scores.append(attempt(_gait(learner.candidate)))
            learner.tell(self.scores[-1].fitness)
            if learner.done:
                break
            if self.stopwatch.expired:
                return None

        before, *attempts = self.scores
        return {
            "score": list(attempts[learner.best_trial]),
            "trials": len(self.scores),
            "failed_trials": sum(score.speed is None for score in self.scores),
            "before": list(before),
            "learned": {
                "start": start,
                "oscillators": _gait(learner.best_candidate),
                "curve": [list(point) for point in learner.curve],
            },
        }


def _gait(candidate: Floats) -> Gait:
    return candidate.clip(-LEARNING_BOUND, LEARNING_BOUND).reshape(-1, 3).tolist()

"""A worker's part of a run: new robots take their trials, and learn if the settings say so."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple, NotRequired, TypedDict

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from ...core.records import Json, Outcome
from ...physics.suspension import SuspendedError
from ...search.learners.cma_es import Learner
from ..body.geometry import is_self_touching
from ..body.phenotype import Phenotype
from ..encodings.fixed_body import encoding
from ..settings import LocomotionSettings
from .scoring import SELF_TOUCHING, Score, Stopwatch, open_simulator, run_trial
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


class Attempt(NamedTuple):
    """One of a learner's trials."""

    candidate: list[float]
    score: Score


def trials_of(settings: LocomotionSettings, hinges: int) -> int:
    """The first trial is of the gait that it starts with."""
    return 1 + (settings.learning_trials if hinges else 0)


def single_trial(score: Score) -> Life:
    failed = score.speed is None and score.note != SELF_TOUCHING
    return {"score": list(score), "trials": 1, "failed_trials": int(failed)}


def live(payload: Json, deadline: float) -> Outcome:
    """Score a job's `robots`. At the deadline, the payload gains `lives` and `attempts`."""
    settings = LocomotionSettings.parse(payload["settings"])
    robots, lives = payload["robots"], list(payload.get("lives", ()))
    attempts = [Attempt(values, Score(*score)) for values, score in payload.get("attempts", ())]
    stopwatch = Stopwatch(deadline)
    for robot in robots[len(lives) :]:
        walker = encoding(settings).phenotype(robot["genome"])
        rng = Stream.LEARNING.generator(payload["seed"], robot["number"])
        life = Lifetime(settings, walker, stopwatch, attempts).go_on(robot["start"], rng)
        if life is None:
            progress = {"lives": lives, "attempts": [[a.candidate, [*a.score]] for a in attempts]}
            done = len(lives) + len(attempts) / trials_of(settings, len(walker.hinges))
            return stopwatch.outcome(payload | progress, False, done / len(robots))
        lives.append(life)
        attempts = []
    numbers = [robot["number"] for robot in robots]
    return stopwatch.outcome({"numbers": numbers, "lives": lives})


@dataclass
class Lifetime:
    settings: LocomotionSettings
    walker: Phenotype
    stopwatch: Stopwatch
    attempts: list[Attempt]  # gains each trial of a learner; the first is "before"

    def go_on(self, start: Gait | None, rng: Generator) -> Life | None:
        """The robot's whole life, or None if the deadline came first. With a `start`, it learns."""
        settings, robot = self.settings, self.walker.robot
        if self.stopwatch.expired:
            return None
        if is_self_touching(robot):
            return single_trial(Score(None, None, SELF_TOUCHING))
        inborn = self.walker.controller(settings.feedback)
        with self.stopwatch:
            simulator = open_simulator(settings, robot)
        with suppress(SuspendedError), simulator:

            def score(gait: ArrayLike) -> Score:
                controller = inborn._replace(oscillators=np.asarray(gait))
                with self.stopwatch:
                    body, deadline = self.walker.body, self.stopwatch.deadline
                    return run_trial(settings, simulator, body, controller, deadline)[0]

            if start is None:
                return single_trial(score(inborn.oscillators))
            return self._learn(start, score, rng)
        return None

    def _learn(
        self, start: Gait, score: Callable[[ArrayLike], Score], rng: Generator
    ) -> Life | None:
        settings, attempts = self.settings, self.attempts
        if not attempts:
            attempts.append(Attempt(np.ravel(start).tolist(), score(start)))
        before = attempts[0]
        # A Lamarckian child must not end slower than the gait that it was given.
        to_beat = before.score.fitness if settings.inheritance == "lamarckian" else None
        sigma, budget = settings.learning_sigma, settings.learning_trials
        learner = Learner(before.candidate, sigma, budget, rng, to_beat)
        for earlier in attempts[1:]:
            learner.tell(earlier.candidate, earlier.score.fitness)
        while not learner.done:
            candidate = learner.ask()
            attempts.append(Attempt(candidate, score(_gait(candidate))))
            learner.tell(candidate, attempts[-1].score.fitness)
            if self.stopwatch.expired and not learner.done:
                return None

        if learner.best_trial is None and to_beat is not None:
            gait, after = start, before.score
        else:
            best = attempts[1 + (learner.best_trial or 0)]
            gait, after = _gait(best.candidate), best.score
        return {
            "score": list(after),
            "trials": len(attempts),
            "failed_trials": sum(attempt.score.speed is None for attempt in attempts),
            "before": list(before.score),
            "learned": {
                "start": start,
                "oscillators": gait,
                "curve": [list(point) for point in learner.curve],
            },
        }


def _gait(candidate: list[float]) -> Gait:
    return np.clip(candidate, -LEARNING_BOUND, LEARNING_BOUND).reshape(-1, 3).tolist()

"""What goes to the workers that evaluate robots, and what comes back."""

from typing import Literal, NamedTuple

from pydantic import BaseModel

from ...core.records import Json
from ...search.learning import CurvePoint
from .scoring import SELF_TOUCHING, Score

EVALUATE: Literal["evaluate"] = "evaluate"


class Payload(BaseModel):
    def to_json(self) -> Json:
        return self.model_dump(mode="json")


class Unscored(NamedTuple):
    number: int
    genome: Json
    start: list[float] | None  # the parameters at which its learning begins, if it learns


class Attempt(NamedTuple):
    """One of a learner's trials."""

    candidate: list[float]
    score: Score  # with racing's stand-in for a fitness, if it was stopped
    splits: tuple[float, ...] = ()
    was_stopped: bool = False


class Learned(NamedTuple):
    before: Score
    parameters: list[float]
    curve: list[CurvePoint]


class Evaluation(NamedTuple):
    """How a robot fared."""

    score: Score
    trials: int
    failed_trials: int
    learned: Learned | None = None

    @classmethod
    def of_one_trial(cls, score: Score) -> "Evaluation":
        return cls(score, 1, int(score.speed is None and score.note != SELF_TOUCHING))


class Batch(Payload):
    """A job: robots to evaluate, and how far it has come."""

    kind: Literal["evaluate"] = EVALUATE
    settings: Json
    seed: int
    robots: list[Unscored]
    evaluations: list[Evaluation] = []  # of the first robots
    attempts: list[Attempt] = []  # of the next one; the first is of the gait that it starts with


class Evaluated(Payload):
    """A job's result."""

    numbers: list[int]
    evaluations: list[Evaluation]

"""Parts that must be turned away as a process starts."""

from telltale_parts import Climber, Reach, Roam, Thrifty

from experiments_app.lab import parts
from experiments_app.lab.parts import Metric, When, setting


class Unfinished(parts.Learner):
    pass


class Squatter(Thrifty):
    """Selections are read before the learner that has this key."""

    learning_sigma: float = 1.0


class Populous(Climber):
    population: int = 3


class Worldly(Climber):
    world: int = 3


class Scoring(Roam):
    target: int = 3


class Listing(Climber):
    layers: list[int] = [4, 4]


class Demanding(Climber):
    steps: int


class OutOfBounds(Climber):
    pace: int = setting(0, "Pace", "", ge=1)


class Waiting(Climber):
    patience: int = setting(0, "Patience", "", counts=When("godot", at_least=1))


class Commaless(Climber):
    packages = "optuna"


class Overwriting(Thrifty):
    metrics = (Metric("speed_best", "Best"),)


class Speed(Reach):
    pass

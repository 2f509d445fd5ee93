"""What a controller is: it turns time and senses into a target for each hinge."""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.random import Generator

from ...core.parts import Part, PartRegistry
from ...core.records import Json
from ...physics.policy import Drive
from ..body.modules import Body
from ..body.phenotype import Phenotype

MUTATION_STEP = 1 / 9  # of a parameter's range


class Parameter(NamedTuple):
    """Its name and its hinges' ids tell it apart, in a robot and in that robot's children."""

    name: str
    low: float  # random values are drawn from low to high
    high: float
    hinges: tuple[int, ...] = ()  # places among the body's hinges; none if it is the whole body's


class Controller(Part):
    key: ClassVar[str] = "parameters"  # of its values, in a stored `genome` and `learned`
    # Whether its parameters are the oscillators of Revolve's grammars and robot files.
    has_revolve_brain: ClassVar[bool] = False

    @abstractmethod
    def parameters(self, body: Body) -> Sequence[Parameter]:
        """What evolves and is learned for this body."""

    @abstractmethod
    def start(self, walker: Phenotype) -> Drive:
        """A fresh function for one trial, with the values in `walker.parameters`."""

    @property
    def steers(self) -> bool:
        """Whether its targets are damped on one side, to turn it along the task's course."""
        return False

    def clip(self, candidate: Sequence[float], parameters: Sequence[Parameter]) -> list[float]:
        """A learner's candidate, as it is tried and kept."""
        pairs = zip(candidate, parameters, strict=True)
        return [min(max(value, each.low), each.high) for value, each in pairs]

    def mutate(self, value: float, parameter: Parameter, rng: Generator) -> float:
        step = rng.normal() * (parameter.high - parameter.low) * MUTATION_STEP
        return self.clip([value + step], [parameter])[0]

    def cache_key(self, walker: Phenotype) -> Hashable:
        """Robots with the same body and the same key walk alike, and are simulated once."""
        return walker.parameters, walker.connections

    def to_json(self, values: Sequence[float]) -> list[Any]:
        """The values in order, in lists of any depth."""
        return list(values)

    def from_json(self, stored: Sequence[Any]) -> list[float]:
        return np.ravel(np.asarray(stored, dtype=float)).tolist()

    def describe(self, walker: Phenotype, learned: Json | None) -> Json:
        """What a panel of its own would draw, beside the plain list of parameters."""
        return {}


CONTROLLERS = PartRegistry[Controller]("controller", Controller)

"""A walker's body and brain, and what the physics makes of them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ..physics.robot import Controller, Robot
from .body import Body, indices
from .brain import Brain, Oscillator
from .genotype import Symbol
from .geometry import build

SHORTEST_PERIOD = 1e-6  # learning may try any period, 0 included


class Gene(NamedTuple):
    """A symbol and where it stands in the genotype."""

    symbol: Symbol
    rule: str
    position: int


@dataclass(frozen=True)
class Phenotype:
    body: Body
    brain: Brain
    genes: tuple[Gene, ...] = ()  # what grew each module; empty for a body that was not grown

    @cached_property
    def hinges(self) -> list[int]:
        return indices(self.body, "hinge")

    @cached_property
    def robot(self) -> Robot:
        return build(self.body)

    def controller(self, feedback: bool) -> Controller:
        oscillators = np.array(self.brain.oscillators, dtype=float).reshape(-1, 3)
        oscillators[np.abs(oscillators[:, 0]) < SHORTEST_PERIOD, 0] = SHORTEST_PERIOD
        rows = {module: row for row, module in enumerate(self.hinges)}
        columns = {self.robot.boxes[box].module: i for i, box in enumerate(self.robot.sensors)}
        sensor_weights, self_weights = np.zeros((len(rows), len(columns))), np.zeros(len(rows))
        for source, target, weight in self.brain.connections if feedback else ():
            if source == target:
                self_weights[rows[target]] = weight
            else:
                sensor_weights[rows[target], columns[source]] = weight
        return Controller(oscillators, sensor_weights, self_weights)

    def with_oscillators(self, values: Iterable[Iterable[float]]) -> Self:
        oscillators = tuple(Oscillator(*map(float, row)) for row in values)
        return replace(self, brain=self.brain._replace(oscillators=oscillators))

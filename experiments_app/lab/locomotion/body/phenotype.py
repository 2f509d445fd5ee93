"""A walker's body and brain, and what the physics makes of them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from ...physics.robot import Controller, Robot
from ..encodings.lsystem.brain import STILL, Brain, Connection, Oscillator
from ..encodings.lsystem.genotype import Symbol
from .geometry import build
from .modules import Body, indices, limb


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
    notes: tuple[str, ...] = ()  # what could not be used of the file that it came from

    @cached_property
    def hinges(self) -> list[int]:
        return indices(self.body, "hinge")

    @cached_property
    def robot(self) -> Robot:
        return build(self.body)

    def controller(self, feedback: bool) -> Controller:
        oscillators = np.array(self.brain.oscillators, dtype=float).reshape(-1, 3)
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

    def with_frozen(self, hinge: int) -> Self:
        """The servo of this module holds the rest angle."""
        pairs = zip(self.hinges, self.brain.oscillators, strict=True)
        oscillators = tuple(STILL if module == hinge else own for module, own in pairs)
        connections = tuple(c for c in self.brain.connections if c.target != hinge)
        return replace(self, brain=Brain(oscillators, connections))

    def with_sensors_off(self) -> Self:
        loops = tuple(c for c in self.brain.connections if c.source == c.target)
        return replace(self, brain=self.brain._replace(connections=loops))

    def without_limb(self, root: int) -> "Phenotype":
        gone = limb(self.body, root)
        kept = [index for index in range(len(self.body)) if index not in gone]
        new = {old: new for new, old in enumerate(kept)}
        body = [self.body[i]._replace(parent=new.get(self.body[i].parent, -1)) for i in kept]
        pairs = zip(self.hinges, self.brain.oscillators, strict=True)
        oscillators = [own for module, own in pairs if module in new]
        connections = [
            Connection(new[source], new[target], weight)
            for source, target, weight in self.brain.connections
            if source in new and target in new
        ]
        return Phenotype(tuple(body), Brain(tuple(oscillators), tuple(connections)))

"""A sine oscillator for each hinge, which touch sensors may damp or boost."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any, Self

import numpy as np
from numpy.random import Generator

from ...compiled import kernel
from ...core.records import Json
from ...core.settings import setting
from ...physics.policy import Drive, Senses
from ...physics.robot import Floats
from ..body.modules import Body, indices
from ..body.oscillator import OSCILLATOR_RANGE, Oscillator, as_oscillators
from ..body.phenotype import Phenotype
from .controller import Controller, Parameter

LEARNING_BOUND = 10.0  # learned values may leave the range that they are drawn from
OUTPUT_MARGIN = 1e-5  # an oscillator's output stays this far inside 0..1
SHORTEST_PERIOD = 1e-6


@cache
def _parameters(hinges: int) -> tuple[Parameter, ...]:
    pairs = product(range(hinges), Oscillator._fields)
    return tuple(Parameter(name, *OSCILLATOR_RANGE, (hinge,)) for hinge, name in pairs)


class Sine(Controller):
    title = "Sine oscillators"
    key = "oscillators"
    has_revolve_brain = True

    feedback: bool = setting(
        True,
        "Sensor feedback",
        "Touch sensors and self-connections act on the oscillators. Off, gaits run open-loop.",
        paper="on in the text, off in the authors' software",
    )

    def parameters(self, body: Body) -> Sequence[Parameter]:
        return _parameters(len(indices(body, "hinge")))

    def start(self, walker: Phenotype) -> Drive:
        return Oscillators.of(walker, self.feedback).start()

    def clip(self, candidate: Sequence[float], parameters: Sequence[Parameter]) -> list[float]:
        return np.clip(candidate, -LEARNING_BOUND, LEARNING_BOUND).tolist()

    def mutate(self, value: float, parameter: Parameter, rng: Generator) -> float:
        return value + rng.normal()

    def cache_key(self, walker: Phenotype) -> Hashable:
        return walker.parameters, walker.connections if self.feedback else ()

    def to_json(self, values: Sequence[float]) -> list[Any]:
        return [list(oscillator) for oscillator in as_oscillators(values)]

    def describe(self, walker: Phenotype, learned: Json | None) -> Json:
        def named(key: str, hinge: int) -> Json | None:
            return Oscillator(*learned[key][hinge])._asdict() if learned else None

        inborn = as_oscillators(walker.parameters)
        oscillators = [
            {
                "module": module,
                "inborn": inborn[hinge]._asdict(),
                "start": named("start", hinge),
                "learned": named(self.key, hinge),
            }
            for hinge, module in enumerate(walker.hinges)
        ]
        connections = [connection._asdict() for connection in walker.connections]
        return {"oscillators": oscillators, "connections": connections, "feedback": self.feedback}

    def methods(self) -> str:
        feedback = "with feedback from any touch sensors" if self.feedback else "running open-loop"
        return f"Each hinge was driven by an oscillator, {feedback}."


@dataclass(frozen=True, eq=False)
class Oscillators:
    """The policy itself. Without feedback, the weights are all zero."""

    oscillators: Floats  # (hinges, 3): period in seconds, phase in cycles, amplitude
    sensor_weights: Floats  # (hinges, sensors)
    self_weights: Floats  # (hinges,)
    reach: float  # a hinge's range, either way

    @classmethod
    def of(cls, walker: Phenotype, feedback: bool) -> Self:
        robot = walker.robot
        rows = {module: row for row, module in enumerate(walker.hinges)}
        columns = {robot.boxes[box].module: column for column, box in enumerate(robot.sensors)}
        sensor_weights, self_weights = np.zeros((len(rows), len(columns))), np.zeros(len(rows))
        for source, target, weight in walker.connections if feedback else ():
            if source == target:
                self_weights[rows[target]] = weight
            else:
                sensor_weights[rows[target], columns[source]] = weight
        oscillators = np.reshape(walker.parameters, (len(rows), 3))
        return cls(oscillators, sensor_weights, self_weights, robot.servo.range)

    def start(self) -> Drive:
        hinges, sensors = self.sensor_weights.shape
        # The kernel checks no bounds, which these shapes make safe.
        oscillators = np.array(self.oscillators, dtype=float, order="C").reshape(hinges, 3)
        of_sensors, of_self = self.sensor_weights, self.self_weights.reshape(hinges)
        is_wired, untouched = self.sensor_weights.any(), np.zeros(sensors)
        outputs, targets = np.full(hinges, 0.5), np.zeros(hinges)

        def drive(time: float, senses: Senses) -> Floats:
            readings = senses.sensors().reshape(sensors) if is_wired else untouched
            _oscillate(
                oscillators, of_sensors, of_self, self.reach, time, readings, outputs, targets
            )
            return targets

        return drive


@kernel()
def _oscillate(
    oscillators: Floats,
    sensor_weights: Floats,
    self_weights: Floats,
    reach: float,
    time: float,
    readings: Floats,
    outputs: Floats,
    targets: Floats,
) -> None:
    """Replace each oscillator's previous output with its next, and give the angle it stands for."""
    for hinge in range(len(outputs)):
        period, phase, amplitude = oscillators[hinge]
        if abs(period) < SHORTEST_PERIOD:
            period = SHORTEST_PERIOD
        output = 0.5 + amplitude / 2 * math.sin(2 * math.pi * (time / period - phase))
        output += self_weights[hinge] * (outputs[hinge] - 0.5)
        for sensor in range(len(readings)):
            output += sensor_weights[hinge, sensor] * readings[sensor]
        outputs[hinge] = min(max(output, OUTPUT_MARGIN), 1 - OUTPUT_MARGIN)
        targets[hinge] = (2 * outputs[hinge] - 1) * reach

"""The values that Revolve's grammars and robot files give each hinge."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

OSCILLATOR_RANGE = (1.0, 10.0)


class Oscillator(NamedTuple):
    period: float  # seconds
    phase: float  # cycles
    amplitude: float


STILL = Oscillator(1.0, 0.0, 0.0)


def as_parameters(oscillators: Iterable[Iterable[float]]) -> tuple[float, ...]:
    return tuple(float(value) for oscillator in oscillators for value in oscillator)


def as_oscillators(parameters: Sequence[float]) -> list[Oscillator]:
    return [Oscillator(*parameters[at : at + 3]) for at in range(0, len(parameters), 3)]

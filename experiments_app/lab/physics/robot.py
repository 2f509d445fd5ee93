"""A robot as an engine sees it: rigid links made of boxes, joined by hinges. SI units.

Everything is given in the rest pose, with the core's centre at the origin. Modules roll in quarter
turns, so at rest every box is aligned with the axes. Link 0 is the root; hinge i moves link i + 1.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Vector = tuple[float, float, float]
Floats = NDArray[np.float64]


class Box(NamedTuple):
    link: int
    centre: Vector
    size: Vector  # whole edges along x, y and z
    mass: float
    module: int  # the body's module that it is part of


class Hinge(NamedTuple):
    parent: int  # an earlier link
    pivot: Vector
    axis: Vector  # unit length; positive angles follow the right-hand rule


@dataclass(frozen=True)
class Robot:
    boxes: tuple[Box, ...]  # the first is the core
    hinges: tuple[Hinge, ...]
    sensors: tuple[int, ...]  # the boxes that sense touch


class Controller(NamedTuple):
    """An oscillator per hinge. Without feedback, the weights are all zero."""

    oscillators: Floats  # (hinges, 3): period in seconds, phase in cycles, amplitude
    sensor_weights: Floats  # (hinges, sensors)
    self_weights: Floats  # (hinges,)

"""A robot as an engine sees it: rigid links made of boxes, joined by hinges. SI units.

Everything is given in the rest pose, with the core's centre at the origin. Modules roll in quarter
turns, so at rest every box is aligned with the axes. Link 0 is the root; hinge i moves link i + 1.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from experiments_app.lab.physics.servo import Floats, Servo, SpeedServo

Vector = tuple[float, float, float]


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
    servo: Servo = SpeedServo()  # noqa: RUF009 (it is immutable)
    settles: bool = False  # it comes to rest before the clock starts, on level ground too

    def link_origin(self, link: int) -> Floats:
        """The core's centre, or the pivot of the hinge that moves the link."""
        return np.array(self.hinges[link - 1].pivot) if link else np.zeros(3)

    def bounds(self) -> tuple[Floats, Floats]:
        """The lowest and the highest corner of the space that the robot takes at rest."""
        centres = np.array([box.centre for box in self.boxes])
        halves = np.array([box.size for box in self.boxes]) / 2
        return (centres - halves).min(axis=0), (centres + halves).max(axis=0)

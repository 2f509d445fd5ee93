"""The kinds of servo that turn a robot's hinges. SI units."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

HINGE_RANGE = math.pi / 4  # RoboGen's


@dataclass(frozen=True)
class SpeedServo:
    """At each tick it commands a speed towards its target. The default is RoboGen's."""

    tick: float = 0.125  # seconds between two commands
    range: float = HINGE_RANGE  # either way
    torque: float = 0.17658
    rated_speed: float = 5.236  # it never asks for so much
    gain: float = 0.9  # rad/s for each radian from the target
    top_speed: float = 1.0


@dataclass(frozen=True)
class PositionServo:
    """At every step it pulls towards its target, like a spring. The default is Revolve2's."""

    tick: float = 0.05
    range: float = 1.047197551
    # Revolve2 declares these two, but never applies them.
    torque: float = 0.948
    rated_speed: float = 6.339
    stiffness: float = 5.0  # N·m for each radian from the target
    damping: float = 0.05  # N·m for each rad/s


Servo = SpeedServo | PositionServo

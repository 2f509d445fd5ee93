"""What the control loop asks of whatever drives a robot's hinges."""

from collections.abc import Callable, Hashable
from typing import Protocol

from numpy.typing import ArrayLike

from experiments_app.lab.physics.robot import Floats


class Senses(Protocol):
    def angles(self) -> Floats:
        """Of the hinges, in radians."""

    def sensors(self) -> Floats:
        """1 for each sensor that touched anything in the last step, otherwise 0."""

    def core_pose(self) -> Floats:
        """x, y, z and the quaternion x, y, z, w."""


# Called at each tick with the seconds since the start. Gives each hinge's target, in radians.
Drive = Callable[[float, Senses], ArrayLike]


class Policy(Hashable, Protocol):
    """Equal policies must drive alike: a trial that was put aside is found again by its policy."""

    def start(self) -> Drive:
        """A function for one trial, which remembers nothing of another."""

"""Steering along a course, by damping the hinges on the side towards which a robot must turn."""

import math

import numpy as np

from ...physics.policy import Drive, Senses
from ...physics.robot import Floats, Robot
from ..course import Course, Point, reached_now

SHARPNESS = 7
ON_THE_SPINE = 1e-6  # metres; such a hinge is on neither side


def steered(drive: Drive, robot: Robot, course: Course) -> Drive:
    """It ends when the last point is reached."""
    across = np.array([hinge.pivot[0] for hinge in robot.hinges])
    left, right = across < -ON_THE_SPINE, across > ON_THE_SPINE
    reached = 0

    def steer(time: float, senses: Senses) -> Floats:
        nonlocal reached
        targets, (x, y, *_) = np.asarray(drive(time, senses)), senses.core_pose().tolist()
        reached = reached_now(course, reached, x, y)
        if reached == len(course):
            return targets
        last = course[reached - 1] if reached else (0.0, 0.0)
        # Positive while the core is to the right of the line from the last point to the next.
        astray = math.remainder(_bearing(last, course[reached]) - _bearing(last, (x, y)), math.tau)
        damping = (1 - abs(astray) / math.pi) ** SHARPNESS
        return np.where(left if astray > 0 else right, damping * targets, targets)

    return steer


def _bearing(origin: Point, point: Point) -> float:
    return math.atan2(point[1] - origin[1], point[0] - origin[0])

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
        targets, pose = np.asarray(drive(time, senses)), senses.core_pose().tolist()
        reached = reached_now(course, reached, pose[0], pose[1])
        if reached == len(course):
            return targets
        turn = _turn_to(course[reached], pose)
        damping = (1 - abs(turn) / math.pi) ** SHARPNESS
        return np.where(left if turn > 0 else right, damping * targets, targets)

    return steer


def _turn_to(point: Point, pose: list[float]) -> float:
    """From the core's front to the point, anticlockwise from above, within ±π."""
    x, y, _, qx, qy, qz, qw = pose
    heading = math.atan2(1 - 2 * (qx * qx + qz * qz), 2 * (qx * qy - qw * qz))
    return math.remainder(math.atan2(point[1] - y, point[0] - x) - heading, math.tau)

"""The body: where a pose puts its segments, and how well that grasps a disc.

A point (x, y) is the complex number x + iy.
"""

import math

import numpy as np

from ..search.inline import inline
from .gripper import Gripper

Ends = tuple[complex, complex, complex, complex, complex, complex, complex]

PARENTS = (-1, 0, 1, 2, 2, 3, 4)  # -1 is the base
DISC_X = np.array([2.5, -2.5, 2.5, -2.5])
DISC_RADIUS = np.array([1.0, 1.0, 0.5, 0.5])  # and the centre's height: discs rest on the ground
TOUCHING = 1e-9

# Every angle is a whole number of steps, so directions come from a table. It is rounded because
# platforms disagree on the last bit of a sine.
STEP = math.radians(70 / 3)
MOST_STEPS = 15
_HEADINGS = STEP * np.arange(-MOST_STEPS, MOST_STEPS + 1)
DIRECTIONS = np.sin(_HEADINGS).round(14) + 1j * np.cos(_HEADINGS).round(14)


@inline
def level(pose: int, joint: int) -> int:
    return (pose >> 8 * joint) & 3


@inline
def headings(pose: int) -> tuple[int, int, int, int, int, int, int]:
    """Each segment's lean to the right of upright, in steps."""
    upper = 2 * level(pose, 0) - 3
    middle = upper + 2 * level(pose, 1) - 3
    wrist = middle + 2 * level(pose, 2) - 3
    left, right = wrist + level(pose, 3) - 3, wrist + level(pose, 4)
    return upper, middle, wrist, left, right, left + level(pose, 5), right + level(pose, 6) - 3


@inline
def _segment(length: float, heading: int) -> complex:
    direction = DIRECTIONS[np.uint64(heading + MOST_STEPS)]
    return complex(length * direction.real, length * direction.imag)


@inline
def reach(gripper: Gripper, pose: int) -> Ends:
    """The far end of each segment."""
    lengths, heading = gripper["lengths"], headings(pose)
    shoulder = _segment(lengths[0], heading[0])
    elbow = shoulder + _segment(lengths[1], heading[1])
    wrist = elbow + _segment(lengths[2], heading[2])
    left = wrist + _segment(lengths[3], heading[3])
    right = wrist + _segment(lengths[4], heading[4])
    left_tip = left + _segment(lengths[5], heading[5])
    right_tip = right + _segment(lengths[6], heading[6])
    return shoulder, elbow, wrist, left, right, left_tip, right_tip


@inline
def _miss(span: complex, wanted: float) -> float:
    return abs(math.sqrt(span.real * span.real + span.imag * span.imag) - wanted)


@inline
def grasp_score(ends: Ends, disc: int) -> float:
    """1 when the fingertips touch the disc on opposite sides."""
    radius = DISC_RADIUS[disc]
    centre, left_tip, right_tip = complex(DISC_X[disc], radius), ends[5], ends[6]
    return 1 / (
        (1 + _miss(left_tip - centre, radius))
        * (1 + _miss(right_tip - centre, radius))
        * (1 + _miss(left_tip - right_tip, 2 * radius))
    )


@inline
def _separates(start: complex, end: complex, length: float, one: complex, other: complex) -> bool:
    """Whether two points lie clearly on opposite sides of the line through a segment."""
    across = (end - start).conjugate()
    first, second = (across * (one - start)).imag, (across * (other - start)).imag
    margin = TOUCHING * length
    return (min(first, second) < -margin) & (max(first, second) > margin)


@inline
def claws_crossed(gripper: Gripper, ends: Ends) -> bool:
    """Whether the outer left finger crosses the right finger.

    As in the authors' program, the outer right finger may cross the inner left one.
    """
    lengths = gripper["lengths"]
    wrist, left, right, left_tip, right_tip = ends[2:]
    return (
        _separates(left, left_tip, lengths[5], wrist, right)
        & _separates(wrist, right, lengths[4], left, left_tip)
    ) | (
        _separates(left, left_tip, lengths[5], right, right_tip)
        & _separates(right, right_tip, lengths[6], left, left_tip)
    )

"""Conservatism and pose difference, from the poses in the environments visited.

Each is one division of whole numbers, so that equal values compare equal in selection.
"""

import numpy as np
from numpy.typing import NDArray

from ..search.inline import inline
from .gripper import ENVIRONMENTS, OBJECTS, Rules
from .network import ALL, ARM, EVEN, HAND, count, state_of

Poses = NDArray[np.int64]


@inline
def _differing(rules: Rules, poses: Poses, one: int, other: int, neurons: int) -> int:
    return count((state_of(rules, poses[one]) ^ state_of(rules, poses[other])) & neurons)


@inline
def _joints_moved(poses: Poses, one: int, other: int, part: int) -> int:
    change = poses[one] ^ poses[other]
    return count((change | change >> 1) & EVEN & part)


@inline
def _published_conservatism(poses: Poses, last: int) -> float:
    """Only objects up to the last one visited count, even in earlier rounds."""
    rounds, last_disc = last // OBJECTS, last % OBJECTS
    terms = rounds * (last_disc + 1) + last_disc + (last_disc == 3)
    moved = (  # in 84ths, to suit 7, 4 and 3 joints
        (last_disc >= 1) * 21 * _joints_moved(poses, 0, 1, HAND)
        + (last_disc >= 2) * 28 * _joints_moved(poses, 0, 2, ARM)
        + (last_disc == 3) * 28 * _joints_moved(poses, 1, 3, ARM)
        + (last_disc == 3) * 21 * _joints_moved(poses, 2, 3, HAND)
    )
    for perturbation in range(1, rounds + 1):
        for disc in range(last_disc + 1):
            moved += 12 * _joints_moved(poses, disc, OBJECTS * perturbation + disc, ALL)
    total = 84 * max(terms, 1)
    return (total - moved) / total


@inline
def _written_conservatism(rules: Rules, poses: Poses, last: int) -> float:
    """The mean agreement of the arm across sizes, the hand across sides and all across rounds."""
    arm = arm_total = hand = hand_total = whole = whole_total = 0
    for environment in range(last + 1):
        if environment & 2:  # a small object
            arm += _differing(rules, poses, environment - 2, environment, ARM)
            arm_total += count(ARM)
        if environment & 1:  # on the left
            hand += _differing(rules, poses, environment - 1, environment, HAND)
            hand_total += count(HAND)
        if environment >= OBJECTS:
            whole += _differing(rules, poses, environment % OBJECTS, environment, ALL)
            whole_total += count(ALL)
    arm_total, hand_total, whole_total = max(arm_total, 1), max(hand_total, 1), max(whole_total, 1)
    differing = (arm * hand_total + hand * arm_total) * whole_total + whole * arm_total * hand_total
    total = 3 * arm_total * hand_total * whole_total
    return (total - differing) / total


@inline
def conservatism(rules: Rules, poses: Poses, passed: int) -> float:
    last = min(passed, len(poses) - 1)
    if rules.as_written:
        return _written_conservatism(rules, poses, last)
    return _published_conservatism(poses, last)


@inline
def published_pose_difference(rules: Rules, poses: Poses, passed: int) -> float:
    last_disc = min(passed, ENVIRONMENTS - 1) % OBJECTS
    terms = last_disc + (last_disc == 3)
    differing = (  # in 24ths, to suit 6 and 8 neurons
        (last_disc >= 1) * 4 * _differing(rules, poses, 0, 1, ARM)
        + (last_disc >= 2) * 3 * _differing(rules, poses, 0, 2, HAND)
        + (last_disc == 3) * 3 * _differing(rules, poses, 1, 3, HAND)
        + (last_disc == 3) * 4 * _differing(rules, poses, 2, 3, ARM)
    )
    return differing / (24 * terms) if terms else 1.0

"""The boolean network, with all fourteen neurons updated at once in one 64-bit word."""

import numpy as np
from numpy.typing import NDArray

from ..search.inline import inline
from .gripper import ARM_NEURONS, ENVIRONMENTS, NEURONS, OBJECTS, Gripper, Rules, Trace

# Sets of neurons, as states. Joint j reads neurons 2j and 2j + 1.
ALL = 0x11111111111111
ARM = 0x00000000111111
HAND = ALL - ARM
EVEN = 0x01010101010101
ODD = ALL - EVEN

# Even neurons sense a large object and odd ones an object on the right.
_SENSED = (ALL, EVEN, ODD, 0)
_PERTURBATIONS = (0, *(16**neuron for neuron in range(NEURONS)))
FIRST_STATES = np.array([state ^ flip for flip in _PERTURBATIONS for state in _SENSED], np.int64)
assert len(FIRST_STATES) == ENVIRONMENTS == OBJECTS * len(_PERTURBATIONS)

_BIT_COUNTS = np.array([bits.bit_count() for bits in range(128)])


@inline
def count(state: int) -> int:
    """How many neurons are +1. The product sums all digits into the highest."""
    return ((state * ALL) >> 4 * (NEURONS - 1)) & 15


@inline
def degree(sources: int) -> int:
    return _BIT_COUNTS[sources & 127] + _BIT_COUNTS[(sources >> 7) & 127]


@inline
def edge(gripper: Gripper, source: int, target: int) -> int:
    present = (np.int64(gripper["sources"][target]) >> source) & 1
    return present - 2 * ((np.int64(gripper["inhibitors"][target]) >> source) & 1)


@inline
def clear(gripper: Gripper) -> None:
    for neuron in range(NEURONS):
        gripper["sources"][neuron] = gripper["inhibitors"][neuron] = gripper["votes"][neuron] = 0
    gripper["tally"] = 7 * ALL
    gripper["cohesion"] = gripper["coupling"] = 0


@inline
def set_edge(gripper: Gripper, source: int, target: int, sign: int) -> None:
    old = edge(gripper, source, target)
    added, inhibitors_added = abs(sign) - abs(old), int(sign < 0) - int(old < 0)
    inputs = degree(np.int64(gripper["sources"][target]))
    gripper["sources"][target] += added << source
    gripper["inhibitors"][target] += inhibitors_added << source
    gripper["votes"][source] += (sign - old) << 4 * target
    gripper["tally"] += (inhibitors_added + (inputs >> 1) - ((inputs + added) >> 1)) << 4 * target
    # Of 576, an edge is 16 among the arm's 36 cells, 9 among the hand's 64 and 12 among 48 between.
    arm_ends = int(source < ARM_NEURONS) + int(target < ARM_NEURONS)
    gripper["cohesion"] += added * (16 * (arm_ends == 2) + 9 * (arm_ends == 0))
    gripper["coupling"] += added * 12 * (arm_ends == 1)


@inline
def write_edges(matrix: NDArray[np.int64], gripper: Gripper) -> None:
    clear(gripper)
    for source in range(NEURONS):
        for target in range(NEURONS):
            set_edge(gripper, source, target, matrix[source, target])


@inline
def read_edges(gripper: Gripper, matrix: NDArray[np.int64]) -> None:
    for source in range(NEURONS):
        for target in range(NEURONS):
            matrix[source, target] = edge(gripper, source, target)


@inline
def modularity(gripper: Gripper) -> float:
    return (576 + gripper["cohesion"]) / (576 + gripper["coupling"])


@inline
def update(gripper: Gripper, state: int) -> int:
    """The next state: a neuron becomes +1 if more than half of its k inputs push it up.

    Its digit of the tally counts those inputs, starting from 7 - k // 2, so a majority is just
    what sets the digit's highest bit. No digit can pass 14.
    """
    tally = gripper["tally"]
    for neuron in range(NEURONS):
        tally += gripper["votes"][neuron] if state & (1 << 4 * neuron) else 0
    return (tally >> 3) & ALL


@inline
def respond(gripper: Gripper, rules: Rules, start: int, stop: int, trace: Trace) -> None:
    """Find the final states in a range of environments, several at a time in vector registers."""
    for environment in range(start, stop):
        before = update(gripper, update(gripper, FIRST_STATES[environment]))
        final = update(gripper, before)
        trace["final"][environment] = final
        witness = update(gripper, final) if rules.as_written else before
        trace["unrest"][environment] = final ^ witness


@inline
def pose_of(rules: Rules, state: int) -> int:
    """Read each pair of neurons as a level: in Gray code or, as written, in plain binary."""
    high, low = state & EVEN, (state >> 4) & EVEN
    return 2 * high + (low if rules.as_written else low ^ high)


@inline
def state_of(rules: Rules, pose: int) -> int:
    high, low = (pose >> 1) & EVEN, pose & EVEN
    return high + 16 * (low if rules.as_written else low ^ high)

"""The boolean network, with all fourteen neurons updated at once in one 64-bit word."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from ..search.inline import inline, signed
from .gripper import ARM_NEURONS, NEURONS, OBJECTS, Gripper, Rules, Trace

# Sets of neurons, as states. Joint j reads neurons 2j and 2j + 1.
ALL = 0x11111111111111
ARM = 0x00000000111111
HAND = ALL - ARM
EVEN = 0x01010101010101
ODD = ALL - EVEN

States = tuple[int, int, int, int]  # one for each object

_BIT_COUNTS = np.array([bits.bit_count() for bits in range(2**NEURONS)], np.uint8)

# What an edge adds to modularity's numerator and denominator, in 576ths: there are 36 cells within
# the arm, 64 within the hand and 48 each way between them.
_COHESION, _COUPLING = np.array([9, 0, 16]), np.array([0, 12, 0])  # by its ends in the arm


@inline
def count(state: int) -> int:
    """How many neurons are +1. The product sums all digits into the highest."""
    return ((state * ALL) >> 4 * (NEURONS - 1)) & 15


@inline
def degree(sources: int) -> int:
    return signed(_BIT_COUNTS[sources])


@inline
def edge(gripper: Gripper, source: int, target: int) -> int:
    present = (signed(gripper["sources"][target]) >> source) & 1
    return present - 2 * ((signed(gripper["inhibitors"][target]) >> source) & 1)


@inline
def clear(gripper: Gripper) -> None:
    for neuron in range(NEURONS):
        gripper["sources"][neuron] = gripper["inhibitors"][neuron] = gripper["votes"][neuron] = 0
    gripper["tally"] = 7 * ALL
    gripper["cohesion"] = gripper["coupling"] = 0


@inline
def change_edge(gripper: Gripper, source: int, target: int, inhibits: int, change: int) -> None:
    """Add an edge where there is none (`change` is 1), remove one (-1) or do nothing (0)."""
    inputs = degree(signed(gripper["sources"][target]))
    gripper["sources"][target] += change << source
    gripper["inhibitors"][target] += (change * inhibits) << source
    gripper["votes"][source] += (change * (1 - 2 * inhibits)) << 4 * target
    gripper["tally"] += (change * inhibits + (inputs >> 1) - ((inputs + change) >> 1)) << 4 * target
    arm_ends = int(source < ARM_NEURONS) + int(target < ARM_NEURONS)
    gripper["cohesion"] += change * _COHESION[arm_ends]
    gripper["coupling"] += change * _COUPLING[arm_ends]


@inline
def write_edges(matrix: NDArray[np.int64], gripper: Gripper) -> None:
    clear(gripper)
    for source in range(NEURONS):
        for target in range(NEURONS):
            sign = matrix[source, target]
            change_edge(gripper, source, target, int(sign < 0), abs(sign))


@inline
def read_edges(gripper: Gripper, matrix: NDArray[np.int64]) -> None:
    for source in range(NEURONS):
        for target in range(NEURONS):
            matrix[source, target] = edge(gripper, source, target)


@inline
def modularity(gripper: Gripper) -> float:
    return (576 + gripper["cohesion"]) / (576 + gripper["coupling"])


@intrinsic
def _vote(typing: Any, tally: Any, votes: Any, states: Any) -> Any:
    """`(tally + the votes of the neurons that are +1) >> 3 & ALL`, for several states at once.

    Numba does not vectorise a loop this short, so the lanes are spelled out for LLVM.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes = ir.VectorType(ir.IntType(64), states.count)

        def vector(values: Any) -> Any:
            packed = lanes(None)
            for lane, value in enumerate(values):
                packed = builder.insert_element(packed, value, ir.IntType(32)(lane))
            return packed

        weights = context.make_array(votes)(context, builder, arguments[1]).data
        total = vector([arguments[0]] * states.count)
        current = vector(cgutils.unpack_tuple(builder, arguments[2]))
        for neuron in range(NEURONS):
            weight = vector([builder.load(cgutils.gep(builder, weights, neuron))] * states.count)
            on = builder.icmp_signed("!=", builder.and_(current, lanes(16**neuron)), lanes(0))
            total = builder.select(on, builder.add(total, weight), total)
        fired = builder.and_(builder.lshr(total, lanes(3)), lanes(ALL))
        each = [builder.extract_element(fired, ir.IntType(32)(n)) for n in range(states.count)]
        return context.make_tuple(builder, states, each)

    return states(tally, votes, states), generate


@inline
def update(gripper: Gripper, states: States) -> States:
    """The next states: a neuron becomes +1 if more than half of its k inputs push it up.

    Its digit of the tally counts those inputs, starting from 7 - k // 2, so a majority is just
    what sets the digit's highest bit. No digit can pass 14.
    """
    return _vote(gripper["tally"], gripper["votes"], states)  # type: ignore[call-arg]


@inline
def first_states(perturbation: int) -> States:
    """Even neurons sense a large object and odd ones an object on the right."""
    flip = (1 << 4 * perturbation) >> 4
    return ALL ^ flip, EVEN ^ flip, ODD ^ flip, flip


@inline
def pose_of(rules: Rules, state: int) -> int:
    """Read each pair of neurons as a level: in Gray code or, as written, in plain binary."""
    high, low = state & EVEN, (state >> 4) & EVEN
    return 2 * high + (low if rules.as_written else low ^ high)


@inline
def state_of(rules: Rules, pose: int) -> int:
    high, low = (pose >> 1) & EVEN, pose & EVEN
    return high + 16 * (low if rules.as_written else low ^ high)


@inline
def respond(gripper: Gripper, rules: Rules, perturbation: int, answers: Gripper | Trace) -> None:
    """Find the pose for each object under a perturbation, and whether the network settled on it."""
    before = update(gripper, update(gripper, first_states(perturbation)))
    final = update(gripper, before)
    witness = update(gripper, final) if rules.as_written else before
    for disc in range(OBJECTS):
        answers["poses"][OBJECTS * perturbation + disc] = pose_of(rules, final[disc])
        answers["settled"][OBJECTS * perturbation + disc] = final[disc] == witness[disc]

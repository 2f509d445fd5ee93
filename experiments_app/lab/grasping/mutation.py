"""Random grippers and mutants. All chance comes from the new gripper's own key."""

from statistics import NormalDist

import numpy as np

from ..search.draws import SPAN, below, fraction, rest, two_draws
from ..search.inline import inline, signed
from .arm import level
from .gripper import LEVELS, LONGEST, NEURONS, OBJECTS, SEGMENTS, SHORTEST, Gripper, Rules
from .network import change_edge, clear, degree, edge

FIRST_EDGES = 28
NEURON_MUTATION_RATE = 0.05
CELLS = OBJECTS * SEGMENTS  # of a simple controller

# Where in a key's stream each use of chance starts.
PARENT_DRAWS, BODY_DRAWS, PICKING_DRAWS, REWIRING_DRAWS, CONTROLLER_DRAWS = 0, 1, 8, 24, 40

# The chance that the next 1, 2, … 14 neurons are all passed over, as draws.
_PASSED_OVER = np.array([*(int(SPAN * (1 - NEURON_MUTATION_RATE) ** n) for n in range(1, 15)), 0])
_SURELY_PASSED_OVER = np.array([sum(top << 26 <= _PASSED_OVER) for top in range(1, 65)], np.uint8)

# Row b lists the positions of the bits of b, then zeros.
_NTH_BIT = np.array(
    [([at for at in range(7) if bits >> at & 1] + [0] * 8)[:8] for bits in range(128)], np.uint8
)

# Normal quantiles to interpolate between. The tails can be cut off, since any step beyond
# ±2.5 takes a length to its limit.
_INTERVALS = 1024
_QUANTILES = np.array(
    [-4, *(NormalDist().inv_cdf(n / _INTERVALS) for n in range(1, _INTERVALS)), 4]
).round(12)


@inline
def normal(draw: int) -> float:
    interval = below(draw, _INTERVALS)
    low, high = _QUANTILES[interval], _QUANTILES[interval + 1]
    return low + (high - low) * fraction(rest(draw, _INTERVALS))


@inline
def _any_length(draw: int) -> float:
    return SHORTEST + (LONGEST - SHORTEST) * fraction(draw)


@inline
def _set_level(gripper: Gripper, cell: int, new: int) -> bool:
    disc, joint = divmod(cell, SEGMENTS)
    change = new - level(gripper["poses"][disc], joint)
    gripper["poses"][disc] += change << 8 * joint
    return change != 0


@inline
def randomise(gripper: Gripper, rules: Rules, key: int) -> None:
    """Give a gripper a random controller and, unless it is fixed, a random body."""
    if not rules.fixed_body:
        for segment in range(SEGMENTS):
            gripper["lengths"][segment] = _any_length(two_draws(key, BODY_DRAWS + segment)[0])
    if rules.simple:
        for cell in range(CELLS):
            _set_level(gripper, cell, below(two_draws(key, CONTROLLER_DRAWS + cell)[0], LEVELS))
        return
    clear(gripper)
    edges, position = 0, CONTROLLER_DRAWS
    while edges < FIRST_EDGES:
        origin, destination = two_draws(key, position)
        source, target = below(origin, NEURONS), below(destination, NEURONS)
        vacant = 1 - abs(edge(gripper, source, target))
        change_edge(gripper, source, target, origin & 1, vacant)
        edges, position = edges + vacant, position + 1


@inline
def _plan(rules: Rules, places: int, key: int, position: int) -> tuple[int, int, int, int, int]:
    """How many of `places` to mutate (0 to 2), which two, and a draw for the value of each."""
    first, first_value = two_draws(key, position)
    second, second_value = two_draws(key, position + 1)
    chance = rest(first, places)
    first = below(first, places)
    if rules.as_written:
        times = min(below(chance, 100) // 33, 2)
        second = below(second, places - 1)
        second += second >= first
    else:
        times, second = below(chance, 3), below(second, places)
    return times, first, second, first_value, second_value


@inline
def _mutate_length(gripper: Gripper, rules: Rules, segment: int, draw: int, wanted: bool) -> bool:
    # Computing a length that may go unused is quicker than a branch that cannot be predicted.
    old = gripper["lengths"][segment]
    new = _any_length(draw) if rules.as_written else min(max(old + normal(draw), SHORTEST), LONGEST)
    gripper["lengths"][segment] = new if wanted else old
    return wanted & (new != old)


@inline
def mutate_body(gripper: Gripper, rules: Rules, key: int) -> bool:
    """Each `mutate_…` says whether it changed anything."""
    if rules.fixed_body:
        return False
    times, first, second, first_value, second_value = _plan(rules, SEGMENTS, key, BODY_DRAWS)
    changed = _mutate_length(gripper, rules, first, first_value, times >= 1)
    return changed | _mutate_length(gripper, rules, second, second_value, times == 2)


@inline
def mutate_table(gripper: Gripper, rules: Rules, key: int) -> bool:
    times, first, second, first_value, second_value = _plan(rules, CELLS, key, CONTROLLER_DRAWS)
    changed = times >= 1 and _set_level(gripper, first, below(first_value, LEVELS))
    return changed | (times == 2 and _set_level(gripper, second, below(second_value, LEVELS)))


@inline
def _one_of(neurons: int, draw: int) -> int:
    """A random member of a set of neurons, given as bits. Of an empty set, any neuron."""
    wanted, lower = below(draw, degree(neurons)), degree(neurons & 127)
    half = int(wanted >= lower)
    return 7 * half + _NTH_BIT[(neurons >> 7 * half) & 127, (wanted - lower * half) & 7]


@inline
def rewire(gripper: Gripper, rules: Rules, neuron: int, key: int) -> bool:
    """Remove an input with probability p = 4k / (3k + 14), and add one with probability 1 - p."""
    removal, addition = two_draws(key, REWIRING_DRAWS + neuron)
    inputs = degree(signed(gripper["sources"][neuron]))
    odds = 3 * inputs + NEURONS
    removes = below(removal, odds) < 4 * inputs
    adds = not removes if rules.as_written else below(addition, odds) >= 4 * inputs
    lost = _one_of(signed(gripper["sources"][neuron]), rest(removal, odds))
    inhibited = (signed(gripper["inhibitors"][neuron]) >> lost) & 1
    change_edge(gripper, lost, neuron, inhibited, -int(removes))
    strangers = signed(gripper["sources"][neuron]) ^ (2**NEURONS - 1)
    change_edge(gripper, _one_of(strangers, rest(addition, odds)), neuron, addition & 1, int(adds))
    return removes | adds


@inline
def next_picked(key: int, start: int) -> int:
    """The first neuron from `start` on that mutates, or 14 or more: one draw, not one each."""
    draw = two_draws(key, PICKING_DRAWS + start)[0]
    # No two of the chances share their first six bits, so one comparison settles the count.
    surely = _SURELY_PASSED_OVER[draw >> 26]
    return start + surely + (draw < _PASSED_OVER[surely])

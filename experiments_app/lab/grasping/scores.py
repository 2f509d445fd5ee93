"""Grasping, conservatism and pose difference.

Ratios are one division of whole numbers, so that equal values compare equal in selection.
"""

from ..search.inline import inline
from .arm import Ends, claws_crossed, grasp_score, reach
from .gripper import ENVIRONMENTS, OBJECTS, Gripper, Rules, Trace
from .network import ALL, ARM, EVEN, HAND, count, pose_of, respond, state_of

PASS_MARK = 0.9


@inline
def high_enough(rules: Rules, grasp: float) -> bool:
    return grasp > PASS_MARK if rules.as_written else grasp >= PASS_MARK


@inline
def fouls(gripper: Gripper, rules: Rules, ends: Ends) -> bool:
    return not rules.as_written and claws_crossed(gripper, ends)


@inline
def _try_table(gripper: Gripper, rules: Rules, trace: Trace) -> float:
    total = 0.0
    for disc in range(OBJECTS):
        ends = reach(gripper, gripper["poses"][disc])
        trace["final"][disc] = state_of(rules, gripper["poses"][disc])
        trace["grasp"][disc] = 0.0 if fouls(gripper, rules, ends) else grasp_score(ends, disc)
        total += trace["grasp"][disc]
    return total / OBJECTS


@inline
def _try_network(gripper: Gripper, rules: Rules, trace: Trace) -> tuple[float, int]:
    total = 0.0
    respond(gripper, rules, 0, OBJECTS, trace)
    for environment in range(ENVIRONMENTS):
        if environment == OBJECTS:  # few grippers get this far
            respond(gripper, rules, OBJECTS, ENVIRONMENTS, trace)
        disc, final = environment % OBJECTS, trace["final"][environment]
        settled = trace["unrest"][environment] == 0
        if environment >= OBJECTS and final == trace["final"][disc]:
            grasp, passed = trace["grasp"][disc], settled  # this pose has passed before
        else:
            ends = reach(gripper, pose_of(rules, final))
            grasp = grasp_score(ends, disc)
            passed = settled and high_enough(rules, grasp) and not fouls(gripper, rules, ends)
        if environment < OBJECTS:
            trace["grasp"][disc] = grasp
        total += grasp
        if not passed:
            return total, environment
    return total, ENVIRONMENTS


@inline
def try_out(gripper: Gripper, rules: Rules, trace: Trace) -> tuple[float, int]:
    """Grasping, and the number of the environment that ended the trial, or 60 if none did."""
    if rules.simple:
        return _try_table(gripper, rules, trace), OBJECTS - 1
    return _try_network(gripper, rules, trace)


@inline
def _differing(trace: Trace, one: int, other: int, neurons: int) -> int:
    return count((trace["final"][one] ^ trace["final"][other]) & neurons)


@inline
def _joints_moved(trace: Trace, one: int, other: int, neurons: int) -> int:
    differing = (trace["final"][one] ^ trace["final"][other]) & neurons
    return count((differing | differing >> 4) & EVEN)


@inline
def _published_conservatism(trace: Trace, last: int) -> float:
    """Only objects up to the last one visited count, even in earlier rounds."""
    rounds, last_disc = divmod(last, OBJECTS)
    terms, moved = rounds * (last_disc + 1), 0  # in 84ths, to suit 7, 4 and 3 joints
    for perturbation in range(1, rounds + 1):
        for disc in range(last_disc + 1):
            moved += 12 * _joints_moved(trace, disc, OBJECTS * perturbation + disc, ALL)
    if last_disc >= 1:
        terms, moved = terms + 1, moved + 21 * _joints_moved(trace, 0, 1, HAND)
    if last_disc >= 2:
        terms, moved = terms + 1, moved + 28 * _joints_moved(trace, 0, 2, ARM)
    if last_disc == 3:
        terms += 2
        moved += 28 * _joints_moved(trace, 1, 3, ARM) + 21 * _joints_moved(trace, 2, 3, HAND)
    return (84 * terms - moved) / (84 * terms) if terms else 1.0


@inline
def _written_conservatism(trace: Trace, last: int) -> float:
    """The mean agreement of the arm across sizes, the hand across sides and all across rounds."""
    arm = arm_total = hand = hand_total = whole = whole_total = 0
    for environment in range(last + 1):
        if environment & 2:
            arm += _differing(trace, environment - 2, environment, ARM)
            arm_total += count(ARM)
        if environment & 1:
            hand += _differing(trace, environment - 1, environment, HAND)
            hand_total += count(HAND)
        if environment >= OBJECTS:
            whole += _differing(trace, environment % OBJECTS, environment, ALL)
            whole_total += count(ALL)
    arm_total, hand_total, whole_total = max(arm_total, 1), max(hand_total, 1), max(whole_total, 1)
    differing = (arm * hand_total + hand * arm_total) * whole_total + whole * arm_total * hand_total
    total = 3 * arm_total * hand_total * whole_total
    return (total - differing) / total


@inline
def conservatism(rules: Rules, trace: Trace, ended_at: int) -> float:
    last = min(ended_at, ENVIRONMENTS - 1)
    if rules.as_written:
        return _written_conservatism(trace, last)
    return _published_conservatism(trace, last)


@inline
def pose_difference(rules: Rules, trace: Trace, ended_at: int) -> float:
    if rules.as_written:
        return 1 - conservatism(rules, trace, ended_at)
    last_disc = min(ended_at, ENVIRONMENTS - 1) % OBJECTS
    terms = differing = 0  # in 24ths, to suit 6 and 8 neurons
    if last_disc >= 1:
        terms, differing = 1, 4 * _differing(trace, 0, 1, ARM)
    if last_disc >= 2:
        terms, differing = 2, differing + 3 * _differing(trace, 0, 2, HAND)
    if last_disc == 3:
        terms = 4
        differing += 3 * _differing(trace, 1, 3, HAND) + 4 * _differing(trace, 2, 3, ARM)
    return differing / (24 * terms) if terms else 1.0

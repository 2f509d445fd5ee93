"""Trying grippers out, environment by environment until the first failure.

Grippers go through each stage together, and a queue holds those still in. Whether one passes
cannot be predicted, so the loops write it to the queue regardless and only count it if it does.
That keeps the processor busy with several grippers at once.
"""

import numpy as np

from ..search.inline import inline
from .arm import Ends, claws_crossed, grasp_score, reach
from .gripper import ENVIRONMENTS, OBJECTS, TRACE, Gripper, Grippers, Queue, Rules, Trace
from .network import respond
from .scores import conservatism

PASS_MARK = 0.9


@inline
def high_enough(rules: Rules, grasp: float) -> bool:
    return grasp > PASS_MARK if rules.as_written else grasp >= PASS_MARK


@inline
def fouls(gripper: Gripper, rules: Rules, ends: Ends) -> bool:
    return not rules.as_written and claws_crossed(gripper, ends)


@inline
def _try_table(gripper: Gripper, rules: Rules) -> None:
    total = 0.0
    for disc in range(OBJECTS):
        ends = reach(gripper, gripper["poses"][disc])
        total += grasp_score(ends, disc) * (not fouls(gripper, rules, ends))
    gripper["grasping"], gripper["passed"] = total / OBJECTS, OBJECTS


@inline
def _try_disc(grippers: Grippers, rules: Rules, disc: int, queue: Queue) -> int:
    """Try an unperturbed environment, move those that pass up the queue, and count them."""
    close = 0
    for place in queue:
        gripper = grippers[place]
        grasp = grasp_score(reach(gripper, gripper["poses"][disc]), disc)
        gripper["grasping"] = grasp + (gripper["grasping"] if disc else 0.0)
        gripper["passed"] = disc
        queue[close] = place
        close += high_enough(rules, grasp) & gripper["settled"][disc]
    passed = 0
    for place in queue[:close]:
        gripper = grippers[place]
        queue[passed] = place
        passed += not fouls(gripper, rules, reach(gripper, gripper["poses"][disc]))
    return passed


@inline
def _try_perturbed(gripper: Gripper, rules: Rules, trace: Trace) -> None:
    for disc in range(OBJECTS):
        trace["poses"][disc] = gripper["poses"][disc]
        trace["grasps"][disc] = grasp_score(reach(gripper, gripper["poses"][disc]), disc)
    total, environment = gripper["grasping"], OBJECTS
    while environment < ENVIRONMENTS:
        perturbation, disc = divmod(environment, OBJECTS)
        if disc == 0:
            respond(gripper, rules, perturbation, trace)
        pose = trace["poses"][environment]
        if pose == gripper["poses"][disc]:  # which has passed before
            grasp, holds = trace["grasps"][disc], True
        else:
            ends = reach(gripper, pose)
            grasp = grasp_score(ends, disc)
            holds = high_enough(rules, grasp) and not fouls(gripper, rules, ends)
        total += grasp
        if not (holds and trace["settled"][environment]):
            break
        environment += 1
    gripper["grasping"], gripper["passed"] = total, environment


@inline
def try_out(grippers: Grippers, rules: Rules, entrants: Queue, queue: Queue, trace: Trace) -> None:
    """Score some grippers, whose `poses` are up to date. `queue` and `trace` are scratch space."""
    queue = queue[: len(entrants)]
    if rules.simple:
        for place in entrants:
            _try_table(grippers[place], rules)
        queue = queue[:0]
    for index in range(len(queue)):
        queue[index] = entrants[index]
    for disc in range(OBJECTS):
        queue = queue[: _try_disc(grippers, rules, disc, queue)]
    if rules.for_conservatism:
        for place in entrants:
            gripper = grippers[place]
            gripper["conservatism"] = conservatism(rules, gripper["poses"], gripper["passed"])
    for place in queue:
        gripper = grippers[place]
        _try_perturbed(gripper, rules, trace)
        if rules.for_conservatism:
            gripper["conservatism"] = conservatism(rules, trace["poses"], gripper["passed"])


def assess(grippers: Grippers, rules: Rules) -> None:
    """Score grippers from their genomes alone, conservatism included."""
    if not rules.simple:
        for gripper in grippers:
            respond(gripper, rules, 0, gripper)
    places, trace = np.arange(len(grippers), dtype=np.uint32), np.zeros(1, TRACE)[0]
    try_out(grippers, rules._replace(for_conservatism=True), places, places.copy(), trace)

"""Whole generations of age-fitness Pareto optimisation, compiled.

As in `trial`, all children go through one stage before any enters the next.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..compiled import kernel
from ..search import afpo
from ..search.draws import below, subkey, two_draws
from ..search.inline import inline, signed
from .gripper import GRIPPER, NEURONS, TRACE, Gripper, Grippers, Queue, Rules
from .mutation import PARENT_DRAWS, mutate_body, mutate_table, next_picked, randomise, rewire
from .network import modularity, respond
from .trial import try_out

BIRTH = np.dtype(
    [("key", "i8"), ("parent", "u4"), ("neuron", "u2"), ("mutated", "?"), ("rewired", "?")]
)


class Population(NamedTuple):
    """Between generations the survivors are `grippers[:size]`, described by `front[:size]`."""

    grippers: Grippers  # the list: survivors, then children, then the newcomer
    front: afpo.Front
    # The rest is scratch space.
    births: NDArray[np.void]  # by place; `neuron` is the next to be rewired
    entrants: Queue  # the new grippers that are not plain copies
    queue: Queue
    contenders: afpo.Front  # entrants that may belong on the front
    spare: Grippers
    traces: NDArray[np.void]  # just one

    @classmethod
    def empty(cls, size: int) -> Self:
        kinds = (GRIPPER, afpo.MEMBER, BIRTH, np.uint32, np.uint32, afpo.MEMBER, GRIPPER)
        return cls._make([*(np.zeros(size, kind) for kind in kinds), np.zeros(1, TRACE)])


class Tally(NamedTuple):
    generations: int  # completed
    size: int  # of the front
    robots: int  # made so far
    simulations: int  # robots that were not plain copies


@inline
def enrol(gripper: Gripper, rules: Rules, age: int, place: int, member: afpo.Member) -> None:
    """Describe a gripper that has been tried out, as selection sees it."""
    member["age"], member["place"] = age, place
    member["score"] = gripper["grasping"] * (modularity(gripper) if rules.times_modularity else 1)
    if rules.for_modularity:
        member["bonus"] = modularity(gripper)
    else:
        member["bonus"] = gripper["conservatism"] if rules.for_conservatism else 0.0


@inline
def _conceive(rules: Rules, seed: int, now: Tally, end: int, population: Population) -> None:
    """Fill the list up to `end` with copies of survivors, mutated in all but their networks."""
    grippers, births = population.grippers, population.births
    for place in range(np.uint64(now.size), np.uint64(end)):
        key = births[place]["key"] = subkey(seed, now.robots + signed(place) - now.size)
        births[place]["parent"] = below(two_draws(key, PARENT_DRAWS)[0], now.size)
        births[place]["neuron"] = NEURONS if rules.simple else next_picked(key, 0)
    for place in range(np.uint64(now.size), np.uint64(end)):
        birth, child = births[place], grippers[place]
        grippers[place] = grippers[birth["parent"]]
        birth["mutated"], birth["rewired"] = mutate_body(child, rules, birth["key"]), False
        if rules.simple:
            birth["mutated"] |= mutate_table(child, rules, birth["key"])


@inline
def _rewire_children(rules: Rules, start: int, end: int, population: Population) -> None:
    """Mutate the networks in rounds: each child's first picked neuron, then its second, etc."""
    births, queue, waiting = population.births, population.queue, 0
    for place in range(np.uint64(start), np.uint64(end)):
        queue[waiting] = place
        waiting += births[place]["neuron"] < NEURONS
    while waiting:
        this_round, waiting = queue[:waiting], 0
        for place in this_round:
            birth = births[place]
            neuron = signed(birth["neuron"])
            birth["rewired"] |= rewire(population.grippers[place], rules, neuron, birth["key"])
            birth["neuron"] = next_picked(birth["key"], neuron + 1)
            queue[waiting] = place
            waiting += birth["neuron"] < NEURONS


@inline
def _add_newcomers(rules: Rules, seed: int, now: Tally, start: int, population: Population) -> None:
    grippers, births = population.grippers, population.births
    for place in range(start, len(grippers)):
        grippers[place] = grippers[0]  # for its body, if that is fixed
        randomise(grippers[place], rules, subkey(seed, now.robots + place - now.size))
        births[place]["mutated"], births[place]["rewired"] = True, not rules.simple


@inline
def _try_new(rules: Rules, now: Tally, population: Population) -> int:
    """Score the new grippers and count them. A plain copy is the same robot, number and all."""
    grippers, births = population.grippers, population.births
    entrants = rewired = 0
    for place in range(np.uint64(now.size), np.uint64(len(grippers))):
        population.entrants[entrants] = population.queue[rewired] = place
        entrants += births[place]["mutated"] | births[place]["rewired"]
        rewired += births[place]["rewired"]
    for place in population.entrants[:entrants]:
        grippers[place]["number"] = now.robots + place - now.size
        grippers[place]["born"] = now.generations
    for place in population.queue[:rewired]:
        respond(grippers[place], rules, 0, grippers[place])
    try_out(grippers, rules, population.entrants[:entrants], population.queue, population.traces[0])
    return entrants


@inline
def _list_contenders(rules: Rules, start: int, end: int, population: Population) -> int:
    """List the new grippers that must be compared with the whole front, and count them.

    A child that is worse than its parent is dominated by it. One that equals its parent dominates
    the parent and nothing else that the parent did not, so it simply takes the parent's row.
    """
    grippers, contenders = population.grippers, 0
    for place in range(np.uint64(start), np.uint64(end)):
        parent = population.front[population.births[place]["parent"]]
        child = population.contenders[contenders]
        enrol(grippers[place], rules, parent["age"], place, child)
        no_better = afpo.no_worse(parent, child)
        equal = no_better & afpo.no_worse(child, parent)
        parent["place"] = max(parent["place"], child["place"] * equal)
        contenders += not no_better
    for place in range(end, len(grippers)):
        enrol(grippers[place], rules, 0, place, population.contenders[contenders])
        contenders += 1
    return contenders


@inline
def _select(rules: Rules, size: int, contenders: int, population: Population) -> int:
    """Move the front to the head of the list, champion first, and return its size."""
    grippers, front = population.grippers, population.front
    for index in range(contenders):
        size = afpo.admit(front, size, population.contenders[index])
    afpo.rank(front, size)
    size = min(size, len(grippers) - 1)
    if rules.for_modularity:
        size = afpo.thin(front, size, rules.front_limit)
    for index in range(size):
        population.spare[index] = grippers[front[index]["place"]]
    for index in range(size):
        grippers[index] = population.spare[index]
        front[index]["place"] = index
    return size


@kernel(_nrt=False, error_model="numpy")
def advance(rules: Rules, seed: int, now: Tally, until: int, population: Population) -> Tally:
    """Evolve until `until` generations are complete. A fixed body is that of `grippers[0]`."""
    places = len(population.grippers)
    while now.generations < until:
        for index in range(now.size):
            population.front[index]["age"] += 1
        newcomers_from = places - 1 if now.generations else 0
        _conceive(rules, seed, now, newcomers_from, population)
        _rewire_children(rules, now.size, newcomers_from, population)
        _add_newcomers(rules, seed, now, newcomers_from, population)
        tried = _try_new(rules, now, population)
        contenders = _list_contenders(rules, now.size, newcomers_from, population)
        size = _select(rules, now.size, contenders, population)
        robots = now.robots + places - now.size
        now = Tally(now.generations + 1, size, robots, now.simulations + tried)
    return now

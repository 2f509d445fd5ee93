"""Whole generations of age-fitness Pareto optimisation, compiled."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..compiled import kernel
from ..search import afpo
from ..search.draws import below, subkey, two_draws
from ..search.inline import inline
from .gripper import GRIPPER, TRACE, Gripper, Grippers, Rules, Trace
from .mutation import PARENT_DRAWS, mutate_body, mutate_network, mutate_table, randomise
from .network import modularity
from .scores import conservatism, try_out


class Population(NamedTuple):
    """Between generations the survivors are `grippers[:size]`, described by `front[:size]`."""

    grippers: Grippers  # the list: survivors, then children, then the newcomer
    spare: Grippers  # for putting survivors in order
    front: afpo.Front
    contenders: afpo.Front  # new grippers that may belong on the front
    traces: NDArray[np.void]  # just one

    @classmethod
    def empty(cls, size: int) -> Self:
        grippers, members = np.zeros((2, size), GRIPPER), np.zeros((2, size), afpo.MEMBER)
        return cls(grippers[0], grippers[1], members[0], members[1], np.zeros(1, TRACE))


class Progress(NamedTuple):
    generations: int  # completed
    size: int  # of the front
    robots: int  # made so far
    simulations: int  # robots that were not plain copies


@inline
def judge(gripper: Gripper, rules: Rules, trace: Trace, member: afpo.Member) -> None:
    """Fill in a member's objectives."""
    grasping, ended_at = try_out(gripper, rules, trace)
    member["score"] = grasping * modularity(gripper) if rules.times_modularity else grasping
    if rules.for_modularity:
        member["bonus"] = modularity(gripper)
    elif rules.for_conservatism:
        member["bonus"] = conservatism(rules, trace, ended_at)
    else:
        member["bonus"] = 0.0


@inline
def _breed(rules: Rules, seed: int, now: Progress, population: Population) -> tuple[int, int]:
    """Fill the list with children, but for one place. Count the contenders and the mutants.

    Two kinds of child never need comparing with the whole front. One that is worse than its parent
    is dominated by it, and one that equals its parent dominates just what the parent did.
    """
    grippers, front, trace = population.grippers, population.front, population.traces[0]
    contenders = mutants = 0
    for place in range(now.size, len(grippers) - 1):
        number = now.robots + place - now.size
        key = subkey(seed, number)
        parent = below(two_draws(key, PARENT_DRAWS)[0], now.size)
        grippers[place] = grippers[parent]
        child = grippers[place]
        changed = mutate_body(child, rules, key)
        if rules.simple:
            changed |= mutate_table(child, rules, key)
        else:
            changed |= mutate_network(child, rules, key)
        if not changed:  # the same robot, so it keeps its number
            front[parent]["place"] = place
            continue
        mutants += 1
        child["number"], child["born"] = number, now.generations
        member = population.contenders[contenders]
        member["age"], member["place"] = front[parent]["age"], place
        judge(child, rules, trace, member)
        if not afpo.no_worse(front[parent], member):
            contenders += 1
        elif afpo.no_worse(member, front[parent]):
            front[parent]["place"] = place
    return contenders, mutants


@inline
def _add_newcomer(
    rules: Rules, seed: int, now: Progress, place: int, member: afpo.Member, population: Population
) -> None:
    newcomer, number = population.grippers[place], now.robots + place - now.size
    population.grippers[place] = population.grippers[0]  # for its body, if that is fixed
    randomise(newcomer, rules, subkey(seed, number))
    newcomer["number"], newcomer["born"] = number, now.generations
    member["age"], member["place"] = 0, place
    judge(newcomer, rules, population.traces[0], member)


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
def advance(rules: Rules, seed: int, now: Progress, until: int, population: Population) -> Progress:
    """Evolve until `until` generations are complete. A fixed body is that of `grippers[0]`."""
    places = len(population.grippers)
    while now.generations < until:
        for index in range(now.size):
            population.front[index]["age"] += 1
        contenders, mutants = _breed(rules, seed, now, population) if now.size else (0, 0)
        newcomers = 1 if now.size else places
        for place in range(places - newcomers, places):
            _add_newcomer(rules, seed, now, place, population.contenders[contenders], population)
            contenders += 1
        now = Progress(
            now.generations + 1,
            _select(rules, now.size, contenders, population),
            now.robots + places - now.size,
            now.simulations + mutants + newcomers,
        )
    return now

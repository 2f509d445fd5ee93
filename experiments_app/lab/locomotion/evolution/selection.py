"""Who survives a generation."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from numpy.random import Generator

from ...core.records import Individual
from ...search import afpo
from ...search.selections.tournament import Tournaments
from ..settings import LocomotionSettings


def survivors(
    settings: LocomotionSettings, pool: Sequence[Individual], generation: int, rng: Generator
) -> list[Individual]:
    """A population's worth of the pool, by number."""
    if settings.selection == "afpo":
        chosen = list(islice(chain.from_iterable(_fronts(pool, generation)), settings.population))
    else:
        tournaments = Tournaments([robot.score for robot in pool], settings.tournament_size)
        chosen = [pool[index] for index in tournaments.winners(settings.population, rng)]
    return sorted(chosen, key=lambda robot: robot.number)


def pareto_front(population: Sequence[Individual], generation: int) -> list[Individual]:
    """The robots that nobody beats on both age and fitness, each with the age that it has now."""
    return [
        replace(robot, metrics={**robot.metrics, "age": age_at(robot, generation)})
        for robot in next(_fronts(population, generation))
        if robot.score is not None
    ]


def age_at(robot: Individual, generation: int) -> int:
    return int(robot.metrics["age"] or 0) + generation - robot.born


def _fronts(pool: Sequence[Individual], generation: int) -> Iterator[list[Individual]]:
    """The Pareto front, best first; then the front of the others, and so on."""
    # Only the best of each age can be on a front, which keeps this from being quadratic.
    by_age: dict[int, list[Individual]] = defaultdict(list)
    scored = [robot for robot in pool if robot.score is not None]
    for robot in sorted(scored, key=lambda robot: (_fitness(robot), robot.number)):
        by_age[age_at(robot, generation)].append(robot)
    while ages := [age for age, peers in by_age.items() if peers]:
        front = afpo.survivors(ages, [_fitness(by_age[age][-1]) for age in ages])
        yield [by_age[ages[index]].pop() for index in front]
    yield [robot for robot in pool if robot.score is None]  # however young, they come last


def _fitness(robot: Individual) -> float:
    return -math.inf if robot.score is None else robot.score

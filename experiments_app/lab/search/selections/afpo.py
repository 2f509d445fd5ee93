"""Age-fitness Pareto optimisation, which shelters young lineages from old ones."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from numpy.random import Generator

from ...core.parts import Need
from ...core.settings import When
from .. import afpo
from .selection import Entrant, Selection


class Afpo(Selection):
    title = "Age-fitness Pareto (AFPO)"
    needs = (Need(When("offspring", at_least=2), "AFPO makes one of them a random robot"),)
    newcomers = 1
    front_axes = ("age", "fitness")

    def survivors(self, pool: Sequence[Entrant], size: int, rng: Generator) -> Sequence[int]:
        # However young, those without a fitness come last.
        unscored = (place for place, robot in enumerate(pool) if robot.score is None)
        return list(islice(chain(chain.from_iterable(_fronts(pool)), unscored), size))

    def front(self, population: Sequence[Entrant]) -> Sequence[int]:
        return next(_fronts(population), [])

    def methods(self) -> str:
        return (
            "Parents were drawn uniformly, one child of each generation was random, and survivors "
            "were chosen by age-fitness Pareto ranking (Schmidt and Lipson 2011)."
        )


def _fronts(pool: Sequence[Entrant]) -> Iterator[list[int]]:
    """The Pareto front, best first; then the front of the others, and so on."""
    # Only the best of each age can be on a front, which keeps this from being quadratic.
    by_age: dict[int, list[tuple[float, int]]] = defaultdict(list)
    scored = [(robot.score, place) for place, robot in enumerate(pool) if robot.score is not None]
    for score, place in sorted(scored):
        by_age[pool[place].age].append((score, place))
    while ages := [age for age, peers in by_age.items() if peers]:
        front = afpo.survivors(ages, [by_age[age][-1][0] for age in ages])
        yield [by_age[ages[index]].pop()[1] for index in front]

"""A controller's parameters as genes, which follow their hinges from body to body."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.random import Generator

from ..body.phenotype import Phenotype
from .controller import Controller, Parameter

DECIMALS = 4  # a genome's text is half as long as with full precision

# The ids of some hinges → the name of each parameter that is theirs → its place in the vector.
Loci = dict[tuple[Hashable, ...], dict[str, int]]


def loci(controller: Controller, walker: Phenotype) -> Loci:
    found: Loci = {}
    for place, (name, _, _, hinges) in enumerate(controller.parameters(walker.body)):
        found.setdefault(tuple(walker.hinge_ids[hinge] for hinge in hinges), {})[name] = place
    return found


def random_values(parameters: Sequence[Parameter], rng: Generator) -> list[float]:
    low, high = ([each.low for each in parameters], [each.high for each in parameters])
    return np.round(rng.uniform(low, high), DECIMALS).tolist()


def middle_values(parameters: Sequence[Parameter]) -> list[float]:
    return [(each.low + each.high) / 2 for each in parameters]


def carried_over(controller: Controller, old: Phenotype, new: Phenotype) -> Phenotype:
    """`new` with the values that `old` has for the same hinges, and its own for the rest."""
    values = list(new.parameters) or middle_values(controller.parameters(new.body))
    known = loci(controller, old)
    for hinges, places in loci(controller, new).items():
        for name in places.keys() & known.get(hinges, {}).keys():
            values[places[name]] = old.parameters[known[hinges][name]]
    return new.with_parameters(values)


def mutated(controller: Controller, walker: Phenotype, rng: Generator) -> list[float]:
    """Its values, with one of one hinge's changed."""
    values, groups = list(walker.parameters), list(loci(controller, walker).values())
    if groups:
        places = list(groups[rng.integers(len(groups))].values())
        place = places[rng.integers(len(places))]
        parameter = controller.parameters(walker.body)[place]
        values[place] = controller.mutate(values[place], parameter, rng)
    return values

"""A controller's parameters as genes, which follow their hinges from body to body."""

import math
from collections.abc import Hashable, Sequence

import numpy as np
from numpy.random import Generator

from ..body.modules import Body, indices
from ..body.phenotype import Phenotype
from .controller import Controller, Parameter

DECIMALS = 4  # a genome's text is half as long as with full precision

# The ids of some hinges → the name of each parameter that is theirs → its place in the vector.
Loci = dict[tuple[Hashable, ...], dict[str, int]]


def parameters_of(controller: Controller, body: Body) -> Sequence[Parameter]:
    """The controller's, once they are known to be fit for genes."""
    parameters, hinges = controller.parameters(body), range(len(indices(body, "hinge")))
    for each in parameters:
        if not (-math.inf < each.low <= each.high < math.inf):
            raise controller.fault(f"gave {each}, whose range should be finite and rise")
        if not all(hinge in hinges for hinge in each.hinges):
            raise controller.fault(f"gave {each} for a body with {len(hinges)} hinges")
    if len({(each.name, each.hinges) for each in parameters}) < len(parameters):
        raise controller.fault("gave two parameters with the same name and hinges")
    return parameters


def loci(controller: Controller, walker: Phenotype) -> Loci:
    found: Loci = {}
    for place, (name, _, _, hinges) in enumerate(parameters_of(controller, walker.body)):
        found.setdefault(tuple(walker.hinge_ids[hinge] for hinge in hinges), {})[name] = place
    return found


def random_values(controller: Controller, body: Body, rng: Generator) -> list[float]:
    parameters = parameters_of(controller, body)
    low, high = ([each.low for each in parameters], [each.high for each in parameters])
    return np.round(rng.uniform(low, high), DECIMALS).tolist()


def middle_values(parameters: Sequence[Parameter]) -> list[float]:
    return [(each.low + each.high) / 2 for each in parameters]


def clipped(
    controller: Controller, candidate: Sequence[float], parameters: Sequence[Parameter]
) -> list[float]:
    values = controller.clip(tuple(candidate), parameters)
    if len(values) != len(candidate) or not all(map(math.isfinite, values)):
        raise controller.fault(f"should clip to {len(candidate)} finite numbers")
    return values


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

"""A second CPPN gives each of a controller's parameters, from the cells of its hinges."""

from collections import Counter
from typing import NamedTuple

from ...body.modules import FRONT, Body, Module, indices, places
from ...controllers.controller import Controller, Parameter
from ...controllers.genes import parameters_of
from .network import Pattern

INPUTS = ("bias", "ahead", "left", "up", "ahead′", "left′", "up′")
MOST_OUTPUTS = 8
_SPECIMEN = (Module("core"), Module("hinge", 0, FRONT), Module("hinge", 1, FRONT))


class Query(NamedTuple):
    parameter: Parameter
    inputs: tuple[int, ...]
    output: int


def output_count(controller: Controller) -> int:
    """One for each parameter that a hinge, a pair of hinges or the whole body has."""
    counts = Counter(each.hinges for each in parameters_of(controller, _SPECIMEN))
    return min(max(counts.values(), default=1), MOST_OUTPUTS)


def queries(controller: Controller, body: Body, outputs: int) -> list[Query]:
    """The inputs are the cells of a parameter's first and last hinge, or else the core's.

    Parameters with the same cells take the outputs in turn, with a higher bias on each new round.
    """
    placed = places(body)
    cells = [(y, -x, z) for x, y, z in (placed[hinge].cell for hinge in indices(body, "hinge"))]
    asked: Counter[tuple[int, ...]] = Counter()
    found = []
    for parameter in parameters_of(controller, body):
        own = [cells[hinge] for hinge in parameter.hinges] or [(0, 0, 0)]
        ends = (*own[0], *own[-1])
        earlier_rounds, output = divmod(asked[ends], outputs)
        asked[ends] += 1
        found.append(Query(parameter, (1 + earlier_rounds, *ends), output))
    return found


def values(pattern: Pattern, asked: list[Query]) -> list[float]:
    """An output from -1 to 1 spans its parameter's range."""
    answers = {inputs: pattern(inputs) for inputs in {query.inputs for query in asked}}
    return [
        (low + high) / 2 + (high - low) / 2 * answers[inputs][output]
        for (_, low, high, _), inputs, output in asked
    ]

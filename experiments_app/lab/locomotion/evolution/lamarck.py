"""Lamarckian inheritance: what a parent learned for a hinge passes to that hinge in its child."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..body.phenotype import Phenotype
from ..controllers.controller import Controller
from ..controllers.genes import clipped, loci


class Teacher(NamedTuple):
    born: Phenotype
    learned: Sequence[float]


class Lesson(NamedTuple):
    """A parent's values for one hinge, one pair of hinges or the whole body."""

    inborn: list[float]
    learned: list[float]


def taught(
    controller: Controller,
    child: Phenotype,
    untaught: Sequence[float],
    parents: Sequence[Teacher],
    as_they_are: bool = False,
) -> list[float]:
    """The values that a child starts learning from. Hinges that are new keep the `untaught` ones.

    An inherited hinge takes its parent's learned values, moved by as much as mutation or crossover
    has moved its inborn ones. If both parents have it, the one born more like the child teaches.

    A CPPN's mutation moves every value at once, which would leave nothing of what was learned.
    There the learned values pass `as_they_are`, first from the parent that has more to pass on.
    """
    start = list(untaught)
    offers = [_lessons(controller, child, parent) for parent in parents]
    if as_they_are:
        offers.sort(key=len, reverse=True)
    for places in {places for offer in offers for places in offer}:
        lessons = [offer[places] for offer in offers if places in offer]
        values = lessons[0].learned
        if not as_they_are:
            own = [child.parameters[place] for place in places]
            inborn, learned = min(lessons, key=lambda lesson: math.dist(lesson.inborn, own))
            values = [new - old + kept for new, old, kept in zip(own, inborn, learned, strict=True)]
        for place, value in zip(places, values, strict=True):
            start[place] = value
    if controller.has_revolve_brain:  # whose genes have no bounds either
        return start
    return clipped(controller, start, controller.parameters(child.body))


def _lessons(
    controller: Controller, child: Phenotype, parent: Teacher
) -> dict[tuple[int, ...], Lesson]:
    """By the places in the child's vector that they are for."""
    known, found = loci(controller, parent.born), {}
    for hinges, places in loci(controller, child).items():
        if (theirs := known.get(hinges, {})).keys() == places.keys():
            vectors = parent.born.parameters, parent.learned
            values = ([vector[theirs[name]] for name in places] for vector in vectors)
            found[tuple(places.values())] = Lesson(*values)
    return found

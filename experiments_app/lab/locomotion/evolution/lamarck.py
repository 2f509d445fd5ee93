"""Lamarckian inheritance: what a parent learned for a hinge passes to that hinge in its child."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..body.phenotype import Phenotype
from ..controllers.controller import Controller
from ..controllers.genes import loci


class Teacher(NamedTuple):
    born: Phenotype
    learned: Sequence[float]


def taught(
    controller: Controller, child: Phenotype, untaught: Sequence[float], parents: Sequence[Teacher]
) -> list[float]:
    """The values that a child starts learning from. Hinges that are new keep the `untaught` ones.

    An inherited hinge takes its parent's learned values, moved by as much as mutation or crossover
    has moved its inborn ones. If both parents have it, the one born more like the child teaches.
    """
    start = list(untaught)
    teachers = [(parent, loci(controller, parent.born)) for parent in parents]
    for hinges, places in loci(controller, child).items():
        own = [child.parameters[place] for place in places.values()]
        lessons = []
        for parent, known in teachers:
            if (theirs := known.get(hinges, {})).keys() == places.keys():
                inborn = [parent.born.parameters[theirs[name]] for name in places]
                lessons.append((inborn, [parent.learned[theirs[name]] for name in places]))
        if lessons:
            inborn, learned = min(lessons, key=lambda lesson: math.dist(lesson[0], own))
            for index, place in enumerate(places.values()):
                start[place] = own[index] - inborn[index] + learned[index]
    return start

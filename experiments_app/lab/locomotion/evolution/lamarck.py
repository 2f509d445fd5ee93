"""Lamarckian inheritance: what a parent learned for a hinge passes to that hinge in its child."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence

import numpy as np

from ...physics.robot import Floats
from ..body.phenotype import Phenotype

Teacher = tuple[Phenotype, Sequence[Sequence[float]]]  # a parent as born, and the gait it learned


def taught_gait(child: Phenotype, untaught: Floats, parents: Sequence[Teacher]) -> Floats:
    """The gait that a child starts learning from. Hinges that are new keep their `untaught` values.

    An inherited hinge takes its parent's learned values, moved by as much as mutation or crossover
    has moved its inborn ones. If both parents have it, the one born more like the child teaches.
    """
    lessons: dict[Hashable, list[tuple[Sequence[float], Sequence[float]]]] = {}
    for parent, gait in parents:
        pairs = zip(parent.brain.oscillators, gait, strict=True)
        for identity, pair in zip(_identities(parent), pairs, strict=True):
            lessons.setdefault(identity, []).append(pair)
    start = untaught.copy()
    for hinge, (identity, own) in enumerate(
        zip(_identities(child), child.brain.oscillators, strict=True)
    ):
        if identity in lessons:
            inborn, learned = min(lessons[identity], key=lambda lesson: math.dist(lesson[0], own))
            start[hinge] = np.subtract(own, inborn) + learned
    return start


def _identities(phenotype: Phenotype) -> list[Hashable]:
    """A hinge is “the third that this symbol grew”. Symbols differ by their random numbers."""
    grown: Counter[Hashable] = Counter()
    identities: list[Hashable] = []
    for module in phenotype.hinges:
        symbol = phenotype.genes[module].symbol if phenotype.genes else None
        grown[symbol] += 1
        identities.append((symbol, grown[symbol]))
    return identities

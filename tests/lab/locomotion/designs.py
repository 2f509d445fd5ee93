"""Encodings as a condition uses them, with no physics."""

from numpy.random import default_rng

from experiments_app.lab.locomotion.design import Design
from experiments_app.lab.locomotion.settings import LocomotionSettings


def design_of(**settings):
    return Design(LocomotionSettings.parse(settings))


def family(design, founders=10, children=150):
    """Each genome with its parents, bred with no selection."""
    encoding, rng = design.encoding, default_rng(1)
    born = [([], encoding.founder(number, rng)) for number in range(founders)]
    for number in range(children):
        parents = [born[at][1] for at in rng.choice(len(born), 1 + number % 2, replace=False)]
        born.append((parents, encoding.offspring(parents, True, rng)))
    return born

"""How far apart bodies are, whatever their encoding.

Two bodies are laid over each other from the core outwards, slot by slot. Their distance is the
number of modules to add, remove or change to turn one into the other: a tree edit distance in which
modules keep their slots. Unlike the general one, its mean over all pairs needs no pairs.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import comb

from ..body.modules import SLOTS, Body

Address = int  # the slots that lead to a module from the core, as digits after a leading 1
Fitting = tuple[str, int]  # a module's type and roll


def layout(body: Body) -> Mapping[Address, Fitting]:
    addresses = [1]
    for module in body[1:]:
        addresses.append(addresses[module.parent] * len(SLOTS["core"]) + module.slot)
    return {at: (it.type, it.orientation) for at, it in zip(addresses, body, strict=True)}


def likeness(one: Body, other: Body) -> float:
    """Of the places beside the core that either fills, the share that both fill alike."""
    ours, theirs = layout(one), layout(other)
    places, alike = len(ours.keys() | theirs.keys()) - 1, len(ours.items() & theirs.items()) - 1
    return alike / places if places else 1.0


def mean_distance(bodies: Sequence[Body]) -> float | None:
    """Over all pairs, in time that grows only with the number of modules."""
    if len(bodies) < 2:
        return None
    fitted = Counter(entry for body in bodies for entry in layout(body).items())
    filled = Counter[Address]()
    for (address, _), count in fitted.items():
        filled[address] += count
    pairs = comb(len(bodies), 2)
    # A pair differs at an address unless both bodies lack it, or both fill it alike.
    either_fills = sum(pairs - comb(len(bodies) - count, 2) for count in filled.values())
    return (either_fills - sum(comb(count, 2) for count in fitted.values())) / pairs

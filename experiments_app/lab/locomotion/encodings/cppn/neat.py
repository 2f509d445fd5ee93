"""NEAT's operators, with Revolve2's odds.

No library does this here, since neat-python and MultiNEAT do not take a generator of ours.
A link is known by its ends and a node by the link that it split, so a run needs no shared counter.
"""

from dataclasses import replace
from itertools import count
from typing import Literal
from zlib import crc32

import numpy as np
from numpy.random import Generator

from ...controllers.genes import DECIMALS
from ..choosing import pick, pick_by_odds
from .network import FUNCTIONS, HIDDEN_IDS, MAX_WEIGHT, SLOPES, Link, Network, Node

FIRST_MUTATIONS = 5
REDRAW_ALL, REDRAW_ONE = 0.25, 0.2  # chances
SHIFT = 0.2
SETTLED_SHARE = 0.8  # of the links; added ones that are newer are always redrawn


def new(inputs: int, outputs: int, function: Literal["tanh", "sin"], rng: Generator) -> Network:
    links = (Link(start, inputs + end, 0.0) for end in range(outputs) for start in range(inputs))
    network = Network(inputs, outputs, function, (), tuple(links))
    for _ in range(FIRST_MUTATIONS):
        network = mutate(network, rng)
    return network


def mutate(network: Network, rng: Generator) -> Network:
    while True:
        mutant = pick_by_odds(ODDS, rng)(network, rng)
        if mutant and not mutant.flaw():
            return mutant


def crossover(first: Network, second: Network, rng: Generator) -> Network:
    """The parent with fewer links, and for each link that both have, either one's weight."""
    smaller, larger = sorted((first, second), key=lambda network: len(network.links))
    theirs = {link[:2]: link for link in larger.links}
    tosses = zip(smaller.links, rng.integers(2, size=len(smaller.links)), strict=True)
    links = (theirs.get(link[:2], link) if heads else link for link, heads in tosses)
    return replace(smaller, links=tuple(links))


def _reweigh(network: Network, rng: Generator) -> Network:
    size = len(network.links)
    settled = max(int(SETTLED_SHARE * size), network.inputs * network.outputs)
    redrawn = (rng.random(size) < REDRAW_ONE) | (np.arange(size) >= settled)
    redrawn |= rng.random() < REDRAW_ALL
    old, draws = np.array([link.weight for link in network.links]), rng.uniform(-1, 1, size)
    weights = np.where(redrawn, draws, old + SHIFT * draws).clip(-MAX_WEIGHT, MAX_WEIGHT)
    pairs = zip(network.links, weights.round(DECIMALS).tolist(), strict=True)
    return replace(network, links=tuple(Link(*link[:2], weight) for link, weight in pairs))


def _add_link(network: Network, rng: Generator) -> Network | None:
    hidden, linked = [node.id for node in network.hidden], {link[:2] for link in network.links}
    free = [
        (source, target)
        for source in (*range(network.inputs), *hidden)
        for target in (*hidden, *network.output_ids)
        if source != target and (source, target) not in linked
    ]
    if not free:
        return None
    link = Link(*pick(free, rng), round(rng.uniform(-1, 1), DECIMALS))
    return replace(network, links=(*network.links, link))


def _change_function(network: Network, rng: Generator) -> Network | None:
    if not network.hidden:
        return None
    old = pick(network.hidden, rng)
    new = old._replace(function=pick([each for each in FUNCTIONS if each != old.function], rng))
    return replace(network, hidden=tuple(new if node == old else node for node in network.hidden))


def _remove_link(network: Network, rng: Generator) -> Network:
    return replace(network, links=_without(pick(network.links, rng), network))


def _split_link(network: Network, rng: Generator) -> Network:
    source, target, weight = old = pick(network.links, rng)
    taken = {node.id for node in network.hidden}
    names = (f"{source} {target} {attempt}".encode() for attempt in count())
    ids = (HIDDEN_IDS[crc32(name) % len(HIDDEN_IDS)] for name in names)
    new = next(each for each in ids if each not in taken)
    node = Node(new, pick(list(FUNCTIONS), rng), round(rng.uniform(*SLOPES), DECIMALS))
    links = (*_without(old, network), Link(source, new, 1.0), Link(new, target, weight))
    return replace(network, hidden=(*network.hidden, node), links=links)


def _without(link: Link, network: Network) -> tuple[Link, ...]:
    return tuple(each for each in network.links if each != link)


ODDS = {_reweigh: 90, _add_link: 8, _change_function: 3, _remove_link: 2, _split_link: 1}

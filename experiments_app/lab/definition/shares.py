"""Sharing an experiment's runs out between shards, which run with no word to each other."""

import heapq
from collections import defaultdict
from math import fsum
from typing import NamedTuple

import numpy as np

from .whole import Definition

RunKey = tuple[int, int]  # its condition's place in the definition, from 0, and its replicate


class Shard(NamedTuple):
    number: int  # from 1
    total: int

    def __str__(self) -> str:
        return f"shard {self.number} of {self.total}"


def all_runs(definition: Definition) -> list[RunKey]:
    return [
        (position, replicate)
        for position, condition in enumerate(definition.conditions)
        for replicate in range(1, condition.replicates + 1)
    ]


def shares(definition: Definition, total: int) -> list[list[RunKey]]:
    """The runs of each shard. The costliest go first, each to the shard with the least so far."""
    # Rounded, since the last digits of an estimate differ between machines and Pythons.
    costs = [
        float(np.float32(definition.study.estimate(each.settings)))
        for each in definition.conditions
    ]
    teams = [(fsum(costs[place] for place, _ in team), team) for team in _teams(definition)]
    found: list[list[RunKey]] = [[] for _ in range(total)]
    loads = [(0.0, 0, place) for place in range(total)]
    for cost, team in sorted(teams, key=lambda pair: -pair[0]):
        load, runs, place = loads[0]
        heapq.heapreplace(loads, (load + cost, runs + len(team), place))
        found[place] += team
    return [sorted(each) for each in found]


def _teams(definition: Definition) -> list[list[RunKey]]:
    """Each run that waits for no other, together with those that wait for its champion."""
    places = {each.name: position for position, each in enumerate(definition.conditions)}
    teams = defaultdict(list)
    for position, replicate in all_runs(definition):
        founder = definition.conditions[position].settings.founder_condition
        teams[places[founder] if founder else position, replicate].append((position, replicate))
    return list(teams.values())

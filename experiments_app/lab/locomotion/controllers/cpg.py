"""Revolve2's central pattern generator: an oscillator for each hinge, coupled to its neighbours."""

import math
from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from ...compiled import kernel
from ...core.settings import When, setting
from ...physics.policy import Drive, Senses
from ...physics.robot import Floats
from ..body.modules import Body, indices
from ..body.phenotype import Phenotype
from .controller import Controller, Parameter

Pair = tuple[int, int]  # places among the body's hinges, the earlier first
Pairs = NDArray[np.int64]

START = math.sqrt(0.5)


class Cpg(Controller):
    title = "Coupled oscillators (CPG)"
    key = "weights"

    cpg_siblings: bool = setting(
        False,
        "Couple siblings",
        "Hinges on the same module are coupled too, as they were in Revolve2 up to 0.3.",
    )
    cpg_limit: float = setting(
        1.0,
        "Largest learned weight",
        "Weights are born within ±1. Larger ones give quicker gaits.",
        counts=When("learning_trials", at_least=1),
        ge=1,
        le=10,
    )
    steering: bool = setting(
        True,
        "Steering",
        "The robot senses where it should go, and turns by damping the hinges on that side.",
        counts=When("task", ("target", "waypoints")),
    )

    @property
    def steers(self) -> bool:
        return self.steering

    def parameters(self, body: Body) -> Sequence[Parameter]:
        own = [(hinge,) for hinge in range(len(indices(body, "hinge")))]
        return [Parameter("weight", -1, 1, each) for each in (*own, *self._couplings(body))]

    def start(self, walker: Phenotype) -> Drive:
        hinges, servo = len(walker.hinges), walker.kit.servo
        # A hinge's own weight couples its two neurons. The kernel checks no bounds.
        own = [(hinge, hinges + hinge) for hinge in range(hinges)]
        pairs = np.array([*own, *self._couplings(walker.body)], dtype=np.int64).reshape(-1, 2)
        weights = np.array(walker.parameters, dtype=float).reshape(len(pairs))
        state, targets = np.repeat([START, -START], hinges), np.zeros(hinges)
        scratch, tick, reach = np.zeros((3, 2 * hinges)), servo.tick, servo.range

        def drive(time: float, senses: Senses) -> Floats:
            _advance(pairs, weights, tick, reach, state, scratch, targets)
            return targets

        return drive

    def clip(self, candidate: Sequence[float], parameters: Sequence[Parameter]) -> list[float]:
        return np.clip(candidate, -self.cpg_limit, self.cpg_limit).tolist()

    def cache_key(self, walker: Phenotype) -> Hashable:
        return walker.parameters

    def methods(self) -> str:
        relatives = (
            "parent, grandparent or sibling" if self.cpg_siblings else "parent or grandparent"
        )
        wider = f" Learned weights lay within ±{self.cpg_limit:g}." if self.cpg_limit > 1 else ""
        return (
            "Each hinge was driven by an oscillator of a central pattern generator, coupled to any "
            f"hinge that was its {relatives}.{wider}"
        )

    def _couplings(self, body: Body) -> tuple[Pair, ...]:
        return couplings(body, self.cpg_siblings)


@lru_cache(maxsize=16)  # a learner tries one body many times
def couplings(body: Body, siblings: bool) -> tuple[Pair, ...]:
    """Sorted. Two hinges are coupled if one is the other's parent or grandparent."""
    places = {module: place for place, module in enumerate(indices(body, "hinge"))}
    pairs = set()
    children: dict[int, list[int]] = {}
    for module, place in places.items():
        parent = body[module].parent
        pairs |= {(places[each], place) for each in (parent, body[parent].parent) if each in places}
        children.setdefault(parent, []).append(place)
    if siblings:
        pairs |= {pair for family in children.values() for pair in combinations(family, 2)}
    return tuple(sorted(pairs))


@kernel()
def _advance(
    pairs: Pairs,
    weights: Floats,
    seconds: float,
    reach: float,
    state: Floats,
    scratch: Floats,
    targets: Floats,
) -> None:
    """One classical Runge-Kutta step, after which the state itself is clipped, as in Revolve2."""
    probe, slope, total = scratch[0], scratch[1], scratch[2]
    slope[:], total[:] = 0, 0
    for ahead, share in ((0.0, 1 / 6), (0.5, 1 / 3), (0.5, 1 / 3), (1.0, 1 / 6)):
        for neuron in range(len(state)):
            probe[neuron] = state[neuron] + ahead * seconds * slope[neuron]
            slope[neuron] = 0
        for pair in range(len(weights)):
            first, second = pairs[pair, 0], pairs[pair, 1]
            slope[first] += weights[pair] * probe[second]
            slope[second] -= weights[pair] * probe[first]
        for neuron in range(len(state)):
            total[neuron] += share * slope[neuron]
    for neuron in range(len(state)):
        state[neuron] = min(max(state[neuron] + seconds * total[neuron], -1.0), 1.0)
    for hinge in range(len(targets)):
        targets[hinge] = state[hinge] * reach

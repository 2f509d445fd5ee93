"""A compositional pattern-producing network: a small graph of functions, with no loops."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Literal, NamedTuple

Function = Literal["tanh", "sin", "sign", "gauss", "linear"]
# Of a node's weighted sum, and its slope.
FUNCTIONS: dict[Function, Callable[[float, float], float]] = {
    "tanh": lambda total, slope: math.tanh(slope * total),
    "sin": lambda total, slope: math.sin(slope * total),
    "sign": lambda total, _: 1.0 if total > 0 else -1.0,
    "gauss": lambda total, slope: 2 * math.exp(-slope * total * total) - 1,
    "linear": lambda total, _: total,
}
OUTPUT_SLOPE = 3.025
SLOPES = (0.05, 6.0)
MAX_WEIGHT = 8.0
# Far more than evolution reaches. They keep growth quick, and sums finite.
MAX_LINKS, MAX_HIDDEN = 500, 100
HIDDEN_IDS = range(100, 100_000)

# From inputs to outputs. Growth takes any such function.
Pattern = Callable[[Sequence[float]], Sequence[float]]


class Node(NamedTuple):
    id: int
    function: Function
    slope: float


class Link(NamedTuple):
    source: int
    target: int
    weight: float


@dataclass(frozen=True)
class Network:
    """The inputs are nodes 0, 1 and so on, and the outputs come next. Hidden ids are higher."""

    inputs: int
    outputs: int
    output_function: Literal["tanh", "sin"]
    hidden: tuple[Node, ...]
    links: tuple[Link, ...]  # the oldest first

    def __call__(self, inputs: Sequence[float]) -> list[float]:
        values = self.activity(inputs)
        return [values[node] for node in self.output_ids]

    def activity(self, inputs: Sequence[float]) -> dict[int, float]:
        """The value of every node."""
        values = dict(enumerate(inputs))
        for (node, function, slope), links in self.steps:
            total = 0.0
            for source, _, weight in links:  # `sum` rounds otherwise from Python 3.12 on
                total += weight * values[source]
            values[node] = FUNCTIONS[function](total, slope)
        return values

    @property
    def output_ids(self) -> range:
        return range(self.inputs, self.inputs + self.outputs)

    @cached_property
    def steps(self) -> list[tuple[Node, list[Link]]]:
        """Each node but the inputs, with the links into it, after the nodes that feed it."""
        outputs = (Node(each, self.output_function, OUTPUT_SLOPE) for each in self.output_ids)
        nodes = {node.id: node for node in (*self.hidden, *outputs)}
        into: dict[int, list[Link]] = {node: [] for node in nodes}
        for link in self.links:
            into[link.target].append(link)
        feeders = {node: [s for s, _, _ in links if s in nodes] for node, links in into.items()}
        return [(nodes[node], into[node]) for node in TopologicalSorter(feeders).static_order()]

    def flaw(self) -> str:
        """What is wrong with it, if anything, to follow its name."""
        if len(self.links) > MAX_LINKS or len(self.hidden) > MAX_HIDDEN:
            return f"has over {MAX_LINKS} links or {MAX_HIDDEN} hidden nodes"
        if not 0 < self.outputs <= len(self.links):
            return "should have at least one output, and a link into each"
        hidden = {node.id for node in self.hidden}
        if len(hidden) < len(self.hidden) or any(each in self.output_ids for each in hidden):
            return "has two nodes with one id"
        if not all(each in HIDDEN_IDS for each in hidden):
            return f"has a hidden node whose id is not from {HIDDEN_IDS[0]} to {HIDDEN_IDS[-1]:,}"
        if len({link[:2] for link in self.links}) < len(self.links):
            return "links two nodes twice"
        if not all(abs(link.weight) <= MAX_WEIGHT for link in self.links):
            return f"has a weight beyond ±{MAX_WEIGHT:g}"
        if not all(SLOPES[0] <= node.slope <= SLOPES[1] for node in self.hidden):
            return f"has a slope outside {SLOPES[0]:g} to {SLOPES[1]:g}"
        sources, targets = ({link[end] for link in self.links} for end in (0, 1))
        if sources - {*range(self.inputs)} != hidden or targets != {*hidden, *self.output_ids}:
            return "has a dead end"
        try:
            _ = self.steps
        except CycleError:
            return "has a loop"
        return ""

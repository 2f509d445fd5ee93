"""The bodies of a run's living robots, for the metrics that compare them.

Growing a large population again in every generation would cost more than breeding it, so a body
that a metric has asked for stays in the run's state. Without such a metric, none does.
"""

from collections.abc import Iterable, Sequence
from functools import cache

from ...core.records import Individual
from ..body.modules import SLOTS, Body, Module
from ..design import Design

# A module is stored as one number, from its parent and its place in this list.
_MOUNTS = [
    (kind, slot, roll) for kind in SLOTS for slot in (-1, *range(4)) for roll in range(0, 360, 90)
]
_PLACES = {mount: place for place, mount in enumerate(_MOUNTS)}


class Bodies:
    def __init__(self, design: Design, stored: Iterable[Sequence[int]] = ()) -> None:
        self._design = design
        self._codes = {number: codes for number, *codes in stored}

    def of(self, robot: Individual) -> Body:
        if robot.number not in self._codes:
            self._codes[robot.number] = [*map(_code, self._design.newborn(robot.genome).body)]
        return tuple(map(_module, self._codes[robot.number]))

    def to_json(self, alive: Iterable[Individual]) -> list[list[int]]:
        """A row holds a robot's number and then its modules."""
        numbers = (robot.number for robot in alive if robot.number in self._codes)
        return [[number, *self._codes[number]] for number in numbers]


def _code(module: Module) -> int:
    return module.parent * len(_MOUNTS) + _PLACES[module.type, module.slot, module.orientation]


@cache
def _module(code: int) -> Module:
    parent, place = divmod(code, len(_MOUNTS))
    kind, slot, roll = _MOUNTS[place]
    return Module(kind, parent, slot, roll)

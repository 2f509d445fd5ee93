"""Growing a body as Revolve2 does: outward from the core, asking a CPPN about each free cell."""

from typing import NamedTuple

from ...body.modules import BACK, FRONT, LEFT, RIGHT, SLOTS, Body, Cell, Module, ModuleType, Place
from ..grid import depth_first
from .network import Pattern

INPUTS = ("bias", "left", "back", "up", "steps")
OUTPUTS = ("nothing", "brick", "hinge", "straight", "rolled")
_TYPES: tuple[ModuleType | None, ...] = (None, "brick", "hinge")
_ORDER = (FRONT, BACK, LEFT, RIGHT)


class Decision(NamedTuple):
    """About the cell that a slot of a module faces."""

    parent: int
    slot: int
    inputs: tuple[int, ...]
    winners: tuple[int, int]  # the outputs that picked the type and the roll
    module: int | None  # what grew there


def grow(
    pattern: Pattern, max_modules: int, offset: int = 0, is_flat: bool = False
) -> tuple[Body, list[Decision]]:
    """In a flat body a roll is against the ground, not the parent, and only hinges take one."""
    modules, places, steps = [Module("core")], [Place()], [0]
    taken: set[Cell] = {Place().cell}
    decisions = []
    for parent, module in enumerate(modules):  # a queue, which gains modules as they grow
        for slot in _ORDER:
            if slot not in SLOTS[module.type] or len(modules) >= max_modules:
                continue
            x, y, z = cell = places[parent].through(slot).cell
            if cell in taken:
                continue
            taken.add(cell)
            inputs = (1, offset - x, offset - y, offset + z, steps[parent] + 1)
            outputs = pattern(inputs)
            choice, turn = (min(each, key=outputs.__getitem__) for each in ((0, 1, 2), (3, 4)))
            kind, roll = _TYPES[choice], 90 * (OUTPUTS[turn] == "rolled")
            grown = len(modules) if kind else None
            decisions.append(Decision(parent, slot, inputs, (choice, turn), grown))
            if kind:
                if is_flat:
                    roll = (roll * (kind == "hinge") - 90 * places[parent].left[2]) % 360
                modules.append(Module(kind, parent, slot, roll))
                places.append(places[parent].through(slot, roll))
                steps.append(steps[parent] + 1)
    body, new = depth_first(modules)
    return body, [
        each._replace(parent=new[each.parent], module=each.module and new[each.module])
        for each in decisions
    ]

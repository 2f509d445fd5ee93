"""A body is a tree of modules, listed parents first. All but sensors take a cell of a grid."""

from typing import Literal, NamedTuple

ModuleType = Literal["core", "brick", "hinge", "sensor"]
BACK, FRONT, RIGHT, LEFT = range(4)
SLOTS: dict[ModuleType, tuple[int, ...]] = {
    "core": (BACK, FRONT, RIGHT, LEFT),
    "brick": (FRONT, RIGHT, LEFT),
    "hinge": (FRONT,),
    "sensor": (),
}
# Structural ones. The paper's cap is 100, and PyBullet silently ignores hinges beyond the 121st.
MAX_MODULES = 120


class Module(NamedTuple):
    type: ModuleType
    parent: int = -1  # the core has none
    slot: int = -1
    orientation: int = 0  # roll against its parent: 0, 90, 180 or 270 degrees


Body = tuple[Module, ...]
Cell = tuple[int, int]


class Place(NamedTuple):
    """A cell and the way that its module faces. The default is the core's."""

    cell: Cell = (0, 0)
    heading: Cell = (0, 1)

    def through(self, slot: int) -> "Place":
        (x, y), (dx, dy) = self
        dx, dy = ((-dx, -dy), (dx, dy), (dy, -dx), (-dy, dx))[slot]
        return Place((x + dx, y + dy), (dx, dy))


def places(body: Body) -> list[Place]:
    """Where each module is. A sensor's place is the one that it faces, which it does not fill."""
    found = [Place()]
    for module in body[1:]:
        found.append(found[module.parent].through(module.slot))
    return found


def indices(body: Body, of: ModuleType) -> list[int]:
    return [index for index, module in enumerate(body) if module.type == of]


def limb(body: Body, root: int) -> set[int]:
    """A module and all that hangs on it."""
    members = {root}
    for index, module in enumerate(body):
        if module.parent in members:
            members.add(index)
    return members

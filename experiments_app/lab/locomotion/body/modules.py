"""A body is a tree of modules, listed parents first, and placed on a grid in three dimensions."""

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
PAPER_MAX_MODULES = 100


class Module(NamedTuple):
    type: ModuleType
    parent: int = -1  # the core has none
    slot: int = -1
    orientation: int = 0  # roll against its parent: 0, 90, 180 or 270 degrees


Body = tuple[Module, ...]
Cell = tuple[int, int, int]  # x to the right, y ahead and z up; also a direction


class Place(NamedTuple):
    """A module's cell and its own axes. The default is the core's."""

    cell: Cell = (0, 0, 0)
    forward: Cell = (0, 1, 0)
    left: Cell = (-1, 0, 0)
    up: Cell = (0, 0, 1)

    def through(self, slot: int, roll: int = 0) -> "Place":
        """The place of a child in this slot."""
        (x, y, z), forward, left, up = self
        if slot == BACK:
            forward, left = _opposite(forward), _opposite(left)
        elif slot == RIGHT:
            forward, left = _opposite(left), forward
        elif slot == LEFT:
            forward, left = left, _opposite(forward)
        for _ in range(roll // 90):
            left, up = up, _opposite(left)
        return Place((x + forward[0], y + forward[1], z + forward[2]), forward, left, up)


def places(body: Body) -> list[Place]:
    """Where each module is. A sensor's place is the one that it faces, which it does not fill."""
    found = [Place()]
    for module in body[1:]:
        found.append(found[module.parent].through(module.slot, module.orientation))
    return found


def flat_places(body: Body) -> list[Place]:
    """Revolve's grid, for its grammars and descriptors: the body as if no module were rolled."""
    return places(tuple(Module(kind, parent, slot) for kind, parent, slot, _ in body))


def cells(body: Body) -> list[Cell]:
    """Those that its modules fill, which sensors do not."""
    pairs = zip(body, places(body), strict=True)
    return [place.cell for module, place in pairs if module.type != "sensor"]


def is_flat(body: Body) -> bool:
    return not any(z for _, _, z in cells(body))


def _opposite(direction: Cell) -> Cell:
    return -direction[0], -direction[1], -direction[2]


def indices(body: Body, of: ModuleType) -> list[int]:
    return [index for index, module in enumerate(body) if module.type == of]


def limb(body: Body, root: int) -> set[int]:
    """A module and all that hangs on it."""
    members = {root}
    for index, module in enumerate(body):
        if module.parent in members:
            members.add(index)
    return members


def size_of(body: Body) -> int:
    """Sensors do not count."""
    return sum(module.type != "sensor" for module in body)


def check_body(body: Body) -> str:
    """What is wrong with a body, if anything, to follow "a body that"."""
    if not body or body[0].type != "core":
        return "does not start with a core"
    for index, (kind, parent, slot, orientation) in enumerate(body[1:], 1):
        if kind not in SLOTS or kind == "core" or orientation not in (0, 90, 180, 270):
            return f"has no valid type or orientation in module {index}"
        if not (0 <= parent < index and slot in SLOTS[body[parent].type]):
            return f"mounts module {index} on no slot of an earlier module"
    if len({(module.parent, module.slot) for module in body}) < len(body):
        return "has two modules in one slot"
    return f"has over {MAX_MODULES} modules" if size_of(body) > MAX_MODULES else ""

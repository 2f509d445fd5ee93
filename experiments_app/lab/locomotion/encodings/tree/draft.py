"""A body while its limbs are moved about. Hinge ids and connections follow their modules."""

from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from numpy.random import Generator

from ...body.modules import BACK, FRONT, LEFT, RIGHT, SLOTS, Module, Place, indices, limb, places
from ...body.phenotype import Connection, Phenotype
from ..grid import depth_first

OPPOSITE = {FRONT: BACK, BACK: FRONT, LEFT: RIGHT, RIGHT: LEFT}
ID_LIMIT = 1_000_000
DETACHED = -1


class Mount(NamedTuple):
    parent: int
    slot: int


class Draft:
    """What it says of the body is of the body that it began with."""

    def __init__(self, walker: Phenotype, rng: Generator) -> None:
        self.walker, self.rng = walker, rng
        self.places = places(walker.body)
        self.roots = sorted(indices(walker.body, "hinge") + indices(walker.body, "brick"))
        self._modules = list(walker.body)
        self._ids = dict(zip(walker.hinges, walker.hinge_ids, strict=True))
        self._connections = list(walker.connections)

    def mount_of(self, root: int) -> Mount:
        return Mount(*self.walker.body[root][1:3])

    def free_mounts(self) -> list[Mount]:
        body = self.walker.body
        used = {self.mount_of(index) for index in range(len(body))}
        mounts = (Mount(i, slot) for i, module in enumerate(body) for slot in SLOTS[module.type])
        return [mount for mount in mounts if mount not in used]

    def remove(self, root: int) -> None:
        self._modules[root] = self._modules[root]._replace(parent=DETACHED)
        for index in limb(self.walker.body, root):
            self._ids.pop(index, None)

    def roll(self, index: int, degrees: int) -> None:
        module = self._modules[index]
        self._modules[index] = module._replace(orientation=(module.orientation + degrees) % 360)

    def move(self, root: int, mount: Mount) -> None:
        module = self._modules[root]
        roll = self._level_roll(mount, self.places[root], module.orientation)
        self._modules[root] = module._replace(
            parent=mount.parent, slot=mount.slot, orientation=roll
        )

    def graft(
        self, donor: Phenotype, root: int, mount: Mount, mirrored: bool = False, new: bool = False
    ) -> None:
        """Copy a limb. Its hinges keep their ids, unless it is `new` or those are taken."""
        members = sorted(limb(donor.body, root))
        here = {old: len(self._modules) + rank for rank, old in enumerate(members)}
        ids = dict(zip(donor.hinges, donor.hinge_ids, strict=True))
        for old in members:
            module = donor.body[old]
            parent, slot, roll = here.get(module.parent, DETACHED), module.slot, module.orientation
            if mirrored:
                slot, roll = slot if slot == FRONT else OPPOSITE[slot], -roll % 360
            if old == root:
                stance = places(donor.body)[root]
                (parent, slot), roll = mount, self._level_roll(mount, stance, roll, mirrored)
            self._modules.append(module._replace(parent=parent, slot=slot, orientation=roll))
            if old in ids:
                self._ids[here[old]] = self._free_id(None if new else ids[old])
        self._connections += _renumbered(donor.connections, here)

    def finished(self) -> Phenotype:
        body, new = depth_first(self._modules)
        ids = (self._ids[old] for old in new if old in self._ids)
        connections = sorted(_renumbered(self._connections, new))
        return Phenotype(body, (), tuple(connections), tuple(ids), kit=self.walker.kit)

    def _level_roll(self, mount: Mount, stance: Place, roll: int, mirrored: bool = False) -> int:
        """The roll at which a limb lies as it did, so that a hinge which lifted still lifts."""
        wanted = -stance.left[2] if mirrored else stance.left[2], stance.up[2]
        for each in (roll, 0, 90, 180, 270):
            _, _, left, up = self.places[mount.parent].through(mount.slot, each)
            if (left[2], up[2]) == wanted:
                return each
        return roll

    def _free_id(self, wish: Hashable) -> Hashable:
        while wish is None or wish in self._ids.values():
            wish = int(self.rng.integers(ID_LIMIT))
        return wish


Change = Callable[[Draft], None]


def on_a_core(*row: tuple[str, int]) -> Phenotype:
    """A limb to graft, as module 1 of a body, from the type and roll of each module in a row."""
    modules = ((kind, parent, FRONT, roll) for parent, (kind, roll) in enumerate(row))
    return Phenotype((Module("core"), *map(Module._make, modules)))


def _renumbered(connections: Iterable[Connection], new: dict[int, int]) -> list[Connection]:
    return [
        Connection(new[source], new[target], weight)
        for source, target, weight in connections
        if source in new and target in new
    ]

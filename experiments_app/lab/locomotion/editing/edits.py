"""What a person can do to a body, through the tree encoding's operations on limbs."""

from dataclasses import replace
from typing import NamedTuple

from numpy.random import default_rng

from ...core.errors import InputError
from ...core.words import counted
from ..body.kits import Kit
from ..body.modules import FRONT, MAX_MODULES, SLOTS, Cell, indices, limb, places, size_of
from ..body.phenotype import Phenotype
from ..encodings.tree.draft import Draft, Mount, on_a_core
from .gait import wired
from .paths import Path, module_at, mount_at, paths


class Piece(NamedTuple):
    """What one click adds: modules in a row, each with its roll."""

    label: str
    row: tuple[tuple[str, int], ...]

    @property
    def kinds(self) -> list[str]:
        """As a page colours them."""
        return ["sideways" if each == ("hinge", 90) else each[0] for each in self.row]

    def is_in(self, kit: Kit) -> bool:
        return all(kind in kit.pieces for kind, _ in self.row)


PIECES = {
    "leg": Piece("Leg", (("hinge", 90), ("brick", 270), ("hinge", 0), ("brick", 0))),
    "brick": Piece("Brick", (("brick", 0),)),
    "hinge": Piece("Up-down hinge", (("hinge", 0),)),
    "sideways": Piece("Sideways hinge", (("hinge", 90),)),
    "sensor": Piece("Touch sensor", (("sensor", 0),)),
}


class Change(NamedTuple):
    walker: Phenotype
    cursor: Path  # where the work goes on
    words: str


def add(walker: Phenotype, at: Path, name: str) -> Change:
    piece, mount = PIECES[name], mount_at(walker.body, at)
    if at in paths(walker.body):
        raise InputError("That slot is taken.")
    if not piece.is_in(walker.kit):
        raise InputError(f"The {walker.kit.title} kit has no {piece.label.lower()}.")
    if name == "sensor" and walker.body[mount.parent].type == "hinge":
        raise InputError("A sensor cannot sit on a hinge. Put a brick between them.")
    (draft := _draft(walker)).graft(on_a_core(*piece.row), 1, mount, new=True)
    grown = _finished(draft)
    if name == "sensor":
        grown = wired(grown, [module_at(grown.body, at)])
    return Change(grown, at + (FRONT,) * (len(piece.row) - 1), f"{piece.label} added.")


def remove(walker: Phenotype, at: Path) -> Change:
    (draft := _draft(walker)).remove(root := _root(walker, at, "removed"))
    count = len(limb(walker.body, root))
    return Change(_finished(draft), at, f"{counted(count, 'module')} removed.")


def turn(walker: Phenotype, at: Path) -> Change:
    (draft := _draft(walker)).roll(_root(walker, at, "turned"), 90)
    return Change(_finished(draft), at, "Turned by a quarter.")


def swivel(walker: Phenotype, at: Path) -> Change:
    """Turn a hinge alone, from lifting to swinging or back."""
    if (hinge := module_at(walker.body, at)) not in walker.hinges:
        raise InputError("Only a hinge has an axis to swap.")
    degrees = -90 if walker.body[hinge].orientation % 180 else 90
    (draft := _draft(walker)).roll(hinge, degrees)
    for child in (i for i, module in enumerate(walker.body) if module.parent == hinge):
        draft.roll(child, -degrees)
    return Change(_finished(draft), at, "The hinge now bends the other way.")


def mirror(walker: Phenotype, at: Path) -> Change:
    """Copy a limb to the other side of the body, in place of whatever is there."""
    body, known = walker.body, paths(walker.body)
    root, mount, axis = _mirror_image(walker, _root(walker, at, "mirrored"))
    there, draft = (*known[mount.parent], mount.slot), _draft(walker)
    if is_taken := there in known:
        draft.remove(known.index(there))
    draft.graft(walker, root, mount, mirrored=True, new=True)
    grown = _facing(_finished(draft), there, _reflected(places(body)[root].up, axis))
    if _shape(grown) == _shape(walker):
        raise InputError("The other side already mirrors this limb.")
    replaced = ", in place of the limb that was there" * is_taken
    return Change(grown, there, f"Mirrored{replaced}.")


def in_kit(walker: Phenotype, at: Path, kit: Kit) -> Change:
    lacking = [] if "sensor" in kit.pieces else indices(walker.body, "sensor")
    for sensor in reversed(lacking):
        walker = walker.without_limb(sensor)
    lost = f" It has no sensors, so {counted(len(lacking), 'sensor')} came off." * bool(lacking)
    return Change(replace(walker, parameters=(), kit=kit), at, f"Now in the {kit.title} kit.{lost}")


def _mirror_image(walker: Phenotype, root: int) -> tuple[int, Mount, int]:
    """The least of this limb that has a slot on the other side, that slot, and the axis crossed.

    Left and right come first. A limb on the body's midline goes from front to back, or up to down.
    """
    body, placed = walker.body, places(walker.body)
    axis = next((axis for axis in range(3) if placed[root].cell[axis]), 0)
    while root:
        own, image = limb(body, root), _reflected(placed[root].cell, axis)
        parent = _reflected(placed[body[root].parent].cell, axis)
        for index in (i for i, place in enumerate(placed) if place.cell == parent and i not in own):
            for slot in SLOTS[body[index].type]:
                held = (i for i, module in enumerate(body) if module[1:3] == (index, slot))
                is_its_own = any(root in limb(body, each) for each in held)
                fits = (body[root].type, body[index].type) != ("sensor", "hinge")
                if placed[index].through(slot).cell == image and fits and not is_its_own:
                    return root, Mount(index, slot), axis
        root = body[root].parent
    raise InputError("The other side has no slot for this limb.")


def _reflected(cell: Cell, axis: int) -> Cell:
    x, y, z = (-value if each == axis else value for each, value in enumerate(cell))
    return x, y, z


def _facing(walker: Phenotype, at: Path, up: Cell) -> Phenotype:
    """With one limb rolled so that its top points this way."""
    body, root = list(walker.body), module_at(walker.body, at)
    parent = places(walker.body)[body[root].parent]
    roll = next(each for each in (0, 90, 180, 270) if parent.through(at[-1], each).up == up)
    body[root] = body[root]._replace(orientation=roll)
    return replace(walker, body=tuple(body))


def _shape(walker: Phenotype) -> set[tuple[Path, str, int]]:
    pairs = zip(paths(walker.body), walker.body, strict=True)
    return {(path, module.type, module.orientation) for path, module in pairs}


def _root(walker: Phenotype, at: Path, done: str) -> int:
    if not at:
        raise InputError(f"The core cannot be {done}.")
    return module_at(walker.body, at)


def _draft(walker: Phenotype) -> Draft:
    return Draft(walker, default_rng(len(walker.body)))  # it draws only the ids of new hinges


def _finished(draft: Draft) -> Phenotype:
    if (size := size_of((walker := draft.finished()).body)) > MAX_MODULES:
        raise InputError(f"A body has at most {MAX_MODULES} modules, and that would make {size}.")
    return walker

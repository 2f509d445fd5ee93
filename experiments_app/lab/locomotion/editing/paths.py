"""A module or a slot is named by the slots that lead to it from the core.

Unlike an index, such a path stays true while other limbs come and go.
"""

from ...core.errors import InputError
from ..body.modules import SLOTS, Body
from ..encodings.tree.draft import Mount

Path = tuple[int, ...]
GONE = "That part of the body is no longer there."


def paths(body: Body) -> list[Path]:
    found: list[Path] = [()]
    for module in body[1:]:
        found.append((*found[module.parent], module.slot))
    return found


def module_at(body: Body, path: Path) -> int:
    if path not in (known := paths(body)):
        raise InputError(GONE)
    return known.index(path)


def mount_at(body: Body, path: Path) -> Mount:
    parent = module_at(body, path[:-1])
    if not path or path[-1] not in SLOTS[body[parent].type]:
        raise InputError(GONE)
    return Mount(parent, path[-1])

"""Revolve2's measures of a body's shape, on the grid in three dimensions. Sensors do not count."""

import math
from collections import Counter

from .descriptors import ratio
from .modules import SLOTS, Body, Cell, ModuleType, cells


def measures(body: Body) -> dict[str, float]:
    structure = {index: module for index, module in enumerate(body) if module.type != "sensor"}
    size, types = len(structure), [module.type for module in structure.values()]
    children = Counter(module.parent for module in structure.values())
    placed = cells(body)
    width, depth, height = (max(axis) - min(axis) + 1 for axis in zip(*placed, strict=True))

    full = sum(
        module.type != "hinge" and children[index] == len(SLOTS[module.type])
        for index, module in structure.items()
    )
    outside_the_core = Counter(children[index] for index in structure if index)
    return {
        "modules": size,
        "bricks": types.count("brick"),
        "hinges": types.count("hinge"),
        "depth": depth,
        "width": width,
        "height": height,
        "branching": ratio(full, min((size - 2) // 3, types.count("brick") + 1)),
        "limbs": ratio(outside_the_core[0], size - 1 - max(0, (size - 3) // 3)),
        "length_of_limbs": ratio(outside_the_core[1], size - 2),
        "coverage": size / math.prod((depth, width, height)),
        "proportion": min(depth, width) / max(depth, width),
        "symmetry": max(_mirrored_share(placed, types, axis) for axis in range(3)),
    }


def _mirrored_share(placed: list[Cell], types: list[ModuleType], axis: int) -> float:
    """Of the modules off a plane through the core, the share whose mirror cell holds their type."""
    held = dict(zip(placed, types, strict=True))  # where modules overlap, the last one
    mirrored = [
        held.get((*cell[:axis], -cell[axis], *cell[axis + 1 :])) == kind  # type: ignore[arg-type]
        for cell, kind in held.items()
        if cell[axis]
    ]
    return ratio(sum(mirrored), len(mirrored))

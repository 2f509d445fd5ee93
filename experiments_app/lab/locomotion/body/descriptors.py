"""Numbers that describe a body's shape. Sensors count only where they are named."""

from collections import Counter

from .modules import SLOTS, Body, flat_places


def descriptors(body: Body) -> dict[str, float]:
    structure = [index for index, module in enumerate(body) if module.type != "sensor"]
    size = len(structure)
    children = Counter(body[index].parent for index in structure)
    types = Counter(module.type for module in body)
    placed = flat_places(body)
    cells = [placed[index].cell[:2] for index in structure]
    width, height = (max(axis) - min(axis) + 1 for axis in zip(*cells, strict=True))

    extremities = sum(children[index] == 0 for index in structure[1:])
    extensiveness = sum(children[index] == 1 for index in structure[1:])
    active_hinges = sum(body[index].type == "hinge" and children[index] for index in structure)
    free_slots = [
        len(SLOTS[body[index].type]) - children[index]
        for index in structure
        if body[index].type != "hinge"
    ]
    branching = free_slots.count(0)
    most_limbs = size - 1 if size < 6 else 2 * ((size - 6) // 3) + (size - 6) % 3 + 4
    return {
        "absolute_size": size,
        "limbs": ratio(extremities, most_limbs),
        "length_of_limbs": ratio(extensiveness, size - 2),
        "proportion": min(width, height) / max(width, height),
        "branching": ratio(branching, (size - 2) // 3),
        "coverage": size / (width * height),
        "joints": ratio(active_hinges, size - 2),
        "symmetry": max(_mirrored_share(cells), _mirrored_share([(y, x) for x, y in cells])),
        "sensors": ratio(types["sensor"], sum(free_slots)),
        "width": width,
        "height": height,
        "extremities": extremities,
        "extensiveness": extensiveness,
        "branching_modules_count": branching,
        "hinge_count": types["hinge"],
        "active_hinges_count": active_hinges,
        "brick_count": types["brick"],
        "touch_sensor_count": types["sensor"],
    }


def _mirrored_share(cells: list[tuple[int, int]]) -> float:
    """Of the modules off the y axis, the share with a module in their mirror cell."""
    filled = set(cells)
    mirrored = [(-x, y) in filled for x, y in cells if x]
    return ratio(sum(mirrored), len(mirrored))


def ratio(part: float, whole: float) -> float:
    return part / whole if whole > 0 else 0.0

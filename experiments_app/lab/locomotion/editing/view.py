"""What the editor draws. Lengths are in metres, in the frame of `showing.scene`."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from ...core.records import Json
from ...core.words import counted, number
from ...physics.engine import ENGINES
from ..body.geometry import MILLI, Frame, frames, overlapping_boxes
from ..body.kits import KITS
from ..body.modules import BACK, FRONT, MAX_MODULES, SLOTS, Module, indices, places, size_of
from ..body.phenotype import Phenotype
from ..metrics.standard import MEASURES_3D, body_metrics
from ..showing.scene import scene_boxes, sideways_hinges
from .edits import PIECES
from .paths import paths
from .sketch import Sketch

WAYS = (("right", "left"), ("front", "back"), ("top", "bottom"))  # along x, y and z
NO_HINGE = "Add a hinge first: without one, nothing can move."
RULED_OUT = "Parts overlap at rest, and in the RoboGen kit such a body gets no trial."


def view(sketch: Sketch) -> Json:
    walker, settings = sketch.walker, sketch.settings
    overlapping = overlapping_modules(walker)
    brick, *_ = walker.kit.pieces["brick"]
    return {
        "kit": walker.kit.name,
        "kits": {name: kit.title for name, kit in KITS.items()},
        "pieces": [
            {
                "name": name,
                "label": piece.label,
                "kinds": piece.kinds,
                "fits": piece.is_in(walker.kit),
            }
            for name, piece in PIECES.items()
        ],
        "boxes": scene_boxes(walker),
        "brick": brick.size[0] * MILLI,
        "spots": sorted(_spots(walker, overlapping), key=lambda spot: _in_order(spot["path"])),
        "warning": _warning(walker, len(overlapping)),
        "obstacle": obstacle(walker),
        "has_gait": bool(sketch.controller_name),
        "trial": f"{ENGINES[settings.engine].label}, {settings.terrain} ground",
        "counts": _counts(walker),
        "measures": list(_measures(walker)),
    }


def obstacle(walker: Phenotype) -> str:
    """Why it can have no trial."""
    return RULED_OUT if walker.is_ruled_out else "" if walker.hinges else NO_HINGE


def overlapping_modules(walker: Phenotype) -> set[int]:
    """Those whose boxes are in each other's way, and those that share a cell."""
    boxes = walker.robot.boxes
    found = {boxes[box].module for box in np.argwhere(overlapping_boxes(walker.robot)).flat}
    placed = enumerate(zip(walker.body, places(walker.body), strict=True))
    cells = {index: place.cell for index, (module, place) in placed if module.type != "sensor"}
    tenants = Counter(cells.values())
    return found | {index for index, cell in cells.items() if tenants[cell] > 1}


def _warning(walker: Phenotype, count: int) -> str:
    if walker.is_ruled_out:
        return RULED_OUT
    return f"{counted(count, 'module')} overlap, which a trial lets pass." if count else ""


def _spots(walker: Phenotype, overlapping: set[int]) -> Iterator[Json]:
    """Every module and every free slot: all that the cursor can be on."""
    body, sideways = walker.body, sideways_hinges(walker)
    used = {module[1:3] for module in body}
    mounts = ((i, slot) for i, module in enumerate(body) for slot in SLOTS[module.type])
    whole = (*body, *(Module("sensor", *mount) for mount in mounts if mount not in used))
    for index, (path, frame) in enumerate(
        zip(paths(whole), frames(whole, walker.kit), strict=True)
    ):
        spot = {"path": path, "side": _side(frame)}
        if index >= len(body):
            yield spot | {"mount": frame.point(0), "outward": frame.forward}
        else:
            kind = "sideways" if index in sideways else body[index].type
            yield spot | {"module": index, "kind": kind, "overlaps": index in overlapping}


def _side(frame: Frame) -> str:
    """Of its parent, as the robot itself would name it."""
    return next(WAYS[axis][step < 0] for axis, step in enumerate(frame.forward) if step)


def _in_order(path: tuple[int, ...]) -> list[int]:
    return [{FRONT: BACK, BACK: FRONT}.get(slot, slot) for slot in path]


def _counts(walker: Phenotype) -> list[tuple[str, str]]:
    boxes = walker.robot.boxes
    centres, sizes = np.array([(box.centre, box.size) for box in boxes]).swapaxes(0, 1)
    width, length, height = 100 * np.ptp([*(centres - sizes / 2), *(centres + sizes / 2)], axis=0)
    sensors = len(indices(walker.body, "sensor"))
    return [
        ("Modules", f"{size_of(walker.body)} of {MAX_MODULES}"),
        ("Hinges", str(len(walker.hinges))),
        *([("Sensors", str(sensors))] if sensors else []),
        ("Mass", f"{number(sum(box.mass for box in boxes) / MILLI)} g"),
        ("Size", f"{length:.0f} × {width:.0f} × {height:.0f} cm"),
    ]


def _measures(walker: Phenotype) -> Iterator[Json]:
    """Those that are shares, from 0 to 1."""
    values = body_metrics(walker.body)
    for metric in (each for each in MEASURES_3D if not each.unit):
        label = metric.label.removesuffix(" in 3D")
        yield {"label": label, "help": metric.help, "value": values[metric.key]}

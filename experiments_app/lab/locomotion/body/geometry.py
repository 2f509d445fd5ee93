"""The boxes and hinges of a body at rest."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...physics.robot import Box, Hinge, Robot, Vector
from .kits import ROBOGEN, Kit, Piece
from .modules import Body, is_flat, places

TOUCHING = 1e-5  # metres of overlap
MILLI = 1e-3


class Frame(NamedTuple):
    """A module's mount point in millimetres, and its axes. The default is the core's."""

    origin: Vector = (0, 0, 0)
    forward: Vector = (0, 1, 0)
    left: Vector = (-1, 0, 0)
    up: Vector = (0, 0, 1)

    def point(self, forward: float, left: float = 0.0) -> Vector:
        """In metres."""
        x, y, z = _along(_along(self.origin, self.forward, forward), self.left, left)
        return x * MILLI, y * MILLI, z * MILLI

    def extent(self, size: Vector) -> Vector:
        """A box's edges along x, y and z, in metres."""
        x, y, z = _along(
            _along(_along((0, 0, 0), self[1], size[0]), self[2], size[1]), self[3], size[2]
        )
        return abs(x) * MILLI, abs(y) * MILLI, abs(z) * MILLI


def frames(body: Body, kit: Kit) -> list[Frame]:
    found = [Frame()]
    for module, (_, forward, left, up) in zip(body[1:], places(body)[1:], strict=True):
        parent, (hub, reach) = found[module.parent], kit.hub_and_reach[body[module.parent].type]
        mount = _along(_along(parent.origin, parent.forward, hub), forward, reach)
        found.append(Frame(mount, forward, left, up))
    return found


@lru_cache(maxsize=16)  # a learner tries one body many times
def build(body: Body, kit: Kit = ROBOGEN) -> Robot:
    """The robot that an engine simulates. Its hinges are in the body's order."""
    boxes: list[Box] = []
    hinges: list[Hinge] = []
    outer_link = {-1: 0}  # module → the link that its children are fixed to
    placed = frames(body, kit)
    for index in _structure_then_sensors(body):
        module, frame = body[index], placed[index]
        inner = outer_link[index] = outer_link[module.parent]
        if module.type == "hinge":
            x, y, z = map(float, frame.left)
            hinges.append(Hinge(inner, frame.point(kit.pivot), (x, y, z)))
            outer_link[index] = len(hinges)
        for piece in kit.pieces[module.type]:
            link = outer_link[index] if piece.moves else inner
            centre = frame.point(piece.forward, piece.left)
            boxes.append(
                Box(link, centre, frame.extent(piece.size), _mass(piece, link, kit), index)
            )
    sensors = tuple(i for i, box in enumerate(boxes) if body[box.module].type == "sensor")
    settles = kit.settles and not is_flat(body)
    return Robot(tuple(boxes), tuple(hinges), sensors, kit.servo, settles)


def _mass(piece: Piece, link: int, kit: Kit) -> float:
    if link == 0 and kit.core_link_density:
        return kit.core_link_density * math.prod(piece.size) * MILLI**3
    return piece.mass * MILLI


def is_self_touching(robot: Robot) -> bool:
    """Whether, at rest, two links overlap that do not share a hinge."""
    return bool(overlapping_boxes(robot).any())


def overlapping_boxes(robot: Robot) -> NDArray[np.bool_]:
    """For each pair of boxes, whether it makes the robot self-touching."""
    links = np.array([box.link for box in robot.boxes])
    parents = np.array([-1, *(hinge.parent for hinge in robot.hinges)])[links]
    # Parents come first, so looking only at later links finds each pair once.
    touching: NDArray[np.bool_] = (links[:, None] < links) & (links[:, None] != parents)
    centres = np.array([box.centre for box in robot.boxes])
    halves = np.array([box.size for box in robot.boxes]) / 2
    for low, high in zip((centres - halves).T, (centres + halves).T, strict=True):
        touching &= np.minimum.outer(high, high) - np.maximum.outer(low, low) > TOUCHING
    return touching


def _structure_then_sensors(body: Body) -> list[int]:
    # A robot file does not keep the order in which sensors grew, so the physics must not see it.
    sensors = sorted((m.parent, m.slot, i) for i, m in enumerate(body) if m.type == "sensor")
    return [i for i, m in enumerate(body) if m.type != "sensor"] + [i for *_, i in sensors]


def _along(point: Vector, axis: Vector, distance: float) -> Vector:
    (x, y, z), (dx, dy, dz) = point, axis
    return x + dx * distance, y + dy * distance, z + dz * distance

"""What the viewer draws. Lengths are in metres, z is up, and +y is the core's front."""

from typing import TypedDict

from ...core.records import Json
from ..body.modules import ModuleType
from ..body.phenotype import Phenotype
from ..design import Design


class SceneBox(TypedDict):
    """At rest, with the core's centre at the origin. It is aligned with the axes."""

    link: int  # 0 is the core's; hinge i moves link i + 1
    module: int  # an index into a description's `modules`, and a column of recorded contacts
    type: ModuleType  # "core", "brick", "hinge" or "sensor"
    sideways: bool  # it is part of a hinge that swings sideways, not up and down
    centre: list[float]
    size: list[float]  # whole edges along x, y and z


class SceneHinge(TypedDict):
    """At rest. Hinge i is column i of the recorded angles."""

    module: int
    parent: int  # a link
    pivot: list[float]
    axis: list[float]


class Scene(TypedDict):
    boxes: list[SceneBox]  # the first is the core
    hinges: list[SceneHinge]
    terrain: Json  # see physics.world.World.to_json
    target: list[float] | None  # x and y, if that is the task
    waypoints: list[list[float]]  # in turn, if they are the task
    steers: bool  # it senses where those are
    hinge_range: float  # radians, either way
    tracked_point: str  # a recording has the core in `positions`, the centre of mass in `path`


def scene(design: Design, walker: Phenotype) -> Scene:
    settings, target = design.settings, design.task.target
    return {
        "boxes": scene_boxes(walker),
        "hinges": [
            {
                "module": module,
                "parent": hinge.parent,
                "pivot": _rounded(hinge.pivot),
                "axis": _rounded(hinge.axis),
            }
            for module, hinge in zip(walker.hinges, walker.robot.hinges, strict=True)
        ],
        "terrain": settings.world.to_json(),
        "target": list(target) if target else None,
        "waypoints": [] if target else [list(point) for point in design.task.course],
        "steers": bool(design.task.course) and design.controller.steers,
        "hinge_range": walker.kit.servo.range,
        "tracked_point": settings.tracked_point,
    }


def scene_boxes(walker: Phenotype) -> list[SceneBox]:
    sideways = sideways_hinges(walker)
    return [
        {
            "link": box.link,
            "module": box.module,
            "type": walker.body[box.module].type,
            "sideways": box.module in sideways,
            "centre": _rounded(box.centre),
            "size": _rounded(box.size),
        }
        for box in walker.robot.boxes
    ]


def sideways_hinges(walker: Phenotype) -> set[int]:
    """The modules whose hinge has a vertical axis."""
    pairs = zip(walker.hinges, walker.robot.hinges, strict=True)
    return {module for module, hinge in pairs if hinge.axis[2]}


def _rounded(vector: tuple[float, ...]) -> list[float]:
    return [round(value, 7) for value in vector]

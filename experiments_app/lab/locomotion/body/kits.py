"""The kits that bodies are built from: modules, a servo and the way that a trial starts."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ...physics.robot import Vector
from ...physics.servo import PositionServo, Servo, SpeedServo
from ...physics.world import World
from .modules import ModuleType


class Piece(NamedTuple):
    """A box in its module's frame, in millimetres and grams."""

    size: Vector  # forward, left, up
    forward: float  # from the mount point to its centre
    mass: float
    moves: bool = False  # it lies beyond its hinge's pivot
    left: float = 0.0


@dataclass(frozen=True, eq=False, repr=False)
class Kit:
    name: str
    title: str
    pieces: Mapping[ModuleType, tuple[Piece, ...]]
    # From the mount point forward to a module's hub, and from there out to each of its slots.
    hub_and_reach: Mapping[ModuleType, tuple[float, float]]
    pivot: float  # from a hinge's mount point
    servo: Servo
    world: World  # its gravity, and the gap under a robot at the start
    allows_overlap: bool  # otherwise a body whose links overlap at rest gets no fitness
    settles: bool  # a body that is not flat comes to rest before the clock starts
    core_link_density: float | None = None  # kg/m³ of all that is rigidly joined to the core
    methods: str = ""  # for a paper, unless the study's own paper used this kit

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Kit) and other.name == self.name

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"KITS[{self.name!r}]"


# As Revolve measures RoboGen's modules.
ROBOGEN = Kit(
    "robogen",
    "RoboGen",
    pieces={
        "core": (Piece((89, 89, 45), 0, 90),),
        "brick": (Piece((41, 41, 35.5), 19, 10.2),),
        "hinge": (
            Piece((22, 35.75, 10), 11, 1.7),
            Piece((24.5, 25.75, 15), 26.525, 9, moves=True),
            Piece((1, 34, 34), 38.275, 0, moves=True, left=1),
        ),
        "sensor": (Piece((4.1, 15.5, 31), 5, 3),),
    },
    hub_and_reach={"core": (0, 44.5), "brick": (19, 19), "hinge": (0, 38.775)},
    pivot=15.65,
    servo=SpeedServo(),
    world=World(),
    allows_overlap=False,
    settles=True,
)

# The v1 modules of Revolve2 1.2.4, simulated as it does.
REVOLVE2 = Kit(
    "revolve2",
    "Revolve2",
    pieces={
        "core": (Piece((89, 89, 60.3), 0, 250),),
        "brick": (Piece((62.88625, 62.88625, 60.3), 31.443125, 30),),
        "hinge": (
            Piece((18, 53, 16.5891), 9, 11),
            Piece((58.3, 51.2, 20), 52.525, 58, moves=True),
            Piece((2, 53, 53), 82.675, 20, moves=True),
        ),
    },
    hub_and_reach={"core": (0, 44.5), "brick": (31.443125, 31.443125), "hinge": (0, 83.675)},
    pivot=34.525,
    servo=PositionServo(),
    world=World(g=9.81, drop=0),
    allows_overlap=True,
    settles=False,
    core_link_density=1000,  # Revolve2 loses that link's masses, and gaits depend on it
    methods="Robots were made of the v1 modules and servos of Revolve2 1.2.4.",
)

KITS = {kit.name: kit for kit in (ROBOGEN, REVOLVE2)}

"""The ground, and how a robot is placed on it.

Coordinates are the ground's own: a tilted world keeps its ground at z = 0 and leans gravity.
"""

import math
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from experiments_app.lab.physics.robot import Floats, Robot, Vector

CELL = 0.1  # between the grid points of rough ground
TILE_CELLS = 32
TILE = CELL * TILE_CELLS  # rough ground repeats at this distance
FIELD_TILES = 4  # an engine holds this many tiles each way, and moves them along under the robot

Terrain = Literal["flat", "tilted", "rough"]


@dataclass(frozen=True)
class World:
    terrain: Terrain = "flat"
    friction: float = 1.0
    tilt_degrees: float = 5.0  # if tilted; the ground rises towards +y, the core's front
    bump_height: float = 0.02  # if rough
    seed: int = 0  # if rough
    g: float = 9.8
    drop: float = 0.0075  # the gap under a robot as it is let go

    @property
    def slope(self) -> float:
        return math.radians(self.tilt_degrees) if self.terrain == "tilted" else 0.0

    @property
    def gravity(self) -> Vector:
        return 0.0, -self.g * math.sin(self.slope), -self.g * math.cos(self.slope)

    @property
    def sliding_friction(self) -> float:
        """With no more friction than this, everything slides down the slope."""
        return math.tan(abs(self.slope))

    @property
    def is_rough(self) -> bool:
        return self.terrain == "rough" and self.bump_height > 0

    @property
    def is_level(self) -> bool:
        return not (self.slope or self.is_rough)

    def tile(self) -> Floats:
        """Rough ground's heights: [row, column] is at y = row × CELL, x = column × CELL."""
        return np.random.default_rng(self.seed).uniform(0, self.bump_height, (TILE_CELLS,) * 2)

    def field(self) -> Floats:
        """Whole tiles, centred on the origin."""
        return np.pad(self.tile(), (0, (FIELD_TILES - 1) * TILE_CELLS + 1), mode="wrap")

    def highest_ground(self, corners: Floats) -> float:
        """The highest grid point of the cells under these (x, y) points and between them."""
        if not self.is_rough:
            return 0.0
        first, last = np.floor(corners.min(axis=0) / CELL), np.ceil(corners.max(axis=0) / CELL)
        columns, rows = (np.arange(int(a), int(b) + 1) for a, b in zip(first, last, strict=True))
        return float(self.tile()[np.ix_(rows % TILE_CELLS, columns % TILE_CELLS)].max())

    def to_json(self) -> dict[str, Any]:
        """What a viewer needs to draw the ground."""
        if self.is_rough:
            return {"kind": "rough", "cell": CELL, "heights": self.tile().round(4).tolist()}
        return {"kind": "tilted", "slope": self.slope} if self.slope else {"kind": "flat"}


class Start(NamedTuple):
    """How a trial begins. The default is the standard start."""

    x: float = 0.0
    y: float = 0.0
    lift: float = 0.0  # above the standard height
    heading: float = 0.0  # anticlockwise from above
    clock: float = 0.0  # seconds by which the oscillators are ahead

    @classmethod
    def varied(cls, seed: int) -> "Start":
        """Within 1 cm sideways, 5 mm up, 3° and a tenth of a second of the standard start."""
        turn = math.radians(3)
        low, high = (-0.01, -0.01, 0, -turn, 0), (0.01, 0.01, 0.005, turn, 0.1)
        return cls(*np.random.default_rng(seed).uniform(low, high).tolist())


def start_pose(robot: Robot, world: World, start: Start) -> Floats:
    """The core's x, y, z and quaternion x, y, z, w, with the whole robot clear of the ground."""
    low, high = robot.bounds()
    cos, sin = math.cos(start.heading), math.sin(start.heading)
    footprint = np.array([(x, y) for x in (low[0], high[0]) for y in (low[1], high[1])])
    ground = world.highest_ground(footprint @ [[cos, sin], [-sin, cos]] + (start.x, start.y))
    height = ground + world.drop + start.lift - low[2]
    half_turn = start.heading / 2
    return np.array([start.x, start.y, height, 0, 0, math.sin(half_turn), math.cos(half_turn)])

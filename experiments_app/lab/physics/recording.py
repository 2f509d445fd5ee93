"""A trial's frames, and their compact form for the browser."""

from base64 import b64encode
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from experiments_app.lab.physics.engine import Engine, Precision
from experiments_app.lab.physics.robot import Floats, Robot

FRAME_SECONDS = 0.05  # or the nearest whole number of steps


class Recording(NamedTuple):
    """Frame 0 is the start."""

    frame_seconds: float
    positions: Floats  # (frames, 3): the core's centre
    rotations: Floats  # (frames, 4): the core's quaternion x, y, z, w
    angles: Floats  # (frames, hinges)
    path: Floats  # (frames, 3): the centre of mass
    contacts: NDArray[np.bool_]  # (frames, modules): which touch the ground

    def to_json(self) -> dict[str, Any]:
        tracks = ("positions", "rotations", "angles", "path")
        return {
            "frames": len(self.path),
            "frame_seconds": self.frame_seconds,
            **{name: _quantised(getattr(self, name)) for name in tracks},
            "contacts": {
                "columns": self.contacts.shape[1],
                "bits": b64encode(np.packbits(self.contacts, bitorder="little").tobytes()).decode(),
            },
        }


def _quantised(track: Floats) -> dict[str, Any]:
    """Little-endian int16, frame after frame. A value is its integer times the scale."""
    scale = float(np.abs(track).max(initial=1e-3)) / np.iinfo(np.int16).max
    data = b64encode(np.rint(track / scale).astype("<i2").tobytes()).decode()
    return {"columns": track.shape[1], "scale": scale, "int16": data}


class Recorder:
    """Advances an engine, and stops along the way to take frames."""

    def __init__(self, engine: Engine, robot: Robot, precision: Precision) -> None:
        self._engine = engine
        self._modules = np.array([box.module for box in robot.boxes])
        step = precision.step(robot.servo)
        self._steps_per_frame = max(1, round(FRAME_SECONDS / step))
        self._frame_seconds = self._steps_per_frame * step
        self._frames: list[tuple[NDArray[Any], ...]] = []
        self._take_frame()

    def advance(self, commands: Floats, steps: int) -> None:
        while steps:
            stretch = min(steps, self._steps_to_frame)
            self._engine.advance(commands, stretch)
            steps -= stretch
            self._steps_to_frame -= stretch
            if not self._steps_to_frame:
                self._take_frame()

    def recording(self) -> Recording:
        return Recording(self._frame_seconds, *map(np.array, zip(*self._frames, strict=True)))

    def _take_frame(self) -> None:
        engine = self._engine
        contacts = np.zeros(self._modules.max() + 1, dtype=bool)
        contacts[self._modules[engine.grounded()]] = True
        pose, angles = engine.core_pose(), engine.angles().copy()
        self._frames.append((pose[:3], pose[3:], angles, engine.centre_of_mass(), contacts))
        self._steps_to_frame: int = self._steps_per_frame

"""How level the core stays, as Revolve measures it."""

import numpy as np

from ..tasks.task import Walk
from .metric import RobotMetric


class Balance(RobotMetric):
    title = "Balance"
    help = "It is 1 less the core's mean roll and pitch, as a share of 180°: 1 is always level."
    usual_range = (0.9, 1.0)  # below that, a body rolls over

    def measure(self, walk: Walk) -> float:
        x, y, z, w = walk.recording.rotations.T
        roll = np.arctan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y))
        pitch = np.arcsin(np.clip(2 * (w * y - z * x), -1, 1))
        return float(1 - np.abs([roll, pitch]).mean() / np.pi)

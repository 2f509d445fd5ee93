"""How much of a robot's path takes it anywhere."""

import math

import numpy as np

from ..tasks.task import Walk
from .metric import RobotMetric

SHORTEST_PATH = 0.001  # m; less is the engine's noise, which has no shape


class Straightness(RobotMetric):
    title = "Straightness"
    help = "It is the distance from start to end, over the length of the centre of mass's path."
    usual_range = (0.0, 1.0)

    def measure(self, walk: Walk) -> float | None:
        path = walk.recording.path[:, :2]
        length = float(np.linalg.norm(np.diff(path, axis=0), axis=1).sum())
        return math.dist(path[0], path[-1]) / length if length >= SHORTEST_PATH else None

"""Getting nearer to a place."""

import math

from ...core.settings import setting
from .task import CM_PER_M, Task, Walk


class Target(Task):
    title = "Toward a target"
    needs_recording = False
    is_a_rate = True

    target_x: float = setting(
        1.0,
        "Target to the right",
        "Where the target is, from the start. Negative is to the left.",
        unit="m",
        ge=-100,
        le=100,
    )
    target_y: float = setting(
        1.0,
        "Target ahead",
        "Where the target is, from the start. Negative is behind.",
        unit="m",
        ge=-100,
        le=100,
    )

    @property
    def target(self) -> tuple[float, float]:
        return self.target_x, self.target_y

    def score(self, walk: Walk) -> float:
        gained = math.dist(walk.start[:2], self.target) - math.dist(walk.end[:2], self.target)
        return CM_PER_M * gained / walk.seconds

    def goal(self, point: str) -> str:
        place = f"({self.target_x:g} m, {self.target_y:g} m)"
        return f"the rate at which {point} neared a target at {place}"

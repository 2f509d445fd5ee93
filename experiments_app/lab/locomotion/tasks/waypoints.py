"""Visiting places in turn."""

import math
from itertools import pairwise

from pydantic import field_validator

from ...core.settings import setting
from ..course import Course, reached_now
from .task import CM_PER_M, Task, Walk

MOST_WAYPOINTS = 20
FURTHEST = 100  # metres


class Waypoints(Task):
    title = "Through waypoints"
    is_a_rate = True

    waypoints: tuple[float, ...] = setting(
        (-1.0, 1.0, 0.0, 2.0),
        "Waypoints",
        "For each in turn, how far to the right of the start it is, and how far ahead.",
        unit="m",
    )

    @field_validator("waypoints")
    @classmethod
    def _are_places(cls, numbers: tuple[float, ...]) -> tuple[float, ...]:
        if len(numbers) % 2 or not 0 < len(numbers) <= 2 * MOST_WAYPOINTS:
            raise ValueError(f"should be two numbers for each of 1 to {MOST_WAYPOINTS} places")
        if max(map(abs, numbers)) > FURTHEST:
            raise ValueError(f"should lie within {FURTHEST} m of the start")
        return numbers

    @property
    def course(self) -> Course:
        return tuple(zip(self.waypoints[::2], self.waypoints[1::2], strict=True))

    def score(self, walk: Walk) -> float:
        course, reached = self.course, 0
        for x, y, _ in walk.recording.positions.tolist():
            reached = reached_now(course, reached, x, y)
        # Up to the first point that it missed, less what it lacks of that one.
        places = [(walk.start[0], walk.start[1]), *course[: reached + 1]]
        gained = sum(math.dist(*leg) for leg in pairwise(places))
        if reached < len(course):
            gained -= math.dist(walk.end[:2], course[reached])
        return CM_PER_M * gained / walk.seconds

    def goal(self, point: str) -> str:
        places = ", ".join(f"({x:g} m, {y:g} m)" for x, y in self.course)
        return f"the rate at which {point} advanced along a course through {places}"

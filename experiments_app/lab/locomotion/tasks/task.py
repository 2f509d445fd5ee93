"""What a task is: it scores a trial, for evolution and for the trust check alike."""

import math
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from ...core.parts import Part, PartRegistry
from ...physics.recording import Recording
from ...physics.robot import Floats
from ..body.descriptors import descriptors
from ..body.modules import Body
from ..course import Course

CM_PER_M = 100


@dataclass(frozen=True)
class Walk:
    """A trial that did not fail, as tasks, fitness functions and metrics see it."""

    seconds: float
    speed: float  # cm/s of the tracked point, in any direction
    start: Floats  # the tracked point's x, y and z, in metres; +y is ahead
    end: Floats
    body: Body
    recording: Recording  # None for a part whose `needs_recording` is false
    task_fitness: float | None = None  # what the task gave it; None while the task scores it

    @cached_property
    def descriptors(self) -> Mapping[str, float]:
        return descriptors(self.body)


def defined(value: float | None) -> float | None:
    """As JSON can hold it."""
    return None if value is None or not math.isfinite(value) else float(value)


class Task(Part):
    needs_recording: ClassVar[bool] = True  # which slows a trial by about a half
    is_a_rate: ClassVar[bool] = False  # its scores are in cm/s, and standing still earns none
    is_plain_speed: ClassVar[bool] = False

    @abstractmethod
    def score(self, walk: Walk) -> float | None:
        """Higher is better. None, or a number that is not finite, is no fitness."""

    def goal(self, point: str) -> str:
        """What fitness is, to follow "Fitness was". Tasks with equal goals can be compared."""
        own = ", ".join(f"{key} = {value}" for key, value in self)
        return f"the score for “{self.title}”{f' ({own})' if own else ''}, tracking {point}"

    @property
    def target(self) -> tuple[float, float] | None:
        """A place on the ground for the viewer to mark."""
        return None

    @property
    def course(self) -> Course:
        """The places that a robot should visit in turn, for a controller that steers."""
        return (self.target,) if self.target else ()


TASKS = PartRegistry[Task]("task", Task)

"""A walker with its controller: what a simulator runs."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np

from ...physics.policy import Drive, Senses
from ...physics.robot import Floats
from ..body.phenotype import Phenotype
from ..course import Course
from .controller import Controller
from .steering import steered


@dataclass(frozen=True)
class Brain:
    controller: Controller
    walker: Phenotype
    frozen: tuple[Hashable, ...] = ()  # the ids of hinges whose servos hold the rest angle
    sensors_off: bool = False
    course: Course = ()  # the task's

    def start(self) -> Drive:
        drive = self.controller.start(self.walker)
        if self.controller.is_plug_in():
            drive = self._checked(drive)
        if self.course and self.controller.steers and not self.sensors_off:
            drive = steered(drive, self.walker.robot, self.course)
        if not (self.frozen or self.sensors_off):
            return drive
        is_frozen = np.array([each in self.frozen for each in self.walker.hinge_ids], dtype=bool)

        def hampered(time: float, senses: Senses) -> Floats:
            targets = drive(time, _Numb(senses) if self.sensors_off else senses)
            return np.where(is_frozen, 0.0, targets)

        return hampered

    def _checked(self, drive: Drive) -> Drive:
        controller, hinges = self.controller, len(self.walker.hinges)

        def checked(time: float, senses: Senses) -> Floats:
            with controller.blamed():
                targets = np.array(drive(time, senses), dtype=float)
            if targets.shape != (hinges,) or np.isnan(targets).any():
                raise controller.fault(f"should give {hinges} targets, but gave {targets!s:.80}")
            return targets

        return checked


class _Numb:
    def __init__(self, senses: Senses) -> None:
        self._senses = senses

    def angles(self) -> Floats:
        return self._senses.angles()

    def core_pose(self) -> Floats:
        return self._senses.core_pose()

    def sensors(self) -> Floats:
        return np.zeros_like(self._senses.sensors())

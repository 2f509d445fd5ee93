"""The body that a condition fixes: which there are, and what keeps one from being used."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..core.errors import InputError, Problem
from .body.kits import ROBOGEN, Kit
from .body.phenotype import Phenotype
from .classics import NAMED_BODIES
from .controllers.controller import Controller
from .formats.walker_file import check_fits, check_for_slips, is_ours, read_walker

NAMES = dict.fromkeys(name for named in NAMED_BODIES.values() for name in named)
CHOICES = {
    "evolved": "Evolved",
    **{name: f"Fixed: {name}" for name in NAMES},
    "file": "Fixed: from a robot file",
}


class Given(NamedTuple):
    """The settings that say which body it is."""

    body: str
    robot_file: str
    kit: Kit

    def walker(self, controller_name: str, controller: Controller) -> Phenotype:
        """With the gait that it came with, if this controller can take that. Otherwise none."""
        if self.body == "file":
            return read_walker(self.robot_file).walker_for(controller_name, controller, self.kit)
        named = NAMED_BODIES[self.kit.name][self.body]
        return named if controller.has_revolve_brain else named.with_parameters(())

    @property
    def source(self) -> str:
        """For the methods text."""
        if self.body == "file":
            return "read from a robot file"
        return f"{'Evosite' if self.kit == ROBOGEN else self.kit.title}'s {self.body}"

    def conflicts(self) -> Iterator[Problem]:
        body, text, kit = self
        if body == "file" and not text:
            yield Problem(("robot_file",), "is needed for that body")
        if body != "file" and text:
            yield Problem(("body",), "should be “file” to use the robot file")
        if body in names_lacking_in(kit.name):
            cause = f"the {body} is one of Revolve2's bodies, so kit should be “revolve2”"
            yield Problem(("body",), cause)
        if is_ours(text) and (own := read_walker(text).walker.kit) != kit:
            yield Problem(("kit",), f"should be “{own.name}”, as in the robot file")


def names_lacking_in(kit: str) -> list[str]:
    return [name for name in NAMES if name not in NAMED_BODIES.get(kit, NAMES)]


def check_can_walk(robot_file: str, kit: Kit) -> None:
    """A file of Revolve's names no kit, so it is built from this one."""
    walker = read_walker(robot_file).walker
    if not is_ours(robot_file):
        walker = replace(walker, kit=kit)
        check_fits(walker.body, kit)
    if not walker.hinges or walker.is_ruled_out:
        check_for_slips(robot_file)  # the likelier cause
    if not walker.hinges:
        raise InputError("this body has no hinges, so it has no gait to find")
    if walker.is_ruled_out:
        raise InputError("parts of this body overlap at rest, so it would get no fitness")

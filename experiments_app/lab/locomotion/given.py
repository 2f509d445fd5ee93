"""The body that a condition fixes."""

from .body.kits import KITS
from .body.phenotype import Phenotype
from .classics import NAMED_BODIES
from .controllers.controller import Controller
from .formats.walker_file import read_walker
from .settings import LocomotionSettings


def given_walker(settings: LocomotionSettings, controller: Controller) -> Phenotype:
    """With the gait that it came with, if this controller can take that. Otherwise with none."""
    if settings.body == "file":
        file = read_walker(settings.robot_file)
        return file.walker_for(settings.controller, controller, KITS[settings.kit])
    named = NAMED_BODIES[settings.kit][settings.body]
    return named if controller.has_revolve_brain else named.with_parameters(())


def source(settings: LocomotionSettings) -> str:
    """For the methods text."""
    if settings.body == "file":
        return "read from a robot file"
    maker = "Evosite" if settings.kit == "robogen" else KITS[settings.kit].title
    return f"{maker}'s {settings.body}"

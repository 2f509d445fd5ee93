"""Single walkers as files to download, and previews of those in a condition's settings."""

from collections.abc import Callable
from functools import partial

from ...core.errors import InputError
from ...core.records import Download, Individual, Preview
from ...physics.mjcf import to_mjcf
from ...physics.urdf import to_urdf
from ..body.kits import ROBOGEN
from ..body.modules import size_of
from ..body.phenotype import Phenotype
from ..design import Design
from ..formats.robot_file import write_robot
from ..formats.walker_file import write_walker
from ..settings import EVOLUTION, LEARNING, LocomotionSettings
from .picture import picture

# A single robot's score depends on none of these, nor on evolution's or an encoding's settings.
OF_A_RUN = ("body", "robot_file", "encoding")


def writers(design: Design, robot: Individual) -> dict[Download, Callable[[], str]]:
    """Each file that the robot can be written as."""
    walker, name = design.adult(robot), f"robot_{robot.number}"
    own = design.encoding.files(design.encoding.from_json(robot.genome))
    found = {Download(".json", "Robot file (Evosite)"): partial(_our_file, design, walker)}
    found |= {download: partial(str, text) for download, text in own.items()}
    if walker.kit == ROBOGEN:  # Revolve knows no other
        has_brain = design.controller.has_revolve_brain
        revolve = Download(".yaml", f"Body{' and brain' * has_brain} (Revolve)")
        found[revolve] = partial(
            write_robot, walker if has_brain else walker.with_parameters(()), name
        )
    return found | {
        Download(".urdf", "Body (URDF)"): lambda: to_urdf(walker.robot),
        Download(".xml", "Body and ground (MJCF)"): lambda: to_mjcf(
            walker.robot, design.settings.world
        ),
    }


def _our_file(design: Design, walker: Phenotype) -> str:
    """It holds the gait that was learned, so its settings ask for no more learning."""
    settings = design.settings.changed({"learning_trials": 0})
    values, keys = settings.model_dump(mode="json"), evaluation_keys(settings)
    keys -= {"kit", "controller", *settings.keys_in(LEARNING), *settings.observing_keys()}
    scored_under = {key: value for key, value in values.items() if key in keys and value != ""}
    return write_walker(walker, settings.controller, scored_under)


def write(design: Design, robot: Individual, suffix: str) -> str:
    offered = {download.suffix: writer for download, writer in writers(design, robot).items()}
    if suffix not in offered:
        raise InputError(f"this robot can be written as {', '.join(offered)}")
    return offered[suffix]()


def previews(design: Design) -> dict[str, Preview]:
    given = dict(design.encoding.given_robots())
    if (settings := design.settings).body != "evolved":
        key = "robot_file" if settings.body == "file" else "body"
        given[key] = settings.given_body.walker(settings.controller, design.controller)
    return {
        key: Preview(
            picture(walker),
            f"Modules: {size_of(walker.body)}. Hinges: {len(walker.hinges)}.",
            " ".join(walker.notes),
        )
        for key, walker in given.items()
    }


def evaluation_keys(settings: LocomotionSettings) -> set[str]:
    """The settings that a single robot's score depends on."""
    unused = {*OF_A_RUN, *settings.inert(vars(settings)), *settings.keys_in(EVOLUTION)}
    return settings.fields().keys() - unused - settings.keys_under("encoding")

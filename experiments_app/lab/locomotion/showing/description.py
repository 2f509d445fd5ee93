"""All that the panels of a walker's page show."""

from typing import TypedDict

from ...core.errors import InputError
from ...core.records import Individual, Json
from ..body.descriptors import descriptors
from ..body.measures import measures
from ..body.modules import ModuleType, flat_places, indices, limb
from ..body.phenotype import Phenotype
from ..design import Design
from ..formats.robot_file import NO_BRAIN
from .picture import picture
from .scene import Scene, scene, sideways_hinges


class DescribedModule(TypedDict):
    type: ModuleType
    sideways: bool  # a hinge that swings sideways, not up and down
    parent: int | None  # an earlier module
    slot: int | None  # of the parent: 0 back, 1 front, 2 right, 3 left
    orientation: int  # degrees of roll against the parent
    cell: list[int]  # x to the right and y ahead; a sensor has its parent's
    heading: list[int]  # the step from its parent's cell that it faces along
    limb: list[int]  # itself and all that hangs on it
    origin: Json | None  # where in the genome it came from, if the encoding says


class DescribedParameter(TypedDict):
    name: str
    modules: list[int]  # the hinges that it belongs to
    inborn: float  # what the genome gives
    start: float | None  # where learning began: inborn, random, or a parent's learned value
    learned: float | None


class Description(Scene):
    modules: list[DescribedModule]  # in order of growth, sensors included
    views: list[str]  # its picture from two sides, in which each module's group has a data-module
    # `parameters`, `controller`, `sensors`, `learner`, `curve`, and what the controller adds
    brain: Json
    descriptors: dict[str, float]  # keyed as the robot metrics are, but size is "absolute_size"
    measures: dict[str, float]  # in three dimensions
    genome: Json | None  # to be shown in a plain way
    grammar: list[Json]  # for the panel of the encoding that has one
    tree: Json | None  # likewise
    cppns: Json | None  # likewise
    notes: list[str]  # sentences to show


def describe(design: Design, robot: Individual) -> Description:
    genome = design.encoding.from_json(robot.genome)
    walker, own = design.develop(genome), design.encoding.describe(genome)
    return {
        **scene(design, walker),
        "modules": _modules(walker, own.get("origins", [])),
        "views": [picture(walker, True, from_behind=behind) for behind in (False, True)],
        "brain": _brain(design, walker, robot.learned),
        "descriptors": descriptors(walker.body),
        "measures": measures(walker.body),
        "genome": own.get("genome"),
        "grammar": own.get("grammar", []),
        "tree": own.get("tree"),
        "cppns": own.get("cppns"),
        "notes": _notes(walker, robot),
    }


def _modules(walker: Phenotype, origins: list[Json]) -> list[DescribedModule]:
    placed, sideways = flat_places(walker.body), sideways_hinges(walker)
    return [
        {
            "type": module.type,
            "sideways": index in sideways,
            "parent": module.parent if index else None,
            "slot": module.slot if index else None,
            "orientation": module.orientation,
            "cell": list(placed[module.parent if module.type == "sensor" else index].cell[:2]),
            "heading": list(placed[index].forward[:2]),
            "limb": sorted(limb(walker.body, index)),
            "origin": origins[index] if origins else None,
        }
        for index, module in enumerate(walker.body)
    ]


def _brain(design: Design, walker: Phenotype, learned: Json | None) -> Json:
    curve = learned["curve"] if learned else ()
    return {
        "parameters": _parameters(design, walker, learned),
        "controller": design.settings.controller,
        "sensors": indices(walker.body, "sensor"),
        "learner": _learner(design) if learned else "",
        # The best fitness so far, and the mean of the learner's generation that ends there.
        "curve": [{"trials": trials, "best": best, "mean": mean} for trials, best, mean in curve],
        "oscillators": [],
        "connections": [],
        "feedback": False,
    } | design.controller.describe(walker, learned)


def _parameters(
    design: Design, walker: Phenotype, learned: Json | None
) -> list[DescribedParameter]:
    controller = design.controller
    start, kept = (
        controller.from_json(learned[key]) if learned else None for key in ("start", controller.key)
    )
    return [
        {
            "name": parameter.name,
            "modules": [walker.hinges[hinge] for hinge in parameter.hinges],
            "inborn": walker.parameters[place],
            "start": start[place] if start else None,
            "learned": kept[place] if kept else None,
        }
        for place, parameter in enumerate(controller.parameters(walker.body))
    ]


def _learner(design: Design) -> str:
    try:
        return design.learner.title
    except InputError:
        return design.settings.learner


def _notes(walker: Phenotype, robot: Individual) -> list[str]:
    # What its file lacked says nothing of a gait that has since been learned or has evolved.
    has_own_gait = robot.learned or robot.parents
    notes = [note for note in walker.notes if not (has_own_gait and note.startswith(NO_BRAIN))]
    if any(note.startswith(NO_BRAIN) for note in notes):
        notes.append("Hinges that came without a gait started this run with a random one.")
    if not walker.hinges:
        notes.append("This robot has no hinges, so it cannot move.")
    if robot.note:
        notes.append(f"This robot has no fitness: {robot.note}.")
    return notes

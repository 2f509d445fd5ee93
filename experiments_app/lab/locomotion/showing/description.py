"""All that the panels of a walker's page show."""

from typing import TypedDict

from ...core.records import Individual
from ..body.descriptors import descriptors
from ..body.modules import ModuleType, indices, places
from ..body.phenotype import Phenotype
from ..encodings.fixed_body import encoding
from ..encodings.lsystem.brain import Oscillator
from ..encodings.lsystem.genotype import CATEGORY, NUMBERS, read_genotype
from ..formats.robot_file import NO_BRAIN
from ..settings import LocomotionSettings
from .scene import Scene, scene, sideways_hinges

Values = dict[str, float]  # "period" in seconds, "phase" in cycles, and "amplitude"


class Origin(TypedDict):
    rule: str
    position: int  # in that rule's `symbols`


class DescribedModule(TypedDict):
    type: ModuleType
    sideways: bool  # a hinge that swings sideways, not up and down
    parent: int | None  # an earlier module
    slot: int | None  # of the parent: 0 back, 1 front, 2 right, 3 left
    orientation: int  # degrees of roll against the parent
    cell: list[int]  # x to the right and y ahead; a sensor has its parent's
    heading: list[int]  # the step from its parent's cell that it faces along
    origin: Origin | None  # the symbol that grew it, unless the body is fixed


class DescribedOscillator(TypedDict):
    module: int
    inborn: Values  # what the genome gives
    start: Values | None  # where learning began: inborn, random, or a parent's learned values
    learned: Values | None


class DescribedConnection(TypedDict):
    source: int  # a sensor's module, or the target's for a self-connection
    target: int  # a hinge's module
    weight: float


class CurvePoint(TypedDict):
    trials: int
    best: float | None  # fitness, so far
    mean: float | None  # fitness, of the generation of CMA-ES that ends here


class DescribedBrain(TypedDict):
    oscillators: list[DescribedOscillator]  # in the order of `hinges`
    sensors: list[int]  # modules
    connections: list[DescribedConnection]
    feedback: bool  # whether the connections act
    curve: list[CurvePoint]  # empty if it did not learn


class DescribedSymbol(TypedDict):
    name: str
    category: str  # "module", "mount", "body move", "brain change" or "brain move"
    numbers: dict[str, float]  # by what they mean


class DescribedRule(TypedDict):
    name: str
    symbols: list[DescribedSymbol]


class Description(Scene):
    modules: list[DescribedModule]  # in order of growth, sensors included
    brain: DescribedBrain
    descriptors: dict[str, float]  # keyed as the robot metrics are, but size is "absolute_size"
    grammar: list[DescribedRule]  # empty if the body is fixed
    notes: list[str]  # sentences to show


def describe(settings: LocomotionSettings, robot: Individual) -> Description:
    walker = encoding(settings).phenotype(robot.genome)
    return {
        **scene(settings, walker),
        "modules": _modules(walker),
        "brain": _brain(walker, robot, settings.feedback),
        "descriptors": descriptors(walker.body),
        "grammar": _grammar(robot.genome["genotype"]) if walker.genes else [],
        "notes": _notes(walker, robot),
    }


def _modules(walker: Phenotype) -> list[DescribedModule]:
    placed, sideways = places(walker.body), sideways_hinges(walker)
    origins: list[Origin] = [{"rule": g.rule, "position": g.position} for g in walker.genes]
    return [
        {
            "type": module.type,
            "sideways": index in sideways,
            "parent": module.parent if index else None,
            "slot": module.slot if index else None,
            "orientation": module.orientation,
            "cell": list(placed[module.parent if module.type == "sensor" else index].cell),
            "heading": list(placed[index].heading),
            "origin": origins[index] if origins else None,
        }
        for index, module in enumerate(walker.body)
    ]


def _brain(walker: Phenotype, robot: Individual, feedback: bool) -> DescribedBrain:
    def values(key: str, hinge: int) -> Values | None:
        return Oscillator(*robot.learned[key][hinge])._asdict() if robot.learned else None

    return {
        "oscillators": [
            {
                "module": module,
                "inborn": walker.brain.oscillators[hinge]._asdict(),
                "start": values("start", hinge),
                "learned": values("oscillators", hinge),
            }
            for hinge, module in enumerate(walker.hinges)
        ],
        "sensors": indices(walker.body, "sensor"),
        "connections": [
            {"source": source, "target": target, "weight": weight}
            for source, target, weight in walker.brain.connections
        ],
        "feedback": feedback,
        "curve": [
            {"trials": trials, "best": best, "mean": mean}
            for trials, best, mean in (robot.learned["curve"] if robot.learned else ())
        ],
    }


def _grammar(text: str) -> list[DescribedRule]:
    return [
        {
            "name": rule_name,
            "symbols": [
                {
                    "name": name,
                    "category": CATEGORY[name],
                    "numbers": dict(zip(NUMBERS[name], numbers, strict=True)),
                }
                for name, numbers in rule
            ],
        }
        for rule_name, rule in read_genotype(text).items()
    ]


def _notes(walker: Phenotype, robot: Individual) -> list[str]:
    # What its file lacked says nothing of a gait that has since been learned or has evolved.
    has_own_gait = robot.learned or robot.parents
    notes = [note for note in walker.notes if not (has_own_gait and note.startswith(NO_BRAIN))]
    if any(note.startswith(NO_BRAIN) for note in notes):
        notes.append("Hinges that came without an oscillator started this run with a random one.")
    if not walker.hinges:
        notes.append("This robot has no hinges, so it cannot move.")
    if robot.note:
        notes.append(f"This robot has no fitness: {robot.note}.")
    return notes

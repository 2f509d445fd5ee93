"""What an encoding is: it draws, varies and develops genomes."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from numpy.random import Generator
from pydantic import PrivateAttr

from ...core.parts import Part, PartRegistry
from ...core.records import Download, Json
from ...core.settings import setting
from ..body.kits import ROBOGEN, Kit
from ..body.modules import MAX_MODULES, PAPER_MAX_MODULES, Body, check_body, size_of
from ..body.phenotype import Connection, Phenotype
from ..controllers.controller import CONTROLLERS, Controller

Genome = Any  # each encoding has a type of its own
# From runs of the paper's design: robots start small, and grow for about 15 generations.
FIRST_HINGES, LAST_HINGES = 6, 17


class Setup(NamedTuple):
    """What a condition builds and drives its robots with."""

    kit: Kit
    controller: Controller
    controller_name: str

    @classmethod
    def of(cls, controller_name: str = "sine", kit: Kit = ROBOGEN) -> "Setup":
        """With that controller's default settings."""
        return cls(kit, CONTROLLERS.load(controller_name).model_construct(), controller_name)


class Encoding(Part):
    """No method changes a genome that it is given, and every random number comes from `rng`."""

    # Whether one mutation changes all of a brain that it grows. See `lamarck.taught`.
    mutates_whole_brain: ClassVar[bool] = False
    # Whether `from_json` refuses every genome that would not grow into a sound walker.
    always_grows: ClassVar[bool] = False
    _setup: Setup = PrivateAttr(default_factory=Setup.of)

    max_modules: int = setting(
        PAPER_MAX_MODULES,
        "Largest body",
        "Growth stops at this size. Sensors do not count.",
        unit="modules",
        paper="100",
        ge=2,
        le=MAX_MODULES,
    )

    @property
    def is_flat(self) -> bool:
        """Whether every body that it grows is sure to lie in one plane."""
        return False

    def fit_to(self, setup: Setup) -> None:
        """The lab calls this once, before anything else."""
        self._setup = setup

    @abstractmethod
    def random(self, rng: Generator) -> Genome: ...

    @abstractmethod
    def mutate(self, genome: Genome, rng: Generator) -> Genome: ...

    @abstractmethod
    def develop(self, genome: Genome) -> Phenotype:
        """A body of at most `max_modules`, with an id for each hinge that survives variation."""

    def body_of(self, genome: Genome) -> Body:
        """There may be a quicker way than to grow its brain too."""
        return self.develop(genome).body

    def crossover(self, first: Genome, second: Genome, rng: Generator) -> Genome:
        """By default there is none."""
        return first

    def founder(self, number: int, rng: Generator) -> Genome:
        """A genome of generation 0."""
        return self.random(rng)

    def given_founder(self, number: int) -> Phenotype | None:
        """The given robot that a founder comes from, if its brain genes are to come from it too."""
        return None

    def offspring(self, parents: Sequence[Genome], mutates: bool, rng: Generator) -> Genome:
        """A copy of one parent or a cross of two."""
        genome = self.crossover(parents[0], parents[1], rng) if parents[1:] else parents[0]
        return self.mutate(genome, rng) if mutates else genome

    def grows_brain_for(self, controller: Controller) -> bool:
        """Whether `develop` gives its parameters. If not, they are genes kept by hinge id."""
        return False

    def to_json(self, genome: Genome) -> Json:
        """A dict. By default the genome is one already."""
        return genome

    def from_json(self, stored: Json) -> Genome:
        return stored

    # Showing

    def describe(self, genome: Genome) -> Json:
        """What a robot's page shows. It shows any JSON under "genome" in a plain way."""
        return {"genome": self.to_json(genome)}

    def differences(self, parent: Genome, child: Genome) -> list[str]:
        """A few words on each way in which a child's genome differs from its parent's."""
        return [] if self.to_json(parent) == self.to_json(child) else ["another genome"]

    def files(self, genome: Genome) -> Mapping[Download, str]:
        """The genome's own downloads, with their texts."""
        return {}

    def settings_to_continue(self, genome: Genome) -> Json:
        """The changes of settings that make a new experiment evolve on from this genome."""
        return {}

    def settings_to_start_from(self, walker: Phenotype) -> Json:
        """The same for an encoding that grows no brain, from a robot with its brain genes."""
        return {}

    @classmethod
    def without_names(cls, settings: Mapping[str, Any]) -> Json:
        """The changes of its settings that keep their author's name from a blind link."""
        return {}

    def given_robots(self) -> Mapping[str, Phenotype]:
        """What each of its settings that holds a file grows into, by key."""
        return {}

    def typical_hinges(self) -> tuple[int, int]:
        """In a run's first and in its late generations, for the time estimate."""
        first, last = self._usual_hinges()
        for given in self.given_robots().values():
            first = len(given.hinges)
        return first, max(first, last)

    def _usual_hinges(self) -> tuple[int, int]:
        return min(FIRST_HINGES, self.max_modules - 1), min(LAST_HINGES, self.max_modules - 1)


def grown(encoding: Encoding, genome: Genome) -> Phenotype:
    """What it develops, checked, since an engine may crash on a malformed body."""
    walker = encoding.develop(genome)
    if fault := check_body(walker.body):
        raise encoding.fault(f"grew a body that {fault}")
    if (size := size_of(walker.body)) > encoding.max_modules:
        raise encoding.fault(f"grew {size} modules, but max_modules is {encoding.max_modules}")
    if not len(walker.hinges) == len(walker.hinge_ids) == len(set(walker.hinge_ids)):
        raise encoding.fault("should give each hinge an id of its own")
    if not all(_is_sound(each, walker) for each in walker.connections):
        raise encoding.fault("should connect only a sensor to a hinge, or a hinge to itself")
    return walker


def _is_sound(connection: Connection, walker: Phenotype) -> bool:
    source, target, _ = connection
    is_sensor = 0 <= source < len(walker.body) and walker.body[source].type == "sensor"
    return target in walker.hinges and (is_sensor or source == target)


ENCODINGS = PartRegistry[Encoding]("encoding", Encoding)

"""A brain for an encoding that grows none: genes kept by hinge id, beside the body's genome."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from numpy.random import Generator

from ...core.records import Download, Json
from ..body.modules import MAX_MODULES
from ..body.phenotype import Phenotype
from ..controllers import genes
from ..controllers.controller import Controller
from .encoding import Encoding, Genome, grown

BRAIN = "brain_genes"  # their key in a stored genome


class Whole(NamedTuple):
    body: Genome
    brain: Sequence[float]  # the controller's parameters for that body


class WithBrainGenes(Encoding):
    title = "Brain genes"

    max_modules: int = MAX_MODULES  # `bodies` has the cap
    bodies: Encoding
    controller: Controller

    @property
    def is_flat(self) -> bool:
        return self.bodies.is_flat

    def random(self, rng: Generator) -> Whole:
        return self._completed(self.bodies.random(rng), [], rng)

    def founder(self, number: int, rng: Generator) -> Whole:
        given = self.bodies.given_founder(number)
        forebears = [given] if given and given.parameters else []
        return self._completed(self.bodies.founder(number, rng), forebears, rng)

    def offspring(self, parents: Sequence[Whole], mutates: bool, rng: Generator) -> Whole:
        """A mutation changes the body's genome and one of the brain's genes."""
        body = self.bodies.offspring([parent.body for parent in parents], mutates, rng)
        child = self._completed(body, list(map(self.develop, parents)), rng)
        if not mutates:
            return child
        return Whole(body, genes.mutated(self.controller, self.develop(child), rng))

    def mutate(self, genome: Whole, rng: Generator) -> Whole:
        return self.offspring([genome], True, rng)

    def develop(self, genome: Whole) -> Phenotype:
        return grown(self.bodies, genome.body).with_parameters(genome.brain)

    def _completed(self, body: Genome, parents: Sequence[Phenotype], rng: Generator) -> Whole:
        """New hinges get random genes. Where both parents have a hinge, the first's are taken."""
        child = grown(self.bodies, body)
        child = child.with_parameters(genes.random_values(self.controller, child.body, rng))
        for parent in reversed(parents):
            child = genes.carried_over(self.controller, parent, child)
        return Whole(body, child.parameters)

    def to_json(self, genome: Whole) -> Json:
        return self.bodies.to_json(genome.body) | {BRAIN: self.controller.to_json(genome.brain)}

    def from_json(self, stored: Json) -> Whole:
        body = {key: value for key, value in stored.items() if key != BRAIN}
        return Whole(self.bodies.from_json(body), self.controller.from_json(stored[BRAIN]))

    def describe(self, genome: Whole) -> Json:
        return self.bodies.describe(genome.body)

    def differences(self, parent: Whole, child: Whole) -> list[str]:
        retuned = [] if list(parent.brain) == list(child.brain) else ["other brain genes"]
        return [*self.bodies.differences(parent.body, child.body), *retuned]

    def files(self, genome: Whole) -> Mapping[Download, str]:
        return self.bodies.files(genome.body)

    def settings_to_continue(self, genome: Whole) -> Json:
        return self.bodies.settings_to_start_from(self.develop(genome))

    def given_robots(self) -> Mapping[str, Phenotype]:
        return self.bodies.given_robots()

    def typical_hinges(self) -> tuple[int, int]:
        return self.bodies.typical_hinges()

    def methods(self) -> str:
        genes_too = "The controller's parameters were genes, inherited hinge by hinge."
        return f"{self.bodies.methods()} {genes_too}"

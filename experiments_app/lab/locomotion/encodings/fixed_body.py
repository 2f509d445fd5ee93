"""With a fixed body, a genome is the controller's parameters."""

from collections.abc import Sequence

from numpy.random import Generator

from ...core.records import Json
from ..body.modules import MAX_MODULES, is_flat
from ..body.oscillator import STILL, as_oscillators, as_parameters
from ..body.phenotype import Phenotype
from ..controllers import genes
from ..controllers.controller import Controller
from .encoding import Encoding

Values = list[float]


class FixedBody(Encoding, arbitrary_types_allowed=True):
    """`body` chooses it, so it is not among the encodings to choose from."""

    title = "Fixed body"

    max_modules: int = MAX_MODULES
    given: Phenotype
    controller: Controller
    source: str  # for the methods text

    @property
    def is_flat(self) -> bool:
        return is_flat(self.given.body)

    def random(self, rng: Generator) -> Values:
        return genes.random_values(self.controller, self.given.body, rng)

    def founder(self, number: int, rng: Generator) -> Values:
        """The first founder walks as the body came, as far as it came with a gait."""
        drawn = self.random(rng)
        if number or not self.given.parameters:
            return drawn
        if not self.controller.has_revolve_brain:
            return list(self.given.parameters)
        pairs = zip(as_oscillators(self.given.parameters), as_oscillators(drawn), strict=True)
        return list(as_parameters(new if own == STILL else own for own, new in pairs))

    def crossover(self, first: Values, second: Values, rng: Generator) -> Values:
        """Each hinge's values come together from one parent or the other."""
        groups, child = genes.loci(self.controller, self.given).values(), list(first)
        for places, from_second in zip(groups, rng.integers(2, size=len(groups)), strict=True):
            for place in places.values() if from_second else ():
                child[place] = second[place]
        return child

    def mutate(self, genome: Values, rng: Generator) -> Values:
        return genes.mutated(self.controller, self.develop(genome), rng)

    def develop(self, genome: Values) -> Phenotype:
        return self.given.with_parameters(genome)

    def to_json(self, genome: Values) -> Json:
        return {self.controller.key: self.controller.to_json(genome)}

    def from_json(self, stored: Json) -> Values:
        return self.controller.from_json(stored[self.controller.key])

    def describe(self, genome: Values) -> Json:
        return {}  # the page lists the parameters anyway

    def differences(self, parent: Sequence[float], child: Sequence[float]) -> list[str]:
        changed = sum(before != after for before, after in zip(parent, child, strict=True))
        return [f"{changed} of {len(child)} values changed"] if changed else []

    def typical_hinges(self) -> tuple[int, int]:
        return len(self.given.hinges), len(self.given.hinges)

    def methods(self) -> str:
        return f"The body was fixed ({self.source}), and only its controller evolved."

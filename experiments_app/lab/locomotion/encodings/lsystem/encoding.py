"""A grammar that grows body and brain (Miras et al. 2020)."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated

from numpy.random import Generator
from pydantic import AfterValidator

from ....core.parts import Need
from ....core.records import Download, Json
from ....core.settings import When, setting
from ....core.text_files import file_text
from ....core.words import plural
from ...body.modules import Body
from ...body.phenotype import Phenotype
from ...controllers.controller import Controller
from ..encoding import Encoding
from . import variation
from .develop import body_of, develop, develop_file, origins
from .genotype import (
    CATEGORY,
    NUMBERS,
    Genotype,
    Rule,
    is_bloated,
    read_genotype,
    write_genotype,
)

GENOTYPE = Download(".txt", "Genotype (Revolve)")


def _a_genotype_or_nothing(text: str) -> str:
    if text := file_text(text):
        read_genotype(text)
    return text


class LSystem(Encoding):
    title = "L-system grammar"
    always_grows = True
    needs = (Need(When("kit", ("robogen",)), "L-system grammars place RoboGen's modules"),)

    genotype_file: Annotated[str, AfterValidator(_a_genotype_or_nothing)] = setting(
        "",
        "Starting genotype",
        "A Revolve genotype (.txt). Generation 0 is then this robot and mutants of it.",
        paper="none",
        widget="file",
    )

    @property
    def is_flat(self) -> bool:
        return True

    def random(self, rng: Generator) -> Genotype:
        return variation.random_genotype(rng)

    def founder(self, number: int, rng: Generator) -> Genotype:
        if not self.genotype_file:
            return self.random(rng)
        return self.offspring([read_genotype(self.genotype_file)], number > 0, rng)

    def crossover(self, first: Genotype, second: Genotype, rng: Generator) -> Genotype:
        return variation.crossover(first, second, rng)

    def mutate(self, genome: Genotype, rng: Generator) -> Genotype:
        return variation.mutate(genome, rng)

    def offspring(self, parents: Sequence[Genotype], mutates: bool, rng: Generator) -> Genotype:
        child = super().offspring(parents, mutates, rng)
        return parents[0] if is_bloated(child) else child

    def develop(self, genome: Genotype) -> Phenotype:
        return develop(genome, self.max_modules)

    def body_of(self, genome: Genotype) -> Body:
        return body_of(genome, self.max_modules)

    def grows_brain_for(self, controller: Controller) -> bool:
        return controller.has_revolve_brain

    def to_json(self, genome: Genotype) -> Json:
        return {"genotype": write_genotype(genome)}

    def from_json(self, stored: Json) -> Genotype:
        return read_genotype(stored["genotype"])

    def describe(self, genome: Genotype) -> Json:
        """Each rule's symbols, and for each module the place of the symbol that grew it."""
        grammar = [
            {"name": name, "symbols": [_described(*symbol) for symbol in rule]}
            for name, rule in genome.items()
        ]
        places = origins(genome, self.max_modules)
        return {"grammar": grammar, "origins": [{"rule": r, "position": p} for r, p in places]}

    def differences(self, parent: Genotype, child: Genotype) -> list[str]:
        changed = [name for name in child if child[name] != parent[name]]
        edits = {name: _edit(parent[name], child[name]) for name in changed}
        found = [f"{edit} rule {name}" for name, edit in edits.items() if edit]
        if crossed := [name for name, edit in edits.items() if not edit]:
            rules = plural(len(crossed), "rule")
            found.insert(0, f"{rules} {', '.join(crossed)} from the other parent")
        return found

    def files(self, genome: Genotype) -> Mapping[Download, str]:
        return {GENOTYPE: write_genotype(genome)}

    def settings_to_continue(self, genome: Genotype) -> Json:
        return {"genotype_file": write_genotype(genome)}

    def given_robots(self) -> Mapping[str, Phenotype]:
        text = self.genotype_file
        return {"genotype_file": develop_file(text, self.max_modules)} if text else {}

    def methods(self) -> str:
        origin = "a given genotype and its mutants" if self.genotype_file else "random genotypes"
        return (
            f"Bodies of up to {self.max_modules} modules grew from L-system grammars "
            f"(Miras et al. 2020), starting from {origin}."
        )


def _described(name: str, numbers: Sequence[float]) -> Json:
    meanings = dict(zip(NUMBERS[name], numbers, strict=True))
    return {"name": name, "category": CATEGORY[name], "numbers": meanings}


def _edit(old: Rule, new: Rule) -> str:
    """The one mutation that leads from a rule to another, if there is one."""
    gained, lost = (Counter(new) - Counter(old)), (Counter(old) - Counter(new))
    if (gained + lost).total() > 1:
        return ""
    if gained or lost:
        return f"{next(iter(gained or lost)).name} {'added to' if gained else 'dropped from'}"
    return "symbols swapped in"

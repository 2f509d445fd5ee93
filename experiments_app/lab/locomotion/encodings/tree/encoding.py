"""A direct encoding: the genome is the body itself, as our robot file spells it."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Self

from numpy.random import Generator
from pydantic import AfterValidator, model_validator

from ....core.errors import InputError, Problem
from ....core.records import Json
from ....core.settings import setting
from ....core.words import counted
from ...body.modules import Module, Place, cells, is_flat, places, size_of
from ...body.phenotype import Phenotype
from ...formats.walker_file import body_to_json, from_document, write_walker
from ..choosing import pick_by_odds
from ..grid import GridEncoding
from . import variation
from .draft import Change, Draft
from .given import read_robots, robots_or_nothing, without_settings

ATTEMPTS = 20  # at a change that fits
FOUNDER_SIZES = (5, 14)  # a founder grows until it has so many modules, or nothing more fits
FOUNDER_STEPS = 12
BRAIN_ONLY = 0.3  # the share of mutations that spare the body, so that gaits can be refined
FIRST_HINGES, HINGE_SHARE = 5, 0.45  # the share is of the modules that a body may have


class Tree(GridEncoding):
    title = "Tree of modules"

    starting_robots: Annotated[str, AfterValidator(robots_or_nothing)] = setting(
        "",
        "Starting robots",
        "A robot file (.json), or a JSON list of them. Generation 0 is then these and mutants.",
        widget="file",
    )

    @model_validator(mode="after")
    def _has_room_for_its_starting_robots(self) -> Self:
        bodies, problems = [file.walker.body for file in read_robots(self.starting_robots)], []
        if (size := max(map(size_of, bodies), default=0)) > self.max_modules:
            message = f"should be at least {size}, the size of a starting robot"
            problems.append(Problem(("max_modules",), message))
        if self.is_flat and not all(map(is_flat, bodies)):
            message = "should be 3, since a starting robot is not flat"
            problems.append(Problem(("dimensions",), message))
        if problems:
            raise InputError(problems)
        return self

    def random(self, rng: Generator) -> Phenotype:
        tree = Phenotype((Module("core"),), kit=self._setup.kit)
        size = min(int(rng.integers(*FOUNDER_SIZES, endpoint=True)), self.max_modules)
        for _ in range(FOUNDER_STEPS):
            if size_of(tree.body) < size:
                tree = self._changed(tree, partial(_any_of, variation.FOUNDER_ODDS), rng)
        return tree

    def founder(self, number: int, rng: Generator) -> Phenotype:
        if not (given := self.given_founder(number)):
            return self.random(rng)
        tree = self._as_genome(given)
        return tree if number < len(read_robots(self.starting_robots)) else self._varied(tree, rng)

    def given_founder(self, number: int) -> Phenotype | None:
        if not (files := read_robots(self.starting_robots)):
            return None
        kit, controller, name = self._setup
        walker = files[number % len(files)].walker_for(name, controller, kit)
        return walker.with_parameters(()) if walker.notes else walker

    def mutate(self, genome: Phenotype, rng: Generator) -> Phenotype:
        return genome if rng.random() < BRAIN_ONLY else self._varied(genome, rng)

    def crossover(self, first: Phenotype, second: Phenotype, rng: Generator) -> Phenotype:
        return self._changed(first, partial(variation.cross, donor=second), rng)

    def develop(self, genome: Phenotype) -> Phenotype:
        return genome

    def to_json(self, genome: Phenotype) -> Json:
        wiring = {"connections": list(map(list, genome.connections))} if genome.connections else {}
        return {"body": body_to_json(genome.body), "ids": list(genome.hinge_ids), **wiring}

    def from_json(self, stored: Json) -> Phenotype:
        return self._as_genome(from_document(stored).walker)

    def describe(self, genome: Phenotype) -> Json:
        return {"tree": {"ids": dict(zip(map(str, genome.hinges), genome.hinge_ids, strict=True))}}

    def differences(self, parent: Phenotype, child: Phenotype) -> list[str]:
        before, after = _hinges(parent), _hinges(child)
        kept = [(before[id], after[id]) for id in before.keys() & after.keys()]
        counts = {
            "added": len(after) - len(kept),
            "removed": len(before) - len(kept),
            "moved": sum(old.cell != new.cell for old, new in kept),
            "turned": sum(old.cell == new.cell and old != new for old, new in kept),
        }
        found = [f"{counted(count, 'hinge')} {what}" for what, count in counts.items() if count]
        return found or ([] if parent.body == child.body else ["other bricks"])

    def settings_to_start_from(self, walker: Phenotype) -> Json:
        return {"starting_robots": write_walker(walker, self._setup.controller_name)}

    def given_robots(self) -> Mapping[str, Phenotype]:
        if not (files := read_robots(self.starting_robots)):
            return {}
        notes = [f"This is the first of {len(files)} robots."] if files[1:] else []
        if files[0].walker.hinges and not (self.given_founder(0) or files[0].walker).parameters:
            notes.append("Its file has no brain for this controller, so it gets a random one.")
        return {"starting_robots": replace(files[0].walker, notes=tuple(notes))}

    @classmethod
    def without_names(cls, settings: Mapping[str, Any]) -> Json:
        text = settings["starting_robots"]
        return {"starting_robots": without_settings(text)} if text else {}

    def methods(self) -> str:
        count = len(read_robots(self.starting_robots))
        origin = f"{counted(count, 'given robot')} and mutants" if count else "random bodies"
        return (
            f"{self.bodies_in_words()} were encoded directly as trees, starting from {origin}. "
            "Mutation added, removed, turned or swapped limbs, and crossover replaced a limb with "
            "one of the other parent's."
        )

    def _usual_hinges(self) -> tuple[int, int]:
        last = max(1, round(HINGE_SHARE * self.max_modules))
        return min(FIRST_HINGES, last), last

    def _as_genome(self, walker: Phenotype) -> Phenotype:
        return replace(walker, parameters=(), notes=(), kit=self._setup.kit)

    def _varied(self, tree: Phenotype, rng: Generator) -> Phenotype:
        return self._changed(tree, partial(_any_of, variation.ODDS), rng)

    def _changed(self, tree: Phenotype, change: Change, rng: Generator) -> Phenotype:
        """The same tree if no attempt fits."""
        for _ in range(ATTEMPTS):
            change(draft := Draft(tree, rng))
            if (child := draft.finished()) != tree and self._fits(child):
                return child
        return tree

    def _fits(self, tree: Phenotype) -> bool:
        placed = cells(tree.body)
        return (
            len(set(placed)) == len(placed) <= self.max_modules
            and bool(tree.hinges)
            and not (self.is_flat and any(z for _, _, z in placed))
            and not tree.is_ruled_out
        )


def _any_of(odds: Mapping[Change, int], draft: Draft) -> None:
    pick_by_odds(odds, draft.rng)(draft)


def _hinges(tree: Phenotype) -> dict[Hashable, Place]:
    placed = places(tree.body)
    return {id: placed[hinge] for id, hinge in zip(tree.hinge_ids, tree.hinges, strict=True)}

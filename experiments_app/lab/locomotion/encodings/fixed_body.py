"""The two kinds of genome: a grammar that grows body and brain, and a gait for a fixed body."""

from typing import Protocol

import numpy as np
from numpy.random import Generator

from ...core.records import Individual, Json
from ...physics.robot import Floats
from ..body.phenotype import Phenotype
from ..classics import CLASSICS
from ..formats.robot_file import read_robot
from ..settings import LocomotionSettings
from .lsystem import variation
from .lsystem.brain import OSCILLATOR_RANGE, STILL
from .lsystem.develop import develop
from .lsystem.genotype import Genotype, is_bloated, read_genotype, write_genotype


class Encoding(Protocol):
    def random(self, rng: Generator) -> Json: ...

    def founder(self, number: int, rng: Generator) -> Json:
        """A genome of generation 0."""

    def child(self, parents: list[Json], mutated: bool, rng: Generator) -> Json:
        """A copy of one parent or a cross of two."""

    def phenotype(self, genome: Json) -> Phenotype:
        """The robot as it is born."""


class Grammar:
    """A genome is {"genotype": the text of a genotype file}."""

    def __init__(self, max_modules: int, ancestor: str) -> None:
        self._max_modules = max_modules
        self._ancestor = ancestor

    def random(self, rng: Generator) -> Json:
        return _genome(variation.random_genotype(rng))

    def founder(self, number: int, rng: Generator) -> Json:
        if not self._ancestor:
            return self.random(rng)
        return self.child([{"genotype": self._ancestor}], number > 0, rng)

    def child(self, parents: list[Json], mutated: bool, rng: Generator) -> Json:
        first, *others = (read_genotype(parent["genotype"]) for parent in parents)
        genotype = variation.crossover(first, others[0], rng) if others else first
        if mutated:
            genotype = variation.mutate(genotype, rng)
        return _genome(first if is_bloated(genotype) else genotype)

    def phenotype(self, genome: Json) -> Phenotype:
        return develop(read_genotype(genome["genotype"]), self._max_modules)


class Gait:
    """A genome is {"oscillators": a period, phase and amplitude for each hinge}."""

    def __init__(self, body: Phenotype) -> None:
        self._body = body

    def random(self, rng: Generator) -> Json:
        return {"oscillators": random_gait(len(self._body.hinges), rng).tolist()}

    def founder(self, number: int, rng: Generator) -> Json:
        """The first founder walks as the body came, as far as it came with a gait."""
        pairs = zip(self._body.brain.oscillators, self.random(rng)["oscillators"], strict=True)
        return {"oscillators": [new if number or own == STILL else [*own] for own, new in pairs]}

    def child(self, parents: list[Json], mutated: bool, rng: Generator) -> Json:
        gaits = np.array([parent["oscillators"] for parent in parents], dtype=float)
        hinges = gaits.shape[1]
        gait = gaits[rng.integers(len(gaits), size=hinges), np.arange(hinges)]
        if mutated:
            gait[rng.integers(hinges), rng.integers(3)] += rng.normal()
        return {"oscillators": gait.tolist()}

    def phenotype(self, genome: Json) -> Phenotype:
        return self._body.with_oscillators(genome["oscillators"])


def encoding(settings: LocomotionSettings) -> Encoding:
    if settings.body == "evolved":
        return Grammar(settings.max_modules, settings.genotype_file)
    if settings.body == "file":
        return Gait(read_robot(settings.robot_file))
    return Gait(CLASSICS[settings.body])


def adult(settings: LocomotionSettings, robot: Individual) -> Phenotype:
    """A robot as it was scored, with whatever it learned."""
    born = encoding(settings).phenotype(robot.genome)
    return born.with_oscillators(robot.learned["oscillators"]) if robot.learned else born


def random_gait(hinges: int, rng: Generator) -> Floats:
    return rng.uniform(*OSCILLATOR_RANGE, (hinges, 3)).round(variation.DECIMALS)


def _genome(genotype: Genotype) -> Json:
    return {"genotype": write_genotype(genotype)}

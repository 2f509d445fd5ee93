"""New robots: their genomes, and all that can be known of them before any trial."""

from collections.abc import Iterable, Sequence
from hashlib import blake2b
from typing import TypedDict

import numpy as np
from numpy.random import Generator

from ...core.records import Individual, Json
from ...physics.robot import Floats
from ...search.selections.tournament import Tournaments
from ..body.descriptors import descriptors
from ..body.phenotype import Phenotype
from ..encodings.fixed_body import encoding, random_gait
from ..settings import LocomotionSettings
from .evaluation import Gait
from .lamarck import taught_gait
from .selection import age_at
from .streams import Stream


class Newborn(TypedDict):
    number: int
    parents: list[int]
    genome: Json
    metrics: dict[str, float]  # its body's, and its age
    start: Gait | None  # where its learning begins, if it learns
    likeness: str  # the same for robots that must score the same


class Nursery:
    def __init__(self, settings: LocomotionSettings, seed: int) -> None:
        self._settings, self._seed = settings, seed
        self._encoding = encoding(settings)

    def founders(self, numbers: Iterable[int]) -> list[Newborn]:
        return [
            self._newborn(number, self._encoding.founder(number, rng), rng)
            for number in numbers
            for rng in [Stream.BIRTH.generator(self._seed, number)]
        ]

    def children(self, population: Sequence[Individual], generation: int) -> list[Newborn]:
        settings = self._settings
        by_age = settings.selection == "afpo"  # which selects survivors only
        scores = [robot.score for robot in population]
        tournaments = Tournaments(scores, 1 if by_age else settings.tournament_size)
        first = settings.population + (generation - 1) * settings.offspring
        brood = []
        for number in range(first, first + settings.offspring):
            rng = Stream.BIRTH.generator(self._seed, number)
            if by_age and number == first:
                brood.append(self._newborn(number, self._encoding.random(rng), rng))
                continue
            crossed, mutated = rng.random(2) < (settings.crossover_rate, settings.mutation_rate)
            parents = [population[i] for i in tournaments.winners(2 if crossed else 1, rng)]
            genome = self._encoding.child([parent.genome for parent in parents], mutated, rng)
            age = max(age_at(parent, generation) for parent in parents)
            brood.append(self._newborn(number, genome, rng, parents, age))
        return brood

    def _newborn(
        self,
        number: int,
        genome: Json,
        rng: Generator,
        parents: Sequence[Individual] = (),
        age: float = 0,
    ) -> Newborn:
        walker = self._encoding.phenotype(genome)
        shape = descriptors(walker.body)
        learns = self._settings.learning_trials and walker.hinges
        return {
            "number": number,
            "parents": [parent.number for parent in parents],
            "genome": genome,
            "metrics": {"size": shape.pop("absolute_size"), **shape, "age": age},
            "start": self._first_gait(walker, parents, rng) if learns else None,
            "likeness": f"#{number}" if learns else self._likeness(walker),
        }

    def _first_gait(self, walker: Phenotype, parents: Sequence[Individual], rng: Generator) -> Gait:
        gait = untaught_gait(self._settings, walker, rng)
        if self._settings.inheritance == "lamarckian":
            teachers = [
                (self._encoding.phenotype(parent.genome), parent.learned["oscillators"])
                for parent in parents
                if parent.learned
            ]
            gait = taught_gait(walker, gait, teachers)
        return gait.tolist()

    def _likeness(self, walker: Phenotype) -> str:
        oscillators, connections = walker.brain
        what_counts = (walker.body, oscillators, connections if self._settings.feedback else ())
        text = repr([[*map(tuple, rows)] for rows in what_counts])
        return blake2b(text.encode(), digest_size=8).hexdigest()


def untaught_gait(settings: LocomotionSettings, walker: Phenotype, rng: Generator) -> Floats:
    if settings.learning_start == "random":
        return random_gait(len(walker.hinges), rng)
    return np.array(walker.brain.oscillators, dtype=float)

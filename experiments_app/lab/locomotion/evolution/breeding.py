"""New robots: their genomes, and all that can be known of them before any trial."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import Any, NamedTuple

from numpy.random import Generator

from ...core.records import Individual, Json
from ...search.selections.selection import best_first
from ..body.modules import Body
from ..body.phenotype import Phenotype
from ..controllers.genes import random_values
from ..design import Design
from ..encodings.encoding import Genome
from ..metrics.metric import BirthMetric
from ..metrics.standard import body_metrics
from .bodies import Bodies
from .lamarck import Teacher, taught
from .recent import genome_of
from .scoring import defined
from .selecting import Selecting, age_at
from .streams import Stream


class Offspring(NamedTuple):
    """A robot that waits for its evaluation."""

    number: int
    parents: list[int]
    genome: Json
    metrics: dict[str, Any]  # its body's, and its age
    start: list[float] | None  # the parameters at which its learning begins, if it learns
    cache_key: str  # the same for robots that must score the same

    def to_json(self) -> Json:
        return dict(zip(_STORED_AS, self, strict=True))

    @classmethod
    def from_json(cls, stored: Json) -> "Offspring":
        return cls(*(stored[key] for key in _STORED_AS))


_STORED_AS = ("number", "parents", "genome", "metrics", "start", "likeness")

_body_metrics = lru_cache(maxsize=1024)(body_metrics)  # many children have a parent's body


class Breeder:
    def __init__(self, design: Design, seed: int, bodies: Bodies | None = None) -> None:
        self._design, self._seed, self._bodies = design, seed, bodies or Bodies(design)

    def founders(self, numbers: Iterable[int]) -> list[Offspring]:
        founders = []
        for number in numbers:
            rng = Stream.BIRTH.generator(self._seed, number)
            founders.append(self._born(number, self._design.encoding.founder(number, rng), rng))
        return founders

    def offspring(self, population: Sequence[Individual], generation: int) -> list[Offspring]:
        design = self._design
        settings, encoding, selection = design.settings, design.encoding, design.selection
        selecting = Selecting(selection, population, generation)
        first = settings.population + (generation - 1) * settings.offspring
        brood = []
        for number in range(first, first + settings.offspring):
            rng = Stream.BIRTH.generator(self._seed, number)
            if number - first < selection.newcomers:
                brood.append(self._born(number, encoding.random(rng), rng))
                continue
            crosses, mutates = rng.random(2) < (settings.crossover_rate, settings.mutation_rate)
            parents = selecting.parents(2 if crosses else 1, rng)
            genomes = [genome_of(design, parent.genome) for parent in parents]
            genome = encoding.offspring(genomes, bool(mutates), rng)
            age = max(age_at(parent, generation) for parent in parents)
            brood.append(self._born(number, genome, rng, parents, age))
        return brood

    def _born(
        self,
        number: int,
        genome: Genome,
        rng: Generator,
        parents: Sequence[Individual] = (),
        age: float = 0,
    ) -> Offspring:
        design = self._design
        walker = design.develop(genome)
        further = self._further_metrics(walker.body, parents)
        start = self._first_values(walker, parents, rng) if learns(design, walker) else None
        return Offspring(
            number,
            [parent.number for parent in parents],
            design.encoding.to_json(genome),
            {**_body_metrics(walker.body), "age": age, **further},
            start,
            f"#{number}" if start else self._cache_key(walker),
        )

    def _further_metrics(self, body: Body, parents: Sequence[Individual]) -> dict[str, Any]:
        wanted = {k: it for k, it in self._design.metrics.items() if isinstance(it, BirthMetric)}
        if not wanted:
            return {}
        ranked = best_first(parents, range(len(parents)))
        bodies = tuple(self._bodies.of(parents[place]) for place in ranked)
        return {key: defined(metric.measure(body, bodies)) for key, metric in wanted.items()}

    def _first_values(
        self, walker: Phenotype, parents: Sequence[Individual], rng: Generator
    ) -> list[float]:
        design = self._design
        values = untaught(design, walker, rng)
        if not design.settings.is_lamarckian:
            return values
        teachers = [
            Teacher(design.newborn(parent.genome), design.controller.from_json(learned))
            for parent in parents
            if parent.learned and (learned := parent.learned[design.controller.key])
        ]
        as_they_are = design.encoding.mutates_whole_brain
        return taught(design.controller, walker, values, teachers, as_they_are)

    def _cache_key(self, walker: Phenotype) -> str:
        controller = self._design.controller
        text = repr(([*map(tuple, walker.body)], controller.cache_key(walker)))
        if " at 0x" in text:  # addresses are used again, so other robots would share its score
            raise controller.fault("should make its cache key of numbers, texts and tuples")
        return blake2b(text.encode(), digest_size=8).hexdigest()


def learns(design: Design, walker: Phenotype) -> bool:
    return bool(design.settings.learning_trials and walker.hinges and walker.parameters)


def untaught(design: Design, walker: Phenotype, rng: Generator) -> list[float]:
    """Where a robot starts learning, but for what its parents learned."""
    if design.settings.learning_start == "random":
        return random_values(design.controller, walker.body, rng)
    return list(walker.parameters)

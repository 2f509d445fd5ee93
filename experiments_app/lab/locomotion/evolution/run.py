"""A run from one generation to the next. All of it happens between jobs, so it has to be quick."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self

from ...core.records import Individual, Job, Json, Sample, Step
from ...core.sampling import next_sampled
from ..settings import LocomotionSettings
from .breeding import Newborn, Nursery
from .costs import batches, lifetime_cost
from .evaluation import Life, single_trial
from .metrics import SAMPLE_METRICS, population_metrics
from .scoring import SELF_TOUCHING, Score
from .selection import pareto_front, survivors
from .streams import Stream

LIVES = "lives"  # the kind of an evolving run's jobs
REMEMBERED_ROBOTS = 20_000  # bounds the state; forgetting one costs only a repeated simulation
# A run opens with a few small founders, so that there is soon something to watch.
OPENING_CANDIDATES, OPENING_HINGES = 16, 3
OPENING_ROBOTS, OPENING_LEARNERS = 6, 2


@dataclass
class Evolution:
    settings: LocomotionSettings
    seed: int
    waiting: list[Newborn]  # for their scores; bred even after the last generation, for extending
    generation: int = 0  # of those waiting
    population: list[Individual] = field(default_factory=list)  # by number
    remembered: dict[str, list] = field(default_factory=dict)  # likeness → score, oldest first
    champion: int | None = None
    champion_fitness: float | None = None
    robots: int = 0
    trials: int = 0
    simulations: int = 0
    failed_trials: int = 0
    self_touching: int = 0

    @classmethod
    def start(cls, settings: LocomotionSettings, seed: int) -> Self:
        def unsuitability(newborn: Newborn) -> tuple[bool, float]:
            spare_hinges = newborn["metrics"]["hinge_count"] - OPENING_HINGES
            return spare_hinges < 0, abs(spare_hinges)

        numbers = range(min(settings.population, OPENING_CANDIDATES))
        candidates = sorted(Nursery(settings, seed).founders(numbers), key=unsuitability)
        count = OPENING_LEARNERS if settings.learning_trials else OPENING_ROBOTS
        opening = candidates[: min(count, settings.population - 1)]
        return cls(settings, seed, sorted(opening, key=lambda newborn: newborn["number"]))

    @classmethod
    def from_json(cls, state: Json) -> Self:
        decoded: Json = {
            "settings": LocomotionSettings.parse(state["settings"]),
            "population": [Individual(*row) for row in state["population"]],
            "remembered": {likeness: score for likeness, *score in state["remembered"]},
        }
        return cls(**state | decoded)

    def to_json(self) -> Json:
        columns = [column.name for column in fields(Individual)]
        remembered = list(self.remembered.items())[-REMEMBERED_ROBOTS:]
        return vars(self) | {
            "settings": self.settings.model_dump(mode="json"),
            "population": [[getattr(robot, name) for name in columns] for robot in self.population],
            "remembered": [[likeness, *score] for likeness, score in remembered],
        }

    def jobs(self) -> list[Job]:
        if self.generation >= self.settings.generations:
            return []
        new = list(self._never_scored())
        costs = [lifetime_cost(self.settings, int(n["metrics"]["hinge_count"])) for n in new]
        share_per_second = len(self.waiting) / self._robots_in_all / (sum(costs) or 1)
        settings = self.settings.model_dump(mode="json", exclude={"genotype_file"})
        jobs = []
        # A generation of nothing but repeats still needs a job, since having none ends a run.
        for batch in batches(costs) or [[]]:
            robots = [
                {
                    "number": newborn["number"],
                    "genome": newborn["genome"],
                    "start": newborn["start"],
                }
                for newborn in (new[index] for index in batch)
            ]
            payload = {"kind": LIVES, "settings": settings, "seed": self.seed, "robots": robots}
            jobs.append(Job(payload, share_per_second * sum(costs[index] for index in batch)))
        return jobs

    def absorb(self, results: Sequence[Json]) -> Step:
        lives: dict[int, Life] = {}
        for result in results:
            lives.update(zip(result["numbers"], result["lives"], strict=True))
        born = [self._admit(newborn, lives.get(newborn["number"])) for newborn in self.waiting]
        pool = sorted(self.population + born, key=lambda robot: robot.number)
        nursery, generation = Nursery(self.settings, self.seed), self.generation

        if len(pool) < self.settings.population:
            self.population, scored = pool, {robot.number for robot in pool}
            others = (n for n in range(self.settings.population) if n not in scored)
            self.waiting = nursery.founders(others)
            return self._step(born)

        rng = Stream.SURVIVAL.generator(self.seed, generation)
        self.population = survivors(self.settings, pool, generation, rng)
        alive = {robot.number for robot in self.population}
        is_sampled = next_sampled(generation, self.settings.generations) == generation
        samples = [self._sample()] if is_sampled else []
        by_age = self.settings.selection == "afpo"
        self.generation += 1
        self.waiting = nursery.children(self.population, self.generation)
        return self._step(
            born,
            samples=samples,
            deaths={robot.number: generation for robot in pool if robot.number not in alive},
            front=pareto_front(self.population, generation) if by_age else (),
        )

    @property
    def _robots_in_all(self) -> int:
        return self.settings.population + self.settings.offspring * (self.settings.generations - 1)

    def _never_scored(self) -> Iterator[Newborn]:
        seen = set(self.remembered)
        for newborn in self.waiting:
            if newborn["likeness"] not in seen:
                seen.add(newborn["likeness"])
                yield newborn

    def _admit(self, newborn: Newborn, lived: Life | None) -> Individual:
        """Count a robot in. One that has not lived takes the score of its earlier double."""
        life = lived or single_trial(Score(*self.remembered[newborn["likeness"]]))
        score, number = Score(*life["score"]), newborn["number"]
        if not newborn["start"]:
            self.remembered[newborn["likeness"]] = life["score"]
        self.robots += 1
        self.trials += life["trials"]
        self.failed_trials += life["failed_trials"]
        if score.note == SELF_TOUCHING:
            self.self_touching += 1
        elif lived:
            self.simulations += life["trials"]
        self._challenge(number, score.fitness)

        # In a learning run, a robot without hinges is as fast after as before.
        first_score = Score(*life.get("before", score))
        before = first_score.speed if self.settings.learning_trials else None
        metrics = {
            "speed": score.speed,
            "fitness": score.fitness,
            "speed_before": before,
            "learning_delta": None
            if before is None or score.speed is None
            else score.speed - before,
            **newborn["metrics"],
        }
        learned = dict(life["learned"]) if "learned" in life else None
        genome, parents = newborn["genome"], newborn["parents"]
        return Individual(
            number, self.generation, genome, score.fitness, metrics, parents, learned, score.note
        )

    def _challenge(self, number: int, fitness: float | None) -> None:
        """The champion is the fittest robot ever born, and the earliest of equals."""
        if fitness is not None and (
            self.champion is None or (fitness, -number) > (self.champion_fitness, -self.champion)
        ):
            self.champion, self.champion_fitness = number, fitness

    def _sample(self) -> Sample:
        metrics = population_metrics(self.population) | {
            "champion_fitness": self.champion_fitness,
            "failed_trials": self.failed_trials,
            "self_touching": self.self_touching,
        }
        ordered = {metric.key: metrics[metric.key] for metric in SAMPLE_METRICS}
        return Sample(self.generation, self.robots, self.trials, self.champion, ordered)

    def _step(self, born: list[Individual], **more: Any) -> Step:
        progress = self.robots / self._robots_in_all
        counters = self.generation, self.robots, self.trials, self.simulations
        return Step(self.to_json(), progress, *counters, self.champion, individuals=born, **more)

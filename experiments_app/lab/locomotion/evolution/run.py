"""A run from one generation to the next. All of it happens between jobs, so it has to be quick."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Self

from ...core.records import Individual, Job, Json, Sample, Step
from ...core.sampling import next_sampled
from ..design import Design
from ..metrics.metric import BodiesMetric, PopulationMetric
from ..metrics.standard import ROBOT_METRICS, SAMPLE_METRICS, best_of, mean_of
from ..settings import LocomotionSettings
from .bodies import Bodies
from .breeding import Breeder, Offspring
from .costs import batches, evaluation_cost
from .memory import Memory
from .payloads import Batch, Evaluated, Evaluation, Unscored
from .recent import design_of
from .scoring import SELF_TOUCHING, defined
from .selecting import Selecting
from .streams import Stream

# A run opens with a few small founders, so that there is soon something to watch.
OPENING_CANDIDATES, OPENING_HINGES = 16, 3
OPENING_ROBOTS, OPENING_LEARNERS = 6, 2


@dataclass
class Evolution:
    design: Design
    seed: int
    waiting: list[Offspring]  # bred even after the last generation, for extending
    generation: int = 0  # of those waiting
    population: list[Individual] = field(default_factory=list)  # by number
    remembered: Memory = field(default_factory=Memory)
    champion: int | None = None
    champion_fitness: float | None = None
    robots: int = 0
    trials: int = 0
    simulations: int = 0
    failed_trials: int = 0
    self_touching: int = 0
    bodies: list[list[int]] = field(default_factory=list)  # as `Bodies` stores them

    def __post_init__(self) -> None:
        self.settings = self.design.settings
        self._bodies = Bodies(self.design, self.bodies)

    @classmethod
    def start(cls, settings: LocomotionSettings, seed: int) -> Self:
        def unsuitability(founder: Offspring) -> tuple[bool, float]:
            spare_hinges = founder.metrics["hinge_count"] - OPENING_HINGES
            return spare_hinges < 0, abs(spare_hinges)

        design, numbers = Design(settings), range(min(settings.population, OPENING_CANDIDATES))
        candidates = sorted(Breeder(design, seed).founders(numbers), key=unsuitability)
        count = OPENING_LEARNERS if settings.learning_trials else OPENING_ROBOTS
        opening = candidates[: min(count, settings.population - 1)]
        return cls(design, seed, sorted(opening, key=lambda founder: founder.number))

    @classmethod
    def from_json(cls, state: Json) -> Self:
        decoded: Json = {
            "waiting": [Offspring.from_json(each) for each in state["waiting"]],
            "population": [Individual(*row) for row in state["population"]],
            "remembered": Memory(state["remembered"]),
        }
        values = state | decoded
        return cls(design_of(values.pop("settings")), **values)

    def to_json(self) -> Json:
        columns = [column.name for column in fields(Individual)]
        return {
            "settings": self.settings.model_dump(mode="json"),
            **{each.name: getattr(self, each.name) for each in fields(self)[1:]},
            "waiting": [each.to_json() for each in self.waiting],
            "population": [[getattr(robot, name) for name in columns] for robot in self.population],
            "remembered": self.remembered.to_json(),
            "bodies": self._bodies.to_json(self.population),
        }

    def jobs(self, workers: int) -> list[Job]:
        if self.generation >= self.settings.generations:
            return []
        new = list(self._never_scored())
        costs = [evaluation_cost(self.settings, int(each.metrics["hinge_count"])) for each in new]
        share_per_second = len(self.waiting) / self._robots_in_all / (sum(costs) or 1)
        settings = self.settings.model_dump(mode="json")
        jobs = []
        # A generation of nothing but repeats still needs a job, since having none ends a run.
        for batch in batches(costs, workers) or [[]]:
            robots = [Unscored(new[i].number, new[i].genome, new[i].start) for i in batch]
            payload = Batch(settings=settings, seed=self.seed, robots=robots).to_json()
            jobs.append(Job(payload, share_per_second * sum(costs[index] for index in batch)))
        return jobs

    def absorb(self, results: Sequence[Evaluated]) -> Step:
        evaluations: dict[int, Evaluation] = {}
        for result in results:
            evaluations.update(zip(result.numbers, result.evaluations, strict=True))
        born = [self._admit(each, evaluations.get(each.number)) for each in self.waiting]
        pool = sorted(self.population + born, key=lambda robot: robot.number)
        breeder, generation = Breeder(self.design, self.seed, self._bodies), self.generation

        if self.robots < self.settings.population:  # only the opening robots have been scored
            self.population, scored = pool, {robot.number for robot in pool}
            others = (n for n in range(self.settings.population) if n not in scored)
            self.waiting = breeder.founders(others)
            return self._step(born)

        rng = Stream.SURVIVAL.generator(self.seed, generation)
        self.population = self._selecting(pool).survivors(self.settings.population, rng)
        alive = {robot.number for robot in self.population}
        is_sampled = next_sampled(generation, self.settings.generations) == generation
        samples = [self._sample()] if is_sampled else []
        front = self._selecting(self.population).front()
        self.generation += 1
        self.waiting = breeder.offspring(self.population, self.generation)
        deaths = {robot.number: generation for robot in pool if robot.number not in alive}
        return self._step(born, samples=samples, deaths=deaths, front=front)

    @property
    def _robots_in_all(self) -> int:
        return self.settings.population + self.settings.offspring * (self.settings.generations - 1)

    def _never_scored(self) -> Iterator[Offspring]:
        seen = set()
        for each in self.waiting:
            if each.cache_key not in self.remembered and each.cache_key not in seen:
                seen.add(each.cache_key)
                yield each

    def _selecting(self, robots: Sequence[Individual]) -> Selecting:
        return Selecting(self.design.selection, robots, self.generation)

    def _admit(self, child: Offspring, fresh: Evaluation | None) -> Individual:
        """Count a robot in. One that was not evaluated takes the score of its earlier double."""
        evaluation = fresh or Evaluation.of_one_trial(self.remembered[child.cache_key])
        score = evaluation.score
        if not child.start:
            self.remembered[child.cache_key] = score
        self.robots += 1
        self.trials += evaluation.trials
        self.failed_trials += evaluation.failed_trials
        if score.note == SELF_TOUCHING:
            self.self_touching += 1
        elif fresh:
            self.simulations += evaluation.trials
        self._challenge(child.number, score.fitness)

        # In a learning run, a robot without hinges is as fast after as before.
        first_score = evaluation.learned.before if evaluation.learned else score
        before = first_score.speed if self.settings.learning_trials else None
        delta = None if before is None or score.speed is None else score.speed - before
        metrics = {
            "speed": score.speed,
            "fitness": score.fitness,
            "speed_before": before,
            "learning_delta": delta,
            **child.metrics,
            **(score.measures or dict.fromkeys(self.design.robot_metrics)),
        }
        return Individual(
            number=child.number,
            born=self.generation,
            genome=child.genome,
            score=score.fitness,
            metrics=metrics,
            parents=child.parents,
            learned=self._learned(child, evaluation),
            note=score.note,
        )

    def _learned(self, child: Offspring, evaluation: Evaluation) -> Json | None:
        if not (child.start and evaluation.learned):
            return None
        controller = self.design.controller
        return {
            "start": controller.to_json(child.start),
            controller.key: controller.to_json(evaluation.learned.parameters),
            "curve": [list(point) for point in evaluation.learned.curve],
        }

    def _challenge(self, number: int, fitness: float | None) -> None:
        """The champion is the fittest robot ever born, and the earliest of equals."""
        if fitness is not None and (
            self.champion is None or (fitness, -number) > (self.champion_fitness, -self.champion)
        ):
            self.champion, self.champion_fitness = number, fitness

    def _sample(self) -> Sample:
        design, alive = self.design, tuple(self.population)
        standard = {
            **{f"{metric.key}_mean": mean_of(alive, metric.key) for metric in ROBOT_METRICS},
            **{f"{key}_best": best_of(alive, key) for key in ("speed", "fitness")},
            "champion_fitness": self.champion_fitness,
            "failed_trials": self.failed_trials,
            "self_touching": self.self_touching,
        }
        metrics = {metric.key: standard[metric.key] for metric in SAMPLE_METRICS}
        for key, further in design.metrics.items():
            if isinstance(further, PopulationMetric):
                metrics[key] = defined(further.measure(alive))
            elif isinstance(further, BodiesMetric):
                metrics[key] = defined(further.measure(tuple(map(self._bodies.of, alive))))
            else:
                metrics[f"{key}_mean"] = mean_of(alive, key)
        metrics |= self._selecting(alive).measures()
        return Sample(self.generation, self.robots, self.trials, self.champion, metrics)

    def _step(self, born: list[Individual], **more: Any) -> Step:
        progress = self.robots / self._robots_in_all
        counters = self.generation, self.robots, self.trials, self.simulations
        return Step(self.to_json(), progress, *counters, self.champion, individuals=born, **more)

"""A run in memory: built from its state, advanced in compiled chunks, and turned back."""

import time
from dataclasses import fields, replace

from ..core.records import Individual, Json, Sample
from ..core.sampling import next_sampled
from .evolve import Population, Tally, advance, enrol
from .genome import to_genome, to_gripper
from .report import measure
from .settings import GraspingSettings
from .trial import assess

FIRST_JOB_GENERATIONS = 1_000  # few, so that a first result shows at once
ROBOTS_PER_CHUNK = 500_000  # between looks at the clock: about 20 ms


def first_state(settings: GraspingSettings, seed: int, body: list[float]) -> Json:
    return {
        "settings": settings.model_dump(mode="json"),
        "seed": seed,
        "body": body,  # empty if it evolves
        "progress": Tally(0, 0, 0, 0)._asdict(),
        "front": [],
        "champion": None,  # at the last sample
    }


class Run:
    def __init__(self, state: Json) -> None:
        self.state = state
        self.settings = GraspingSettings.model_validate(state["settings"])
        self.rules = self.settings.kernel_rules
        self.now = Tally(**state["progress"])
        self.champion: int | None = state["champion"]
        self.samples: list[Sample] = []
        self.champions: list[Individual] = []
        self.population = Population.empty(self.settings.population)
        if state["body"]:
            self.population.grippers[0]["lengths"] = state["body"]
        self._restore(state["front"])

    def _restore(self, survivors: list[Json]) -> None:
        grippers = self.population.grippers[: len(survivors)]
        for place, survivor in enumerate(survivors):
            grippers[place] = to_gripper(survivor["genome"])
        grippers["number"] = [survivor["number"] for survivor in survivors]
        grippers["born"] = [survivor["born"] for survivor in survivors]
        assess(grippers, self.rules)
        for place, survivor in enumerate(survivors):
            enrol(grippers[place], self.rules, survivor["age"], place, self.population.front[place])

    def evolve(self, deadline: float) -> None:
        """Go on until the run's end or, after at least one chunk, the deadline."""
        total = self.settings.generations
        end = total if self.now.generations else min(total, FIRST_JOB_GENERATIONS)
        chunk = ROBOTS_PER_CHUNK // self.settings.population
        while self.now.generations < end:
            sampled = next_sampled(self.now.generations, total)
            until = min(sampled + 1, self.now.generations + chunk, end)
            self.now = advance(self.rules, self.state["seed"], self.now, until, self.population)
            if until == sampled + 1:
                self._sample(sampled)
            if time.monotonic() >= deadline:
                break

    def _sample(self, generation: int) -> None:
        (best,) = self._survivors(1)
        scores = {key: value for key, value in best.metrics.items() if key != "age"}
        robots, metrics = self.now.robots, scores | {"front_size": self.now.size}
        self.samples.append(Sample(generation, robots, robots, best.number, metrics))
        if best.number != self.champion:
            # Its age at birth, which does not depend on when it was first sampled.
            age = int(self.population.front[0]["age"]) - (generation - best.born)
            self.champions.append(replace(best, metrics=scores | {"age": age}))
            self.champion = best.number

    def _survivors(self, count: int) -> list[Individual]:
        grippers, members = self.population.grippers[:count], self.population.front[:count]
        return [
            Individual(
                number=int(gripper["number"]),
                born=int(gripper["born"]),
                genome=to_genome(gripper, self.settings.controller),
                score=float(member["score"]),
                metrics=scores | {"age": int(member["age"])},
            )
            for gripper, member, scores in zip(
                grippers, members, measure(grippers, self.rules), strict=True
            )
        ]

    def result(self) -> Json:
        """The next state, with the samples and champions on the way to it."""
        front = self._survivors(self.now.size)
        survivors = [
            {"number": r.number, "born": r.born, "age": r.metrics["age"], "genome": r.genome}
            for r in front
        ]
        changes = {"progress": self.now._asdict(), "front": survivors, "champion": self.champion}
        return {
            "state": self.state | changes,
            "samples": [_as_json(sample) for sample in self.samples],
            "champions": [_as_json(robot) for robot in self.champions],
            "front": [_as_json(robot) for robot in front],
        }


def _as_json(record: Sample | Individual) -> Json:
    # `dataclasses.asdict` would copy every genome, at several times the cost.
    return {
        field.name: getattr(record, field.name)
        for field in fields(record)
        if field.name != "parents"
    }

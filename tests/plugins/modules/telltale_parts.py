"""A sound plug-in of each kind that the example lacks. They use NumPy as freely as users would."""

import os

import numpy as np

from experiments_app.lab import parts
from experiments_app.lab.parts import Metric, Module, Need, Parameter, When, setting

IS_UPGRADED = "TELLTALE_UPGRADED" in os.environ


class Legs(parts.Encoding):
    """A genome lists the hinges of four straight legs. It grows no brain."""

    title = "Straight legs"

    longest_leg: int = setting(2, "Longest leg", "At first.", unit="hinges", ge=1, le=5)

    def random(self, rng):
        lengths = rng.integers(self.longest_leg + 1, size=4)
        return {"legs": [[self._hinge(rng) for _ in range(length)] for length in lengths]}

    def mutate(self, genome, rng):
        legs = [list(leg) for leg in genome["legs"]]
        leg = legs[rng.integers(4)]
        if leg and rng.random() < 0.5:
            leg.pop()
        else:
            leg.append(self._hinge(rng))
        return {"legs": legs}

    def crossover(self, first, second, rng):
        return {"legs": first["legs"][:2] + second["legs"][2:]}

    def develop(self, genome):
        body, ids = [Module("core")], []
        for slot, leg in zip(np.arange(4), genome["legs"], strict=True):
            mount = 0, slot
            for hinge in leg[: self.max_modules - len(body)]:
                body.append(Module("hinge", *mount, hinge["roll"]))
                ids.append(int(hinge["id"]))
                mount = len(body) - 1, parts.FRONT
        return parts.Phenotype(body, hinge_ids=ids)

    def methods(self):
        return f"Bodies had four straight legs, at first of up to {self.longest_leg} hinges."

    def _hinge(self, rng):
        return {"id": rng.integers(2**40), "roll": rng.choice([0, 90])}


class Wave(parts.Controller):
    """It has a parameter of the whole body's, and some of pairs of hinges, and it remembers."""

    title = "Coupled waves"
    key = "wave"

    smoothing: float = setting(0.5, "Smoothing", "Of the targets.", ge=0, lt=1)

    def parameters(self, body):
        hinges = range(sum(module.type == "hinge" for module in body))
        own = [Parameter("phase", 0, 1, (hinge,)) for hinge in hinges]
        pairs = [Parameter("pull", -1, 1, (hinge - 1, hinge)) for hinge in hinges[1:]]
        return [Parameter("frequency", 0.2, 1), *own, *pairs]

    def start(self, walker):
        hinges = len(walker.hinges)
        frequency, phases, pulls = np.split(walker.parameters, [1, 1 + hinges])
        targets = np.zeros(hinges)

        def drive(time, senses):
            wanted = 3 * np.sin(2 * np.pi * (frequency * time + phases))
            wanted[1:] += pulls * senses.angles()[:-1]
            targets[:] = self.smoothing * targets + (1 - self.smoothing) * wanted
            return targets

        return drive


class Roam(parts.Task):
    """Its zero is not that of speed."""

    title = "Roam"

    roaming_bonus: float = setting(10.0, "Bonus", "Added to every score.", ge=0, le=100)

    def score(self, walk):
        farthest = np.linalg.norm(walk.recording.path[:, :2] - walk.start[:2], axis=1).max()
        return np.float32(self.roaming_bonus + 100 * farthest)


class Variety(parts.PopulationMetric):
    title = "Variety"

    variety_of: str = setting("size", "Variety of", "A robot metric.")

    def measure(self, population):
        return len({robot.metrics[self.variety_of] for robot in population})


class Reach(parts.RobotMetric):
    title = "Reach"
    needs_recording = False

    def measure(self, walk):
        return walk.descriptors["width"] + walk.speed


class Thrifty(parts.Selection):
    """Its front holds those that no smaller robot beats."""

    title = "Fit and small"
    front_axes = ("size", "fitness")
    metrics = (Metric("front_size", "Size of the front", "robots"),)
    needs = (Need(When("population", at_least=3), "a front needs room"),)

    if IS_UPGRADED:
        thrift: int = setting(1, "Thrift", "Narrower than it was.", ge=0, le=1)
    else:
        thrift: int = setting(1, "Thrift", "How much the front is favoured.", ge=0, le=9)

    def survivors(self, pool, size, rng):
        merit = rng.random(len(pool))
        merit[self.front(pool)] += self.thrift
        return np.argsort(-merit)[:size]

    def front(self, population):
        scored = [
            (robot.metrics["size"], -robot.score, place)
            for place, robot in enumerate(population)
            if robot.score is not None
        ]
        return [each[2] for each in scored if not any(o < each and o[1] <= each[1] for o in scored)]

    def measure(self, population):
        return {"front_size": len(self.front(population))}


class Climber(parts.Learner):
    title = "Hill climber"

    def begin(self, space, rng):
        return Climb(space, rng)


class Climb(parts.Search):
    generation_size = 2

    def __init__(self, space, rng):
        self.best, self.score, self.rng = np.array(space.start), -np.inf, rng

    def ask(self):
        return self.best + 0.3 * self.rng.normal(size=len(self.best))

    def tell(self, candidate, score):
        if score is not None and score > self.score:
            self.best, self.score = np.array(candidate), score


class Stumbler(Climber):
    """It raises in a worker."""

    def begin(self, space, rng):
        return Stumble(space, rng)


class Stumble(Climb):
    def tell(self, candidate, score):
        return 1 / 0


class Twin(Climber):
    """Another package offers a learner of its name."""

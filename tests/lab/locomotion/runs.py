"""Small runs, with every state and payload sent through JSON as a database would."""

import json
import math
from base64 import b64decode
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from experiments_app.lab.locomotion.settings import LocomotionSettings
from experiments_app.lab.locomotion.study import STUDY

DATA = Path(__file__).parents[2] / "data"
VECTORS = [json.loads(line) for line in (DATA / "lsystem_vectors.jsonl").read_text().splitlines()]
WALKERS = [
    json.loads(line) for line in (DATA / "calibration_walkers.jsonl").read_text().splitlines()
]
SMALL = {"engine": "mujoco", "population": 8, "offspring": 4, "generations": 3, "trial_seconds": 2}


def stored(value):
    return json.loads(json.dumps(value, allow_nan=False, sort_keys=True))


def finish(job, deadline=math.inf):
    payload = stored(job.payload)
    while not (outcome := STUDY.work(payload, deadline)).done:
        payload = stored(outcome.data)
    return stored(outcome.data)


def steps_from(state, deadline=math.inf):
    steps = []
    while jobs := STUDY.jobs(state := stored(state)):
        steps.append(STUDY.absorb(state, [finish(job, deadline) for job in jobs]))
        state = steps[-1].state
    return steps


@dataclass
class Run:
    settings: LocomotionSettings
    steps: list

    @property
    def robots(self):
        born = [robot for step in self.steps for robot in step.individuals]
        return sorted(born, key=lambda robot: robot.number)

    @property
    def samples(self):
        return [sample for step in self.steps for sample in step.samples]

    @property
    def champion(self):
        return self.robots[self.steps[-1].champion]

    def ask(self, robot, kind, **options):
        return finish(STUDY.question(self.settings, 1, robot, kind, options))


def evolve(seed=1, deadline=math.inf, **changes):
    settings = LocomotionSettings.parse(SMALL | changes)
    return Run(settings, steps_from(STUDY.start(settings, seed, None), deadline))


run = cache(evolve)


def run_of(genotype, **changes):
    """A run whose robot 0 has this genotype."""
    return run(genotype_file=genotype, population=2, generations=1, mutation_rate=0, **changes)


def track(replay, name):
    packed = replay["recording"][name]
    values = np.frombuffer(b64decode(packed["int16"]), "<i2") * packed["scale"]
    return values.reshape(-1, packed["columns"])

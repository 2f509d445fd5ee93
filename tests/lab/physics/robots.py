"""The robots that the physics is checked and timed on."""

import json
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np

from experiments_app.lab.locomotion.body.geometry import is_self_touching
from experiments_app.lab.locomotion.body.phenotype import Phenotype
from experiments_app.lab.locomotion.encodings.lsystem.develop import develop
from experiments_app.lab.locomotion.encodings.lsystem.genotype import read_genotype
from experiments_app.lab.locomotion.encodings.lsystem.variation import random_genotype

DATA = Path(__file__).parents[2] / "data"
TRIAL_SECONDS = 30


def calibration_walkers() -> tuple[list[Phenotype], list[float]]:
    """Evolved walkers, smallest first, and their cm/s in MuJoCo at 2.5 ms."""
    lines = (DATA / "calibration_walkers.jsonl").read_text().splitlines()
    rows = [json.loads(line) for line in lines]
    walkers = [develop(read_genotype(row["genotype"])) for row in rows]
    return walkers, [row["speed_cm_s"] for row in rows]


def random_robots() -> Iterator[Phenotype]:
    """Always the same endless series, without the self-touching ones."""
    grown = (develop(random_genotype(np.random.default_rng(seed))) for seed in count())
    return (walker for walker in grown if not is_self_touching(walker.robot))

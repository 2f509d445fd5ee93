import json
from typing import NamedTuple

import numpy as np
from scipy.stats import spearmanr

from experiments_app.lab.locomotion.body.kits import REVOLVE2
from experiments_app.lab.locomotion.body.phenotype import Phenotype
from experiments_app.lab.locomotion.controllers.brain import Brain
from experiments_app.lab.locomotion.controllers.cpg import Cpg
from experiments_app.lab.locomotion.formats.walker_file import body_from_json
from experiments_app.lab.physics.trial import Simulator
from tests.lab.locomotion.runs import DATA


class Agreement(NamedTuple):
    ratio: float  # the median of our displacement over Revolve2's
    error: float  # the median distance of that ratio from 1
    rank: float  # Spearman's correlation


def vectors(kind):
    return list(map(json.loads, (DATA / f"revolve2_{kind}.jsonl").read_text().splitlines()))


def walker_of(vector):
    weights = tuple(vector.get("weights", ()))
    return Phenotype(body_from_json(vector["body"]), weights, kit=REVOLVE2)


def displacement(engine, walker, precision=None):
    with Simulator(engine, walker.robot, REVOLVE2.world, precision, "core") as simulator:
        return 30 * simulator.run(Brain(Cpg(), walker), 30).speed


def agreement(engine, precision=None):
    walks = vectors("walks")
    ours = np.array([displacement(engine, walker_of(walk), precision) for walk in walks])
    theirs = [walk["displacement_m"] for walk in walks]
    ratios = ours / theirs
    return Agreement(np.median(ratios), np.median(abs(ratios - 1)), spearmanr(ours, theirs)[0])

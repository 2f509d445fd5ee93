"""Walker experiments with factors, and chosen final speeds."""

import numpy as np

from experiments_app.lab.core.results import ConditionResult
from experiments_app.lab.definition import Definition
from experiments_app.lab.library.experiment import ExperimentResults
from tests.lab.analysis.made_up import ending

SPEED = "speed_mean"


def learning_helps(seed=1, runs=5):
    random = np.random.default_rng(seed)
    return lambda settings: settings.learning_trials / 10 + random.lognormal(0, 0.3, runs)


def design(speeds=None, conditions=(), **factors):
    """`speeds` gives the final values of a condition's runs from its settings."""
    values = {"study": "locomotion", "factors": factors, "conditions": list(conditions)}
    definition, speeds = Definition.parse(values), speeds or learning_helps()
    made = [
        ConditionResult(each.name, each.settings, ending(*speeds(each.settings), key=SPEED))
        for each in definition.conditions
    ]
    return ExperimentResults("Made up", definition.study, 1, made)


def eight(speeds=None):
    return design(
        speeds, terrain=["flat", "rough"], feedback=[True, False], learning_trials=[0, 30]
    )

import numpy as np

from experiments_app.lab.core.records import Individual
from experiments_app.lab.locomotion.evolution.selection import survivors
from experiments_app.lab.locomotion.settings import LocomotionSettings


def test_under_afpo_a_newcomer_with_no_fitness_loses_to_older_robots_that_have_one():
    ages_and_scores = [(9, 5.0), (9, 4.0), (9, 3.0), (0, None)]
    pool = [Individual(n, 0, {}, s, {"age": age}) for n, (age, s) in enumerate(ages_and_scores)]
    settings = LocomotionSettings.parse({"selection": "afpo", "population": 2})
    assert [r.score for r in survivors(settings, pool, 0, np.random.default_rng(1))] == [5, 4]

"""Mutation's odds under both rule sets. Each bound is about five standard errors."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import norm

from experiments_app.lab.grasping import mutation
from experiments_app.lab.grasping.genome import matrix_of, to_genome, to_gripper
from experiments_app.lab.grasping.settings import GraspingSettings
from experiments_app.lab.search.draws import SPAN, subkey

PUBLISHED = GraspingSettings().kernel_rules
AS_WRITTEN = GraspingSettings(rules="as-written").kernel_rules
KEYS = [subkey(1, number) for number in range(20_000)]
MIDDLE = 1.75
# Neuron 0 has three inputs, from neurons 0 to 2.
NETWORK = ("+" + "0" * 13) * 3 + "0" * 154
GENOME = {"controller": "network", "lengths": [MIDDLE] * 7, "network": NETWORK}


def mutants(genome, mutate):
    grippers = np.array([to_gripper(genome)] * len(KEYS))
    for gripper, key in zip(grippers, KEYS, strict=True):
        mutate(gripper, key)
    return grippers


def shares(values):
    return {value: count / len(values) for value, count in Counter(values).items()}


def mutated_lengths(rules):
    return mutants(GENOME, lambda g, key: mutation.mutate_body(g, rules, key))["lengths"]


@pytest.mark.parametrize(
    ("rules", "expected"),
    [(PUBLISHED, {0: 1 / 3, 1: 8 / 21, 2: 6 / 21}), (AS_WRITTEN, {0: 0.33, 1: 0.33, 2: 0.34})],
)
def test_two_mutations_may_hit_one_length_only_as_published(rules, expected):
    changed = (mutated_lengths(rules) != MIDDLE).sum(axis=1)
    assert shares(changed.tolist()) == pytest.approx(expected, abs=0.016)


def test_as_written_two_mutations_are_a_little_likelier_and_never_hit_one_place():
    plans = [mutation._plan(AS_WRITTEN, 28, key, 0) for key in KEYS]
    assert all(first != second for _, first, second, *_ in plans)
    assert {second for _, _, second, *_ in plans} == set(range(28))
    # The same keys give both rule sets the same chance, so the small shift shows exactly.
    published = [mutation._plan(PUBLISHED, 28, key, 0)[0] for key in KEYS]
    gained = sum(plan[0] == 2 for plan in plans) - published.count(2)
    assert gained / len(KEYS) == pytest.approx(0.34 - 1 / 3, abs=0.003)


def test_as_published_a_length_takes_a_normal_step_and_is_clamped():
    lengths = mutated_lengths(PUBLISHED)
    new = lengths[lengths != MIDDLE]
    assert (new.min(), new.max()) == (0.5, 3.0)
    once, twice = 19 / 20, 1 / 20  # of changed lengths
    clamped = once * norm.sf(1.25) + twice * norm.sf(1.25 / 2**0.5)
    assert (new == 3.0).mean() == pytest.approx(clamped, abs=0.012)


def test_as_written_a_length_is_redrawn_uniformly():
    lengths = mutated_lengths(AS_WRITTEN)
    new = lengths[lengths != MIDDLE]
    assert 0.5 < new.min() < new.max() < 3.0
    fifths = np.histogram(new, 5, (0.5, 3.0))[0] / len(new)
    assert fifths == pytest.approx([0.2] * 5, abs=0.014)


def test_normal_steps_follow_the_normal_distribution_wherever_they_are_not_clamped():
    chances = np.linspace(*norm.cdf([-2.6, 2.6]), 5_001)
    steps = [mutation.normal(int(chance * SPAN)) for chance in chances]
    assert norm.cdf(steps) == pytest.approx(chances, abs=3e-5)


def test_each_neuron_is_picked_independently_one_time_in_twenty():
    picked = np.zeros((len(KEYS), 14), bool)
    for row, key in zip(picked, KEYS, strict=True):
        neuron = -1
        while (neuron := mutation.next_picked(key, neuron + 1)) < 14:
            row[neuron] = True
    assert picked.mean(axis=0) == pytest.approx([0.05] * 14, abs=0.007)
    assert (~picked.any(axis=1)).mean() == pytest.approx(0.95**14, abs=0.017)


P = 4 * 3 / (4 * 3 + 14 - 3)


@pytest.mark.parametrize(
    ("rules", "expected"),
    [(PUBLISHED, {2: P * P, 3: 2 * P * (1 - P), 4: (1 - P) ** 2}), (AS_WRITTEN, {2: P, 4: 1 - P})],
)
def test_removal_and_addition_are_separate_draws_only_as_published(rules, expected):
    grippers = mutants(GENOME, lambda g, key: mutation.rewire(g, rules, 0, key))
    inputs = [int(sources).bit_count() for sources in grippers["sources"][:, 0]]
    assert shares(inputs) == pytest.approx(expected, abs=0.017)


def test_any_input_may_go_and_any_stranger_may_come_with_either_sign():
    grippers = mutants(GENOME, lambda g, key: mutation.rewire(g, AS_WRITTEN, 0, key))
    columns = np.array([matrix_of(to_genome(g, "network")["network"])[:, 0] for g in grippers])
    assert (columns[:, :3] == 0).mean(axis=0) == pytest.approx([P / 3] * 3, abs=0.013)
    for sign in (1, -1):
        gained = (columns[:, 3:] == sign).mean(axis=0)
        assert gained == pytest.approx([(1 - P) / 22] * 11, abs=0.005)


def test_a_random_network_has_28_edges_anywhere_and_of_either_sign():
    grippers = mutants(GENOME, lambda g, key: mutation.randomise(g, PUBLISHED, key))[:4_000]
    matrices = np.array([matrix_of(to_genome(g, "network")["network"]) for g in grippers])
    assert set(abs(matrices).sum(axis=(1, 2))) == {28}
    for sign in (1, -1):
        assert (matrices == sign).mean(axis=0) == pytest.approx(14 / 196, abs=0.02)

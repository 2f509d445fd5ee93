"""Worked examples of the scoring rules, above all where the two rule sets differ.

The differences in mutation are in test_mutation.py.
"""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments_app.lab.grasping import network, report, scores
from experiments_app.lab.grasping.genome import network_of
from experiments_app.lab.grasping.settings import GraspingSettings
from experiments_app.lab.grasping.study import STUDY
from experiments_app.lab.grasping.trial import high_enough
from tests.lab.grasping import plain
from tests.lab.grasping.helpers import VECTORS

PUBLISHED = GraspingSettings().kernel_rules
AS_WRITTEN = GraspingSettings(rules="as-written").kernel_rules
BOTH = (PUBLISHED, AS_WRITTEN)
MEMORY = np.eye(14, dtype=int)  # every neuron keeps its first value
seeded = settings(max_examples=60, deadline=None, derandomize=True)


def described(matrix, rules, lengths=(1.0,) * 7):
    genome = {"controller": "network", "lengths": lengths, "network": network_of(matrix)}
    return report.describe(genome, rules)


def poses_of(description):
    levels = (environment["levels"] for environment in description["environments"])
    return np.array([int.from_bytes(bytes(row), "little") for row in levels])


def test_pairs_of_neurons_are_gray_code_as_published_and_binary_as_written():
    # The four objects are sensed as (+, +), (+, -), (-, +) and (-, -).
    levels = [[e["levels"][0] for e in described(MEMORY, r)["environments"][:4]] for r in BOTH]
    assert levels == [[2, 3, 1, 0], [3, 2, 1, 0]]


def test_crossed_claws_fail_a_network_only_as_published():
    vector = next(
        vector
        for vector in VECTORS
        if vector["expected"].get("stopped_by") == ["crossed"]
        and vector["expected"]["environments_passed"] == 0
    )
    pose = poses_of(report.describe(vector, PUBLISHED))[0]
    passed = []
    for rules in BOTH:  # a network that holds that same pose on the first object
        state = network.state_of(rules, pose)
        holder = np.diag([state >> 4 * neuron & 1 for neuron in range(14)])
        passed.append(described(holder, rules, vector["lengths"])["scores"]["environments_passed"])
    assert passed == [0, 1]


def test_crossed_claws_zero_a_simple_controllers_object_only_as_published():
    # Both fingers turn out by 23° and back by 70°, so their long outer segments form an X.
    genome = {"controller": "simple", "lengths": [1, 1, 1, 1, 1, 2, 2]}
    text = json.dumps(genome | {"levels": [[2, 2, 2, 2, 1, 3, 0]] * 4})
    published, written = (
        STUDY.evaluate(text, ".json", {"rules": rules}, True)
        for rules in ("published", "as-written")
    )
    assert (published["crossed"], published["grasping"]) == ([True] * 4, 0)
    assert written["crossed"] == [False] * 4
    assert written["grasping"] == pytest.approx(np.mean(written["scores"]))
    assert min(written["scores"]) > 0


def test_a_score_of_exactly_the_pass_mark_passes_only_as_published():
    assert [high_enough(rules, 0.9) for rules in BOTH] == [True, False]
    assert [high_enough(rules, np.nextafter(0.9, 1)) for rules in BOTH] == [True, True]


def test_a_network_that_stops_on_its_third_update_has_settled_only_as_written():
    chain = np.zeros((14, 14), int)
    chain[0, 1] = chain[1, 2] = 1  # neurons 0, 1 and 2 turn off in that order
    faults = [described(chain, rules)["environments"][0]["faults"] for rules in BOTH]
    assert ["not_settled" in each for each in faults] == [True, False]


@pytest.mark.parametrize(
    ("passed", "published", "written"),
    [
        (0, 1, 1),
        # Changing sides moves every joint, but only half of the neurons.
        (1, 0, (1 + 1 / 2 + 1) / 3),
        # A perturbation moves one neuron, and so one joint.
        (60, 56 * (6 / 7) / 60, (1 / 2 + 1 / 2 + 13 / 14) / 3),
        # After a failure on the first object, the published rule forgets the other three.
        (20, 6 / 7, (1 / 2 + 1 / 2 + 13 / 14) / 3),
    ],
)
def test_conservatism_compares_joints_as_published_and_neurons_as_written(
    passed, published, written
):
    found = [scores.conservatism(r, poses_of(described(MEMORY, r)), passed) for r in BOTH]
    assert found == pytest.approx([published, written])


def test_pose_difference_is_the_complement_of_conservatism_only_as_written():
    found = [described(MEMORY, rules)["scores"] for rules in BOTH]  # it fails at once
    assert [(s["conservatism"], s["pose_difference"]) for s in found] == [(1, 1), (1, 0)]


def test_grasping_ability_is_the_count_as_published_and_the_sum_as_written():
    assert STUDY.headline(GraspingSettings())[0] == "environments_passed"
    assert STUDY.headline(GraspingSettings(rules="as-written"))[0] == "grasping"


@st.composite
def matrices(draw):
    """From empty to full, and from all negative to all positive."""
    density, positive = draw(st.floats(0, 1)), draw(st.floats(0, 1))
    chances = np.random.default_rng(draw(st.integers(0, 2**32))).random((2, 14, 14))
    return (chances[0] < density) * np.where(chances[1] < positive, 1, -1)


@seeded
@given(matrices())
def test_packed_updates_equal_matrix_products_in_all_environments(matrix):
    published, written = (described(matrix, rules)["environments"] for rules in BOTH)
    for number in range(60):
        states = ["".join("-+"[int(v > 0)] for v in s) for s in plain.states(matrix, number)]
        assert published[number]["states"] == states[:4]
        assert ("not_settled" in published[number]["faults"]) == (states[3] != states[2])
        assert ("not_settled" in written[number]["faults"]) == (states[3] != states[4])


@seeded
@given(matrices(), st.integers(0, 60))
def test_as_written_conservatism_equals_its_definition_to_the_last_bit(matrix, passed):
    found = scores.conservatism(AS_WRITTEN, poses_of(described(matrix, AS_WRITTEN)), passed)
    assert found == plain.written_conservatism(matrix, min(passed + 1, 60))

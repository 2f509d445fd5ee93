"""Agreement with the authors' own program."""

import csv
import json
from pathlib import Path

import pytest
from scipy.stats import mannwhitneyu

from experiments_app.lab.grasping.study import STUDY
from tests.lab.grasping.helpers import VECTORS, evolve

RUNS = Path(__file__).parents[2] / "data" / "grasping_reference_runs.csv"
THIRD_OBJECTIVES = {"3": "none", "5": "modularity", "7": "conservatism"}
COLUMNS = (
    "front_size",
    "environments_passed",
    "grasping",
    "modularity",
    "conservatism",
    "pose_difference",
)


def test_there_are_300_vectors():
    assert len(VECTORS) == 300


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["id"])
def test_a_genome_scores_as_in_the_authors_program(vector):
    expected = vector["expected"]
    visited = min(expected.get("environments_passed", 0) + 1, 60)
    # The loose ones allow for that program's value of pi, 3.14159.
    tolerances = {"grasping": 1e-4 * visited, "scores": 1e-4, "left_tip": 5e-5, "right_tip": 5e-5}
    tolerances |= dict.fromkeys(("conservatism", "modularity", "pose_difference"), 1e-9)
    assert STUDY.evaluate(json.dumps(vector), ".json", {}, True) == {
        key: pytest.approx(value, abs=tolerances[key], rel=0) if key in tolerances else value
        for key, value in expected.items()
    }


@pytest.mark.parametrize("number", THIRD_OBJECTIVES)
def test_champions_are_distributed_as_in_the_authors_program(number):
    with RUNS.open() as file:
        theirs = [row for row in csv.DictReader(file) if row["set"] == number]
    third, ours = THIRD_OBJECTIVES[number], {"2000": [], "20000": []}
    for seed in range(30):
        state = evolve(seed, generations=2_000, third_objective=third)[-1]
        ours["2000"].append(state.samples[-1].metrics)
        later = evolve(state=STUDY.extend(state.state, 20_000))[-1]
        ours["20000"].append(later.samples[-1].metrics)
    p_values = {
        (generations, column): mannwhitneyu(
            [round(metrics[column], 6) for metrics in champions],
            [float(row[column]) for row in theirs if row["generations"] == generations],
        ).pvalue
        for generations, champions in ours.items()
        for column in COLUMNS
    }
    assert {key: p for key, p in p_values.items() if p < 0.001} == {}

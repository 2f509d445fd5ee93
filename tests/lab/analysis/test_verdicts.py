import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import plotly.graph_objects as go
import pytest

from experiments_app.lab.analysis.arms import departures, match_arms
from experiments_app.lab.analysis.figures import counterpart, figure_csv
from experiments_app.lab.analysis.verdicts import Verdict, judge
from experiments_app.lab.core.claims import Claim, Example
from experiments_app.lab.core.records import Individual
from experiments_app.lab.core.results import ConditionResult, Status
from experiments_app.lab.definition import Definition
from experiments_app.lab.grasping.paper import reuses_poses
from tests.lab.analysis.brute_force import listed_p
from tests.lab.analysis.made_up import condition, ending, experiment, grid, ramps, run, walkers

REPRODUCED, SAME_DIRECTION, CONTRADICTED, NOT_TESTABLE = Verdict
VECTORS = Path(__file__).parents[2] / "data" / "grasping_vectors.jsonl"


def findings(results, key):
    return next(each.findings for each in judge(results) if each.claim.key == key)


def grippers(runs, **settings):
    return experiment("grasping", condition("grasping", "A", runs, **settings))


@pytest.mark.parametrize(
    ("learning", "verdict", "reason"),
    [
        ([7, 8, 9, 10, 11], REPRODUCED, "p = 0.0079, δ = +1.00"),
        ([1.5, 2.5, 3.5, 4.5, 5.5], SAME_DIRECTION, "n = 5 and 5"),
        ([0.1, 0.2, 0.3, 0.4, 0.5], CONTRADICTED, "δ = -1.00"),
        ([0.5, 1.5, 2.5, 3.5, 4.5], NOT_TESTABLE, "Leans the other way"),
        ([8, 9], NOT_TESTABLE, "Too few runs"),
        ([], NOT_TESTABLE, "B has no finished run"),
    ],
)
def test_a_claim_of_direction_gets_the_verdict_that_the_runs_earn(learning, verdict, reason):
    (finding,) = findings(walkers(ramps(1, 2, 3, 4, 5), ramps(*learning)), "L1")
    assert finding.verdict == verdict and reason in finding.reason
    assert finding.paper == "4.77 [4.41, 5.95] vs 3.39 [2.79, 4.18]"


def test_failed_runs_earn_no_verdict():
    failed = [run(Status.FAILED, speed_mean=[0, 9]) for _ in range(9)]
    (finding,) = findings(walkers(ramps(1, 2, 3, 4, 5), failed + ramps(9)), "L1")
    assert finding.verdict == NOT_TESTABLE


@pytest.mark.parametrize(
    ("runs", "shift", "verdict"),
    [(3, 0, NOT_TESTABLE), (10, 0, NOT_TESTABLE), (40, 0, REPRODUCED), (10, 2, CONTRADICTED)],
)
def test_no_difference_is_confirmed_only_by_a_narrow_interval(runs, shift, verdict):
    values = np.linspace(0, 1, runs)
    alone, learning = (ending(*values + each, key="limbs_mean") for each in (0, shift))
    finding = findings(walkers(alone, learning), "L4")[0]
    assert finding.verdict == verdict and "δ = " in finding.reason


def shapes(*final_values):
    limbs, length, proportion = final_values
    return [
        run(limbs_mean=[a], length_of_limbs_mean=[b], proportion_mean=[c])
        for a, b, c in zip(limbs, length, proportion, strict=True)
    ]


def test_a_significant_but_small_difference_does_not_contradict_no_difference():
    values = np.linspace(0, 1, 400)
    alone, learning = (ending(*values + each, key="limbs_mean") for each in (0, 0.08))
    finding = findings(walkers(alone, learning), "L4")[0]
    assert finding.verdict == REPRODUCED and "p = 0.000" in finding.reason


@pytest.mark.parametrize(("shift", "verdict"), [(3.5, NOT_TESTABLE), (4.5, CONTRADICTED)])
def test_the_parts_of_no_difference_are_corrected_together(shift, verdict):
    values = np.arange(10.0)
    results = walkers(shapes(values, values, values), shapes(values + shift, values, values))
    finding = findings(results, "L4")[0]
    assert listed_p(values, values + shift) < 0.05
    assert finding.verdict == verdict and "over 3 parts" in finding.reason


@pytest.mark.parametrize(
    ("settings", "lacks"),
    [
        ({"body": "spider", "generations": 1}, "It lacks the paper's generations and body."),
        ({"population": 20}, "paper's population."),
        ({"tournament_size": 1}, "paper's tournament size."),
        ({"terrain": "rough"}, "paper's terrain."),
        ({"population": 200, "engine": "mujoco", "feedback": True, "tilt_degrees": 9}, ""),
    ],
)
@pytest.mark.parametrize(("shift", "earned"), [(0, REPRODUCED), (2, CONTRADICTED)])
def test_only_an_experiment_that_can_test_a_claim_gets_a_verdict(settings, lacks, shift, earned):
    values = np.linspace(0, 1, 40)
    alone, learning = (ending(*values + each, key="limbs_mean") for each in (0, shift))
    finding = findings(walkers(alone, learning, **settings), "L4")[0]
    assert finding.verdict == (NOT_TESTABLE if lacks else earned)
    assert lacks in finding.reason and "δ = " in finding.reason


@pytest.mark.parametrize(("generations", "verdict"), [(100_000, REPRODUCED), (10, NOT_TESTABLE)])
def test_fixed_bodies_need_founders_like_the_papers(generations, verdict):
    few, many = (ending(*range(k, k + 5), key="environments_passed") for k in (1, 50))
    results = experiment(
        "grasping",
        condition("grasping", "Simple", [], controller="simple", generations=generations),
        condition("grasping", "Fixed", few, body_from="Simple"),
        condition("grasping", "Evolved", many),
    )
    assert findings(results, "G1")[0].verdict == verdict


@pytest.mark.parametrize("preset", ["learning-quick", "walkers-hour"])
def test_a_small_preset_says_what_it_lacks(preset):
    conditions = Definition.from_preset(preset).conditions
    results = experiment(
        "locomotion", *(ConditionResult(each.name, each.settings, []) for each in conditions)
    )
    for claim in judge(results):
        assert all(
            "lacks the paper's generations, population" in finding.reason
            for finding in claim.findings
        )


def test_the_generation_of_overtaking_is_found_and_drawn():
    results = walkers(ramps(0.8, 0.9, 1, 1.1, 1.2), ramps(2.8, 2.9, 3, 3.1, 3.2))
    (finding,) = findings(results, "L2")
    # The median learner gains 3/29 a generation, and so passes 1 in the tenth.
    assert finding.ours.startswith("generation 10 (110 robots, 220 trials) vs generation 29")
    assert finding.verdict == REPRODUCED
    panel = results.study.paper.figures[0].panels[0]
    level, moment = counterpart(results, panel, match_arms(results))["layout"]["shapes"]
    assert (level["y0"], moment["x0"]) == (1, 10)


def test_learning_that_never_overtakes_is_said():
    (finding,) = findings(walkers(ramps(*range(5, 15)), ramps(*[1] * 10)), "L2")
    assert finding.ours.startswith("never") and finding.verdict == CONTRADICTED


@pytest.mark.parametrize(
    ("runs", "shape", "verdicts"),
    [
        (6, 0.5, [REPRODUCED, REPRODUCED]),
        (6, 2.0, [REPRODUCED, CONTRADICTED]),
        (5, 0.5, [NOT_TESTABLE, NOT_TESTABLE]),
    ],
)
def test_growth_and_its_slowing_are_tested_within_runs(runs, shape, verdicts):
    learning = ramps(*range(1, runs + 1), key="learning_delta_mean", shape=shape)
    assert [each.verdict for each in findings(walkers([], learning), "L5")] == verdicts


@pytest.mark.parametrize(
    ("values", "generations", "verdict"),
    [
        ([0.97] * 6, 100_000, REPRODUCED),
        ([0.97] * 2, 100_000, SAME_DIRECTION),
        ([0.97] * 9 + [0.95], 100_000, CONTRADICTED),
        ([0.97] * 9 + [0.95], 1_000, NOT_TESTABLE),
    ],
)
def test_one_exception_contradicts_a_claim_about_every_full_length_run(
    values, generations, verdict
):
    runs = ending(*values, key="grasping")
    (finding,) = findings(grippers(runs, controller="simple", generations=generations), "G6")
    assert finding.verdict == verdict


@pytest.mark.parametrize(
    ("values", "generations", "verdict"),
    [
        ([40, 50, 60] * 2, 10**6, REPRODUCED),
        ([3, 40, 60] * 2, 10**6, SAME_DIRECTION),
        ([2, 3, 4] * 2, 10**6, CONTRADICTED),
        ([2, 3, 4] * 2, 10**4, NOT_TESTABLE),
        ([60, 60], 10**6, NOT_TESTABLE),
    ],
)
def test_a_claim_about_a_level_needs_full_length_and_a_clear_interval(values, generations, verdict):
    results = grippers(ending(*values, key="environments_passed"), generations=generations)
    (finding,) = (each for each in findings(results, "G5") if "set 3 above 30" in each.subject)
    assert finding.verdict == verdict


def champion_of_60():
    """A real champion that passes everything, but with poses that it does not reuse."""
    vectors = map(json.loads, VECTORS.read_text().splitlines())
    vector = next(each for each in vectors if each["expected"].get("environments_passed") == 60)
    return Individual(1, 0, {k: vector[k] for k in ("controller", "lengths", "network")}, 59, {})


def test_one_example_is_shown_by_the_best_champion_that_has_the_property(monkeypatch):
    runs, robot = ending(60, 60, 60, key="environments_passed"), champion_of_60()
    short = replace(robot, genome=robot.genome | {"lengths": [0.5] * 7}, score=60)
    champions = {runs[0].id: short, runs[1].id: replace(robot, score=1), runs[2].id: robot}
    results = grippers(runs, champions=champions.copy)
    paper = results.study.paper
    describe = results.study.describe
    passes = Example(
        paper.arms[2],
        "passes",
        lambda *champion: describe(*champion)["scores"]["environments_passed"],
    )
    monkeypatch.setattr(
        type(results.study), "paper", replace(paper, claims=[Claim("X", "", [passes])])
    )
    (finding,) = findings(results, "X")
    assert (finding.verdict, finding.example.run_id) == (REPRODUCED, runs[2].id)


@pytest.mark.parametrize(
    ("arms", "hands", "faults", "holds"),
    [
        ("0101", "2233", [], True),
        ("0102", "2233", [], False),
        ("0101", "2232", [], False),
        ("0101", "2233", ["low_score"], False),
    ],
)
def test_a_conservative_gripper_reuses_arm_and_hand_and_grasps(arms, hands, faults, holds):
    poses = ([int(arm)] * 3 + [int(hand)] * 4 for arm, hand in zip(arms, hands, strict=True))
    assert reuses_poses({"levels": pose, "faults": faults} for pose in poses) is holds


def test_an_evolved_champion_that_reuses_its_poses_is_found():
    genome = {  # of replicate 29 of set 7, in the preset grippers-paper
        "controller": "network",
        "lengths": [3.0, 0.791808, 0.5, 1.615273, 0.662514, 0.660298, 0.727037],
        "network": "0000000+0-000000+00000000000+0+0+000000-000000-000000000000+0000000000"
        "0-000000000+000-0000000+++0000+0000+0000000--0000000+00000000000000000"
        "000000-++-+00000+0+000000+00000+0000000+0-00000000000000",
    }
    (only,) = ending(60, key="environments_passed")
    champions = {only.id: Individual(1, 0, genome, 58, {})}
    results = grippers([only], champions=champions.copy, third_objective="conservatism")
    (finding,) = findings(results, "G7")
    assert (finding.verdict, finding.example.run_id) == (REPRODUCED, only.id)


def test_finding_no_example_contradicts_nothing():
    (only,) = ending(60, key="environments_passed")
    champions = {only.id: champion_of_60()}
    results = grippers([only], champions=champions.copy, third_objective="conservatism")
    (finding,) = findings(results, "G7")
    assert (finding.verdict, finding.ours, finding.example) == (NOT_TESTABLE, "none of 1", None)


def test_conditions_that_differ_in_more_than_the_arms_do_are_not_compared():
    results = experiment(
        "locomotion",
        condition("locomotion", "A", ramps(1, 2, 3, 4), population=10),
        condition("locomotion", "B", ramps(5, 6, 7, 8), learning_trials=20),
    )
    (finding,) = findings(results, "L1")
    assert (finding.verdict, finding.reason) == (
        NOT_TESTABLE,
        "The conditions also differ in: Population.",
    )


def test_of_two_candidates_the_comparable_one_takes_the_arm():
    results = experiment(
        "locomotion",
        condition("locomotion", "Flat", []),
        condition("locomotion", "Rough", [], terrain="rough"),
        condition("locomotion", "Rough learning", [], terrain="rough", learning_trials=100),
    )
    names = [match.condition.name for match in match_arms(results).values()]
    assert names == ["Rough", "Rough learning"]


def test_a_body_of_given_lengths_is_none_of_the_papers_sets():
    assert not match_arms(grippers([], lengths=[1] * 7))


def test_under_the_written_rules_claims_are_about_the_sum_of_grasp_scores():
    assert findings(grippers([], rules="as-written"), "G1")[0].subject.startswith("Grasping:")


def test_departures_name_each_difference_once():
    results = walkers(ramps(1, 2), ramps(3), population=20, engine="mujoco", feedback=True)
    assert set(departures(results)) - set(results.study.paper.departures) == {
        "Finished runs in A: 2, where the paper has 10.",
        "Finished runs in B: 1, where the paper has 10.",
        "Population: 20 robots, where the paper has 100 robots.",
        "Physics engine: MuJoCo, where the paper has Gazebo with ODE.",
        "Sensor feedback: on, where the paper has off.",
        "Point tracked: Centre of mass, where the paper has Core.",
    }


def test_bodies_from_another_source_are_a_departure():
    results = experiment(
        "grasping", condition("grasping", "A", []), condition("grasping", "B", [], body_from="A")
    )
    assert "Founders in B: from A, where the paper takes them from set 1." in departures(results)


@pytest.mark.parametrize(
    ("preset", "unavoidable"), [("grippers-paper", []), ("walkers-paper", ["engine"])]
)
def test_a_papers_preset_fills_every_claim_and_figure(preset, unavoidable):
    definition, random = Definition.from_preset(preset), np.random.default_rng(1)
    study = definition.study

    def made_up(settings):
        at = grid(settings.generations)
        return run(generations=at, **{m.key: random.random(len(at)) for m in study.metrics})

    results = experiment(
        study.name,
        *(
            ConditionResult(each.name, each.settings, [made_up(each.settings) for _ in range(6)])
            for each in definition.conditions
        ),
    )
    matches = match_arms(results)
    assert [match.departures for match in matches.values()] == [unavoidable] * len(study.paper.arms)
    assert not any(match.lacks for match in matches.values())
    assert {each.replicates for each in definition.conditions} == {study.paper.replicates}
    assert all(finding.ours for claim in judge(results) for finding in claim.findings)
    for figure in study.paper.figures:
        for panel in figure.panels:
            drawn = counterpart(results, panel, matches)
            assert go.Figure(drawn).data
            if panel.kind != "curves":
                assert ",paper," in figure_csv(drawn)


@pytest.mark.parametrize("name", ["locomotion", "grasping"])
def test_an_experiment_that_has_not_begun_tests_nothing(name):
    results = experiment(name, condition(name, "A", []))
    assert {verdict for claim in judge(results) for verdict in claim.tally} == {NOT_TESTABLE}

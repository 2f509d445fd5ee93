"""The further metrics that come with the walkers, and the measures in three dimensions."""

import math
from itertools import combinations
from statistics import fmean

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from experiments_app.lab.locomotion.body.measures import measures
from experiments_app.lab.locomotion.body.modules import BACK, FRONT, Module
from experiments_app.lab.locomotion.design import Design
from experiments_app.lab.locomotion.metrics.distance import layout, likeness, mean_distance
from experiments_app.lab.locomotion.metrics.metric import METRICS
from experiments_app.lab.locomotion.metrics.standard import MEASURES_3D
from experiments_app.lab.locomotion.study import STUDY
from experiments_app.lab.locomotion.tasks.task import Walk
from experiments_app.lab.physics import recording
from tests.lab.locomotion.runs import evolve, run, steps_from

OF_BODIES = ("diversity", "parent_likeness")
ALL = ("balance", "contacts", "straightness", *OF_BODIES)
CORE = (Module("core"),)
ARM = (*CORE, Module("hinge", 0, FRONT), Module("brick", 1, FRONT))


def measured(name, **tracks):
    frames = recording.Recording(**dict.fromkeys(recording.Recording._fields) | tracks)
    return METRICS.load(name)().measure(Walk(1, 0, None, None, CORE, frames))


def bodies_of(found):
    design = Design(found.settings)
    return [design.newborn(robot.genome).body for robot in found.robots]


@pytest.mark.parametrize("heading", [0, 70, -160])
@pytest.mark.parametrize(
    ("roll", "pitch", "balance"), [(0, 0, 1), (-36, 0, 0.9), (18, -54, 0.8), (180, 0, 0.5)]
)
def test_balance_counts_roll_and_pitch_but_not_the_heading(heading, roll, pitch, balance):
    turns = Rotation.from_euler("xyz", [[roll, pitch, heading]], degrees=True).as_quat()
    assert measured("balance", rotations=turns) == pytest.approx(balance)


@pytest.mark.parametrize(
    ("corners", "straightness"),
    [([(0, 1), (0, 2)], 1), ([(0, 3), (4, 3)], 5 / 7), ([(1, 0), (0, 0)], 0), ([(0, 1e-5)], None)],
)
def test_straightness_is_along_the_ground(corners, straightness):
    path = np.array([(0, 0, 0), *((x, y, 9) for x, y in corners)])
    assert measured("straightness", path=path) == pytest.approx(straightness)


def test_contacts_are_a_share_of_the_modules():
    frames = np.array([[0, 0, 0, 0], [1, 1, 0, 0], [0, 0, 0, 1]], dtype=bool)
    assert measured("contacts", contacts=frames) == 3 / 8


@pytest.mark.parametrize(
    ("other", "distance", "alike"),
    [
        (ARM, 0, 1),
        (ARM[:2], 1, 1 / 2),
        ((*ARM[:2], Module("brick", 1, FRONT, 90)), 1, 1 / 2),
        ((*CORE, Module("brick", 0, BACK), ARM[1], Module("brick", 2, FRONT)), 1, 2 / 3),
        ((*CORE, Module("hinge", 0, BACK)), 3, 0),
        (CORE, 2, 0),
    ],
)
def test_bodies_are_compared_slot_by_slot(other, distance, alike):
    assert mean_distance([ARM, other]) == distance
    assert likeness(ARM, other) == likeness(other, ARM) == alike


def test_diversity_is_the_mean_over_all_pairs_of_the_living():
    found = run(metrics=ALL)
    dead = {number for step in found.steps for number in step.deaths}
    layouts = [layout(body) for number, body in enumerate(bodies_of(found)) if number not in dead]
    distances = [
        sum(one.get(at) != other.get(at) for at in {*one, *other})
        for one, other in combinations(layouts, 2)
    ]
    assert found.samples[-1].metrics["diversity"] == pytest.approx(fmean(distances))
    assert fmean(distances) > 0 and len(found.steps[-1].state["bodies"]) == len(layouts)


def test_a_child_is_likened_to_its_fitter_parent():
    found = run(metrics=ALL)
    robots, bodies = found.robots, bodies_of(found)
    for robot in robots:
        fitter = max(robot.parents, key=lambda n: robots[n].score or -math.inf, default=None)
        expected = None if fitter is None else likeness(bodies[robot.number], bodies[fitter])
        assert robot.metrics["parent_likeness"] == expected


def test_metrics_change_no_result_and_only_those_of_the_gait_record_a_trial(monkeypatch):
    everything = run(metrics=ALL)
    monkeypatch.delattr(recording.Recorder, "_take_frame")
    for found in (evolve(metrics=OF_BODIES), plain := evolve()):
        assert [r.score for r in found.robots] == [r.score for r in everything.robots]
    assert plain.steps[-1].state["bodies"] == []


def test_every_robot_has_the_measures_in_three_dimensions():
    found = run(metrics=ALL)
    for robot, body in zip(found.robots, bodies_of(found), strict=True):
        ours = {"modules": "size", "bricks": "brick_count", "hinges": "hinge_count"}
        ours |= {"depth": "depth"}
        assert measures(body) == {
            key: robot.metrics[ours.get(key, f"{key}_3d")] for key in measures(body)
        }


def test_a_state_from_before_those_measures_goes_on():
    state = run(generations=2).steps[-1].state
    keys = {metric.key for metric in MEASURES_3D}

    def older(metrics):
        return {key: value for key, value in metrics.items() if key not in keys}

    state = {key: value for key, value in state.items() if key != "bodies"} | {
        "population": [[*row[:4], older(row[4]), *row[5:]] for row in state["population"]],
        "waiting": [each | {"metrics": older(each["metrics"])} for each in state["waiting"]],
    }
    [step] = steps_from(STUDY.extend(state, 3))
    assert step.samples[0].metrics["speed_mean"] == run().samples[-1].metrics["speed_mean"]
    assert step.samples[0].metrics["depth_mean"] is None

"""The kit against what Revolve2 itself computes."""

from dataclasses import replace

import numpy as np
import pytest

from experiments_app.lab.locomotion.body.kits import REVOLVE2
from experiments_app.lab.locomotion.body.measures import measures
from experiments_app.lab.locomotion.body.modules import cells
from experiments_app.lab.locomotion.classics import NAMED_BODIES
from experiments_app.lab.locomotion.controllers.cpg import Cpg, couplings
from experiments_app.lab.locomotion.formats.walker_file import body_from_json
from tests.lab.locomotion.revolve2 import agreement, vectors, walker_of
from tests.lab.physics.bodies import needs_both_engines

BODIES = vectors("bodies")


def in_their_frame(vector):
    right, ahead, up = vector
    return [ahead, -right, up]


def test_bodies_are_placed_and_measured_alike():
    for vector in BODIES:
        body = body_from_json(vector["body"])
        assert list(map(in_their_frame, cells(body))) == vector["cells"], vector["id"]
        assert measures(body) == pytest.approx(vector["measures"], abs=1e-6), vector["id"]


def test_bodies_have_the_same_boxes_masses_and_hinges():
    for vector in BODIES:
        walker, rest = walker_of(vector), vector["rest"]
        corners = 1000 * np.array([in_their_frame(each) for each in walker.robot.bounds()])
        hinges = [
            [*np.multiply(1000, in_their_frame(hinge.pivot)), *in_their_frame(hinge.axis)]
            for hinge in walker.robot.hinges
        ]
        listed = sum(piece.mass for each in walker.body for piece in REVOLVE2.pieces[each.type])
        simulated = 1000 * sum(box.mass for box in walker.robot.boxes)
        found = [*corners.min(axis=0), *corners.max(axis=0), listed, simulated, *np.ravel(hinges)]
        expected = [*rest["min_mm"], *rest["max_mm"], rest["mass_g"], rest["simulated_mass_g"]]
        assert found == pytest.approx([*expected, *np.ravel(rest["hinges"])], abs=0.02), vector[
            "id"
        ]


def test_the_named_bodies_are_revolve2s():
    named = {name: walker.body for name, walker in NAMED_BODIES["revolve2"].items()}
    assert named == {vector["id"]: body_from_json(vector["body"]) for vector in BODIES[:22]}


def test_oscillators_are_coupled_and_move_alike():
    for vector in vectors("cpg"):
        walker = walker_of(vector)
        for siblings, key in ((False, "connections"), (True, "with_siblings")):
            assert list(map(list, couplings(walker.body, siblings))) == vector[key], vector["id"]
        drive = Cpg().start(walker)
        targets = {str(tick): drive(tick / 20, None).tolist() for tick in range(1, 600)}
        for tick, expected in vector["targets"].items():
            assert targets[tick] == pytest.approx(expected, abs=1e-6), (vector["id"], tick)


def test_oscillators_step_by_the_kits_tick_and_fill_its_range():
    lone_hinge = walker_of({"body": [["core", 0, 0, 0], ["hinge", 0, 1, 0]], "weights": [0.8]})
    for kit in (REVOLVE2, NAMED_BODIES["robogen"]["spider"].kit):
        drive, times = Cpg().start(replace(lone_hinge, kit=kit)), kit.servo.tick * np.arange(1, 80)
        expected = kit.servo.range * np.cos(0.8 * times + np.pi / 4)
        assert [drive(time, None)[0] for time in times] == pytest.approx(expected, abs=1e-4)


def test_walks_agree_in_mujoco():
    ratio, error, rank = agreement("mujoco")
    assert 0.9 <= ratio <= 1.1
    assert error <= 0.15
    assert rank >= 0.75


@needs_both_engines
def test_walks_agree_in_pybullet():
    ratio, error, rank = agreement("pybullet")
    assert 0.9 <= ratio <= 1.1
    assert error <= 0.15
    assert rank >= 0.75

"""Our own robot file."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments_app.lab import catalog
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.locomotion.formats.walker_file import read_our_file, without_names
from experiments_app.lab.locomotion.settings import LocomotionSettings
from experiments_app.lab.locomotion.study import STUDY
from tests.lab.locomotion.runs import run

CORE, HINGE, BRICK = ["core", None, None, 0], ["hinge", 0, 3, 90], ["brick", 1, 1, 270]
ROBOT = {
    "kit": "revolve2",
    "body": [CORE, HINGE, BRICK],
    "controller": "cpg",
    "weights": [0.4],
    "settings": {"engine": "mujoco", "trial_seconds": 3},
}
TEXT = json.dumps(ROBOT, indent=1)
TOWER = """body: {type: Core, children: {1: {type: FixedBrick, orientation: 90, children: {
  3: {type: FixedBrick, children: {1: {type: FixedBrick}}}}}}}"""


def evaluate(document, trial=True, **overrides):
    return STUDY.evaluate(json.dumps(document), ".json", overrides, trial)


@pytest.mark.parametrize(
    "changes",
    [
        {"terrain": "rough", "friction": 0.6, "terrain_seed": 4},
        {"feedback": False, "learning_trials": 3, "tracked_point": "core"},
        {"controller": "cpg", "cpg_siblings": True, "task": "target", "target_x": -2},
        {"kit": "revolve2", "body": "ant", "task": "waypoints", "learning_trials": 3},
        {"kit": "revolve2", "body": "gecko", "controller": "sine"},
    ],
    ids=lambda changes: "-".join(changes),
)
def test_every_download_scores_what_was_stored(changes):
    result = run(**changes, population=4, generations=1)
    for robot in result.robots:
        report = STUDY.evaluate(STUDY.write(result.settings, robot, ".json"), ".json", {}, True)
        assert (report["speed_cm_s"], report["fitness"]) == (robot.metrics["speed"], robot.score)


def test_the_report_has_the_settings_used_and_a_setting_can_be_overridden():
    own, longer = evaluate(ROBOT), evaluate(ROBOT, TRIAL_SECONDS="4")
    assert own["settings"].items() >= {"kit": "revolve2", "tracked_point": "core"}.items()
    assert (own["settings"]["trial_seconds"], longer["settings"]["trial_seconds"]) == (3, 4)
    assert own["speed_cm_s"] != longer["speed_cm_s"]
    assert (own["weights"], own["measures"]["modules"]) == ([0.4], 3)


def test_a_body_alone_is_robogens_and_lies_still():
    report = evaluate({"body": ROBOT["body"]}, engine="mujoco")
    assert (report["settings"]["kit"], report["settings"]["controller"]) == ("robogen", "sine")
    assert report["speed_cm_s"] < 0.01
    assert "no usable brain" in report["notes"][0]


def test_a_brain_that_does_not_fit_is_refused_unless_it_may_learn():
    wrong = ROBOT | {"weights": [0.1, 0.2]}
    with pytest.raises(InputError, match=r"has 2 values, but .* needs 1"):
        evaluate(wrong)
    assert len(evaluate(wrong, learning_trials=2)["learned"]) == 1


def test_a_tall_body_is_measured_in_three_dimensions_and_said_to_be():
    report = STUDY.evaluate(TOWER, ".yaml", {}, False)
    assert [report["measures"][key] for key in ("depth", "width", "height")] == [2, 1, 3]
    assert "not flat" in report["notes"][-1]


@pytest.mark.parametrize(
    "text",
    ["\ufeff" + TEXT, TEXT.replace("\n", "\r\n\r\n"), TEXT.upper().replace("NULL", "null")],
)
def test_a_file_as_people_save_it_reads_the_same(text):
    assert catalog.study_that_reads(text, ".json") is STUDY
    assert STUDY.evaluate(text, ".JSON", {}, True) == evaluate(ROBOT)


def test_a_file_with_no_body_is_a_grippers():
    assert catalog.study_that_reads('{"lengths": []}', ".json").name == "grasping"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"wieghts": [1]}, "nearest known one is weights"),
        ({"kit": "lego"}, "kit: should be 'robogen' or 'revolve2'"),
        ({"body": []}, "does not start with a core"),
        ({"body": [HINGE]}, "starts with it"),
        ({"body": [CORE, ["hinge", 0, 3]]}, "module 1 should be like"),
        ({"body": [CORE, ["wheel", 0, 3, 0]]}, "not “wheel”"),
        ({"body": [CORE, ["hinge", "0", 3, 0]]}, "whole numbers"),
        ({"body": [CORE, ["hinge", 0, 3, 45]]}, "multiple of 90"),
        ({"body": [CORE, ["hinge", 1, 1, 0]]}, "no slot of an earlier module"),
        ({"body": [CORE, HINGE, HINGE]}, "two modules in one slot"),
        ({"body": [CORE, ["sensor", 0, 1, 0]]}, "a sensor, which the Revolve2 kit lacks"),
        ({"body": [CORE, HINGE, ["sensor", 1, 1, 0]]}, "cannot sit on a hinge"),
        ({"body": [CORE, *(["hinge", i, 1, 0] for i in range(120))]}, "over 120 modules"),
        ({"controller": "sine"}, "“sine” takes “oscillators”, not “weights”"),
        ({"controller": "spiking", "weights": None}, "no controller “spiking” is installed"),
        ({"weights": [1e7]}, "weights"),
        ({"connections": [[0, 1, 0.5]]}, "from a sensor to a hinge"),
        ({"ids": ["a", "b"]}, "1 in all"),
        ({"settings": {"frction": 1}}, "nearest known one is friction"),
    ],
)
def test_a_mistake_is_named(changes, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(ROBOT | changes, trial=False)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(0, len(TEXT)), st.integers(0, 9), st.text('[]{}",:-.019aehlnu ', max_size=4))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(at, removed, added):
    try:
        report = STUDY.evaluate(TEXT[:at] + added + TEXT[at + removed :], ".json", {}, False)
    except InputError as error:
        assert str(error)
    else:
        assert report["measures"]["modules"] >= 1


def test_as_a_fixed_body_it_brings_its_kit_controller_and_gait():
    result = run(robot_file=TEXT, population=2, generations=1)
    assert (result.settings.kit, result.settings.controller) == ("revolve2", "cpg")
    assert result.robots[0].genome == {"weights": [0.4]}


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"robot_file": TEXT, "kit": "robogen"}, "kit: should be “revolve2”, as in the robot file"),
        ({"body": "ant"}, "kit should be “revolve2”"),
    ],
)
def test_a_body_of_the_other_kit_is_refused(values, cause):
    with pytest.raises(InputError, match=cause):
        LocomotionSettings.parse(values)


def test_a_blind_copy_keeps_the_robot_and_drops_all_names():
    named = json.dumps(ROBOT | {"ids": ["Ada"], "settings": {"fitness_function": "Ada"}})
    assert "Ada" not in without_names(named)
    assert read_our_file(without_names(named)).walker == read_our_file(TEXT).walker

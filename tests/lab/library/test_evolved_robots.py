import json
import warnings
from xml.etree import ElementTree

import numpy as np
import pytest

from experiments_app import lab
from tests.lab.library.exports import edit, with_cell


def test_a_champion_from_an_export_walks_as_it_was_scored(export):
    runs = lab.tables.runs_table(export)
    champions = lab.load(export).champions()
    assert [robot.score for robot in champions] == runs["champion_fitness"].tolist()
    for robot in champions:
        with warnings.catch_warnings(action="error", category=lab.VersionWarning):
            walk = robot.simulate()
        assert (walk.speed, walk.fitness) == (robot.metrics["speed"], robot.score)


def test_a_walk_s_table_shows_its_speed_and_its_frozen_hinge(evolved):
    robot = evolved[0].champions()[0]
    walk = robot.simulate(trial_seconds=3)
    table = walk.table()
    start, end = table[["centre_x", "centre_y"]].to_numpy()[[0, -1]]
    assert table["time"].iloc[[0, 1, -1]].tolist() == [0, 0.05, 3]
    assert 100 * np.linalg.norm(end - start) / 3 == pytest.approx(walk.speed, rel=0.01)
    assert np.linalg.norm(table[["qx", "qy", "qz", "qw"]], axis=1) == pytest.approx(1, abs=1e-3)
    assert table.filter(like="contact_").any(axis=1).mean() > 0.5

    angles = table.filter(like="angle_")
    assert len(angles.columns) == robot.metrics["hinge_count"]
    liveliest = angles.std().idxmax()
    frozen = robot.simulate(freeze=np.int64(liveliest.removeprefix("angle_")), trial_seconds=3)
    assert frozen.table()[liveliest].std() < table[liveliest].std() / 5


def test_changes_count_or_are_refused(evolved):
    robot = evolved[0].champions("=Learning")[0]
    speed = robot.metrics["speed"]
    assert robot.simulate(terrain="Rough", friction=np.float64(0.5)).speed != speed
    assert robot.simulate(before_learning=True).speed == robot.metrics["speed_before"]
    assert robot.simulate(sensors_off=False, freeze=None).speed == speed
    for changes, cause in [
        ({"population": 50}, "population: changes nothing in this trial.*friction"),
        ({"bump_height": 1.5}, "bump_height: changes nothing"),
        ({"terain": "rough"}, "terain: changes nothing.*terrain"),
        ({"friction": -1}, "friction: should be greater"),
        ({"freeze": 0}, "module 0 is not a hinge"),
    ]:
        with pytest.raises(lab.InputError, match=cause):
            robot.simulate(**changes)


@pytest.mark.parametrize(
    ("software", "named"), [("numpy 1.0", r"numpy 1\.0 \(here: \d"), ("", "does not name")]
)
def test_other_versions_get_a_warning_at_the_caller_s_line(export, software, named):
    edit(export / "runs.csv", with_cell("software", software))
    with pytest.warns(lab.VersionWarning, match=named) as caught:
        lab.load(export).champions()[0].simulate()
    assert caught[0].filename == __file__


def test_ancestors_follow_every_parent_and_a_lineage_the_first(export):
    results = lab.load(export)
    robot = max(results.robots(), key=lambda each: len(each.ancestors()))
    ancestors, line = robot.ancestors(), robot.lineage()
    parents = {parent for each in [robot, *ancestors] for parent in each.parents}
    assert [each.number for each in ancestors] == sorted(parents, reverse=True)
    assert len(ancestors) > len(line) > 1
    assert [each.number for each in line] == [each.parents[0] for each in [robot, *line[:-1]]]
    assert (line[-1].born, line[-1].ancestors()) == (0, [])
    assert results.robot(robot.condition, robot.replicate, robot.number) in {robot}


def test_a_robot_that_is_not_there_is_named(evolved, grippers):
    for place, cause in [
        (("Plain", 1, 0), "the conditions are “Plain é”, “=Learning”"),
        (("Plain é", 3, 0), "no replicate 3 of “Plain é”"),
        (("Plain é", 1, 99), "no robot 99 in 'Plain é', replicate 1"),
    ]:
        with pytest.raises(lab.InputError, match=cause):
            evolved[0].robot(*place)
    with pytest.raises(lab.InputError, match="stores only champions"):
        grippers.robot("Simple", 1, -1)


def test_a_robot_is_saved_by_its_suffix_and_shows_as_its_picture(evolved, grippers, tmp_path):
    walker, gripper = evolved[0].champions()[0], grippers.champions()[0]
    assert ElementTree.parse(walker.save(tmp_path / "walker.URDF")).getroot().tag == "robot"
    assert json.loads(gripper.text("json")) == gripper.genome
    with pytest.raises(lab.InputError, match=r"can be written as \.json, \.svg"):
        gripper.save(tmp_path / "gripper.urdf")
    assert not (tmp_path / "gripper.urdf").exists()
    for robot in (walker, gripper):
        frame = ElementTree.fromstring(robot._repr_svg_())
        assert frame.get("width") and frame[0].get("viewBox")


def test_a_genome_from_a_file_is_checked_before_it_is_used(export):
    edit(export / "individuals.csv", with_cell("genome", "{}"))
    robot = lab.load(export).robot("=Learning", 1, 0)
    assert robot._repr_svg_() is None
    with pytest.raises(lab.InputError, match="robot 0 of '=Learning', replicate 1: "):
        robot.simulate()


def test_a_gripper_grasps_as_it_was_scored(grippers):
    network, simple = grippers.champions()
    assert [len(robot.simulate().table()) for robot in (network, simple)] == [60, 4]
    assert network.simulate().grasping == network.metrics["grasping"]
    assert simple.simulate().table()["score"].mean() == pytest.approx(simple.score)
    assert network.simulate(cut=True).modularity > network.metrics["modularity"]
    assert network.simulate(rules="as-written").settings.rules == "as-written"
    for segment, length in enumerate(simple.genome["lengths"][:2]):
        same, other = ([{"segment": segment, "length": each}] for each in (length, 2.345))
        assert simple.simulate(lengths=same).grasping == simple.score
        assert simple.simulate(lengths=other).grasping != simple.score
    assert network.ancestors() == []

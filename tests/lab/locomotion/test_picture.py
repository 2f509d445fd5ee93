"""A picture shows what a viewer would see of the robot's real boxes."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from experiments_app.lab.locomotion.body.modules import BACK, FRONT, LEFT, RIGHT, Module
from experiments_app.lab.locomotion.body.phenotype import Phenotype
from experiments_app.lab.locomotion.classics import CLASSICS
from experiments_app.lab.locomotion.showing.picture import faces, picture, posed_faces
from experiments_app.lab.locomotion.showing.projection import View

TOWER = Phenotype(
    (
        Module("core"),
        Module("brick", 0, FRONT, 90),
        Module("hinge", 1, LEFT),
        Module("brick", 2, FRONT),
        Module("hinge", 3, RIGHT, 90),
        Module("hinge", 1, RIGHT),
        Module("sensor", 0, BACK),
    )
)
WALKERS = [TOWER, Phenotype((Module("core"),)), *CLASSICS.values()]


def painted_last(drawn, point):
    def covers(corners):
        (a, b), (c, d) = (np.roll(corners, -1, axis=0) - corners).T, (point - corners).T
        turns = a * d - b * c
        return (turns > 0).all() or (turns < 0).all()

    return next((face.module for face in drawn[::-1] if covers(np.array(face.points))), None)


def first_hit(walker, turn, view, point):
    """The module that a ray from the viewer meets first."""
    origin, direction = turn.T @ view.to_page @ point, turn.T @ view.to_viewer
    hits = []
    for box in walker.robot.boxes:
        walls = 1000 * (np.array(box.centre) + np.outer([-0.5, 0.5], box.size))
        leaves, enters = np.sort((walls - origin) / direction, axis=0)
        if leaves.max() < enters.min():
            hits.append((enters.min(), box.module))
    return max(hits)[1] if hits else None


@pytest.mark.parametrize("seed", range(4))
def test_near_boxes_hide_far_ones_in_any_pose(seed):
    rng, view = np.random.default_rng(seed), View.from_bearing(60)
    turn = Rotation.from_rotvec(rng.normal(size=3) * seed).as_matrix()
    centres = np.array([box.centre for box in TOWER.robot.boxes]) @ turn.T
    drawn = posed_faces(TOWER, centres, np.array([turn] * len(centres)), bearing=60)
    points = np.repeat(1000 * centres @ view.to_page, 10, axis=0)
    points += rng.uniform(-12, 12, points.shape)
    agree = [painted_last(drawn, at) == first_hit(TOWER, turn, view, at) for at in points]
    assert np.mean(agree) > 0.92  # corners are rounded to whole millimetres


@pytest.mark.parametrize("walker", WALKERS)
@pytest.mark.parametrize("from_behind", [False, True])
def test_every_box_is_inside_the_frame_in_its_modules_one_group(walker, from_behind):
    svg = ElementTree.fromstring(picture(walker, numbered=True, from_behind=from_behind))
    groups = svg.findall("{*}g")
    assert sorted(int(each.get("data-module")) for each in groups) == [*range(len(walker.body))]
    assert sum(map(len, groups)) == 3 * len(walker.robot.boxes) + 1  # and the arrow
    half = np.array(svg.get("viewBox").split()[2:], dtype=float) / 2
    for path in svg.findall("{*}g/{*}path"):
        steps = np.reshape([*map(int, re.findall(r"-?\d+", path.get("d")))], (-1, 2))
        assert (np.abs(steps.cumsum(axis=0)) < half).all()


def test_a_tower_stands_above_its_shadow():
    drawn = faces(TOWER)
    heights = {m: np.mean([f.points for f in drawn if f.module == m], (0, 1))[1] for m in (3, 1, 5)}
    assert heights[3] < heights[1] < heights[5] < np.mean(drawn[3].points, axis=0)[1]


def test_pictures_in_one_frame_share_their_scale():
    def core(walker):
        svg = ElementTree.fromstring(picture(walker, numbered=True, frame=(900, 600)))
        return svg.get("viewBox"), svg.find("{*}g[@data-module='0']")[0].get("d").split("l")[1]

    assert core(CLASSICS["snake"]) == core(TOWER)

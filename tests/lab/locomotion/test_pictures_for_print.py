"""The gallery, the filmstrip, the family tree and the map show what a run stored."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest

from experiments_app import lab
from experiments_app.lab.analysis.figures import family
from experiments_app.lab.core.jobs import finish
from experiments_app.lab.core.records import Individual, Metric
from experiments_app.lab.locomotion.design import Design
from experiments_app.lab.locomotion.showing.film import Walk
from tests.support.definitions import walkers


@pytest.fixture(scope="module")
def evolved():
    conditions = {"name": "Plain", "replicates": 3}, {"name": "Map", "selection": "map-elites"}
    return lab.run(walkers(*conditions, trial_seconds=4, generations=3))


@pytest.fixture(scope="module")
def walk(evolved):
    robot, study = max(evolved.champions(), key=lambda each: each.score), evolved.study
    replay = finish(study, study.question(robot.settings, 1, robot, "replay", {}))
    return Walk(Design(robot.settings).newborn(robot.genome), replay)


def rows(figure):
    return list(csv.DictReader(io.StringIO(lab.figures.figure_csv(figure))))


def test_the_gallery_has_every_champion_best_first_and_marks_artefacts(evolved):
    ranked = sorted(evolved.champions("Plain"), key=lambda robot: -robot.score)
    figure = lab.figures.gallery(evolved, artefacts={(ranked[1].replicate, ranked[1].number)})
    shown = [(row["condition"], int(row["replicate"]), int(row["number"])) for row in rows(figure)]
    assert shown == [
        (r.condition, r.replicate, r.number) for r in ranked + evolved.champions("Map")
    ]
    assert ["†" in label for label in figure["data"][0]["text"]] == [False, True, False]
    assert figure["layout"]["annotations"][-1]["text"].endswith("00 mm")


def test_posed_boxes_have_the_centre_of_mass_that_the_engine_recorded(walk):
    masses = [box.mass for box in walk.walker.robot.boxes]
    assert np.ptp(walk.tracks["angles"]) > 0.5
    for frame in range(0, len(walk.times), 9):
        centres, _ = walk.pose(walk.times[frame])
        found = np.average(centres, axis=0, weights=masses)
        assert found == pytest.approx(walk.tracks["path"][frame], abs=5e-4)


def test_a_cycle_is_the_period_of_the_hinges(walk, monkeypatch):
    monkeypatch.setitem(walk.tracks, "angles", np.sin(2 * np.pi * walk.times / 0.9)[:, None])
    start, end = walk.cycle()
    assert end - start == pytest.approx(0.9, abs=0.02)


def test_a_filmstrip_has_the_moments_that_were_asked_for(evolved):
    robot = evolved.champions()[0]
    figure = robot.filmstrip(1, 3, frames=5)
    assert [row["Time (s)"] for row in rows(figure)] == ["1", "1.5", "2", "2.5", "3"]
    assert len({image["source"] for image in figure["layout"]["images"]}) == 5
    with pytest.raises(lab.InputError, match="from 0 to 4 s"):
        robot.filmstrip(3, 9)


def test_a_walks_charts_have_the_numbers_of_its_replay(evolved):
    robot = max(evolved.champions(), key=lambda each: each.score)
    table = robot.simulate().table()
    path, angles, contacts = (rows(robot.chart(kind)) for kind in ("path", "angles", "contacts"))
    assert [float(row["x (m)"]) for row in path] == pytest.approx(table["centre_x"], abs=1e-5)
    hinge = angles[-1]["series"]
    degrees = [float(row["Angle (°)"]) for row in angles if row["series"] == hinge]
    assert np.radians(degrees) == pytest.approx(table[f"angle_{hinge.split()[1]}"], abs=1e-5)
    module = contacts[-1]["series"]
    changes = [float(row["Time (s)"]) for row in contacts if row["series"] == module]
    touching = np.searchsorted(changes, table["time"].clip(0.001, 3.999)) % 2 == 1
    assert list(touching) == list(table[f"contact_{module.replace('Core', 'Core 0').split()[1]}"])


def test_a_small_family_tree_has_every_robot_with_its_parents(evolved):
    drawn = rows(lab.figures.family_tree(evolved, "Plain", 2))
    assert {int(row["number"]): row["parents"] for row in drawn} == {
        robot.number: " ".join(map(str, robot.parents)) for robot in evolved.robots("Plain", 2)
    }
    with pytest.raises(lab.InputError, match="no replicate 4"):
        lab.figures.family_tree(evolved, "Plain", 4)


def test_a_large_tree_keeps_the_champion_and_the_parent_of_every_robot_that_it_keeps():
    random = np.random.default_rng(1)
    robots = [Individual(n, n // 50, {}, random.random(), {"speed": 1.0}) for n in range(2000)]
    robots[50:] = [replace(r, parents=[int(random.integers(50 * r.born))]) for r in robots[50:]]
    figure = family.draw_family(robots, Metric("speed", "Speed"), run_id=1, champion=777)
    kept = {int(row["number"]) for row in rows(figure)}
    assert 777 in kept and f"{len(kept)} of 2,000 robots" in lab.figures.caption(figure)
    assert all(set(robots[number].parents) <= kept for number in kept)
    dots = figure["data"][-2]
    assert len(set(zip(dots["x"], dots["y"], strict=True))) == len(kept)


def test_a_map_has_the_living_robots_scores(evolved):
    living = {r.number: r.score for r in evolved.robots("Map") if r.died is None and r.score}
    drawn = rows(lab.figures.elite_map(evolved, "Map"))
    found = {int(row["number"]): float(row["Speed (cm/s)"]) for row in drawn}
    assert {n: score for n, score in found.items() if score} == pytest.approx(living, rel=1e-5)
    with pytest.raises(lab.InputError, match="keeps a map"):
        lab.figures.elite_map(evolved, "Plain")

from dataclasses import replace

import numpy as np
import pytest

from experiments_app.lab.core.errors import InputError
from experiments_app.lab.locomotion.body.modules import FRONT, Module
from experiments_app.lab.locomotion.body.phenotype import Phenotype
from experiments_app.lab.locomotion.controllers.sine import Sine
from experiments_app.lab.locomotion.encodings.lsystem.develop import develop
from experiments_app.lab.locomotion.encodings.lsystem.genotype import read_genotype
from experiments_app.lab.locomotion.evolution.lamarck import Teacher, taught
from experiments_app.lab.locomotion.study import STUDY
from experiments_app.lab.physics.engine import installed_engines
from tests.lab.locomotion.runs import VECTORS, WALKERS, finish, run, run_of, stored, track

LEARNING = {"learning_trials": 10, "population": 4, "offspring": 2}


def spider(**changes):
    return run(body="spider", population=2, generations=1, trial_seconds=6, **changes)


@pytest.mark.parametrize("engine", installed_engines())
@pytest.mark.parametrize("changes", [{}, LEARNING, {"terrain": "rough", "task": "target"}])
def test_replaying_any_robot_gives_its_stored_scores(engine, changes):
    result = run(engine=engine, generations=2, trial_seconds=1, **changes)
    for robot in result.robots:
        replay = result.ask(robot, "replay")
        assert (replay["speed"], replay["fitness"]) == (robot.metrics["speed"], robot.score)
        if robot.learned:
            before = result.ask(robot, "replay", before_learning=True)
            assert before["speed"] == robot.metrics["speed_before"]


def test_a_replay_holds_all_that_the_viewer_needs():
    result = spider(task="target", terrain="tilted")
    replay = result.ask(result.robots[0], "replay")
    assert (replay["target"], replay["terrain"]["kind"]) == ([1, 1], "tilted")
    assert {box["link"] for box in replay["boxes"]} == set(range(9))
    assert len({box["module"] for box in replay["boxes"] if box["sideways"]}) == 4
    assert track(replay, "angles").shape[1] == len(replay["hinges"]) == 8
    path = track(replay, "path")[:, :2]
    assert 100 * np.linalg.norm(path[-1] - path[0]) / 6 == pytest.approx(replay["speed"], abs=0.01)


def test_a_self_touching_robot_has_a_body_to_show_but_no_recording_or_verdict():
    result = run_of(next(vector for vector in VECTORS if vector["self_touching"])["genotype"])
    replay = result.ask(result.robots[0], "replay")
    assert replay["boxes"]
    assert (replay["recording"], replay["note"]) == (None, result.robots[0].note)
    assert result.ask(result.robots[0], "check")["verdict"] == "no verdict"
    assert "no fitness" in STUDY.describe(result.settings, result.robots[0])["notes"][0]


def test_a_frozen_hinge_stays_at_rest_while_the_others_move():
    replay = spider().ask(spider().robots[0], "what-if", freeze=3)
    swings = np.abs(track(replay, "angles")).max(axis=0)
    assert replay["label"] == "Hinge 3 frozen"
    assert swings[1] < 0.1 < np.delete(swings, 1).min()


def test_a_cut_takes_a_whole_limb():
    replay = spider().ask(spider().robots[0], "what-if", cut=5)
    assert (len(replay["hinges"]), len({box["module"] for box in replay["boxes"]})) == (6, 13)
    assert replay["speed"] != spider().robots[0].score


def test_any_module_but_the_core_can_be_cut():
    result = run_of(WALKERS[0]["genotype"], trial_seconds=1)
    modules = STUDY.describe(result.settings, result.robots[0])["modules"]
    for module in range(1, len(modules)):
        assert result.ask(result.robots[0], "what-if", cut=module)["recording"]


@pytest.mark.parametrize("change", [{"friction": 0.3}, {"terrain": "rough", "bump_height": 1}])
def test_other_ground_scores_as_a_run_on_that_ground_would(change):
    replay = spider().ask(spider().robots[0], "what-if", **change)
    assert replay["speed"] == spider(**change).robots[0].score != spider().robots[0].score


def test_turning_the_sensors_off_changes_a_robot_that_uses_them():
    result = run_of(WALKERS[0]["genotype"], trial_seconds=10)
    assert (
        result.ask(result.robots[0], "what-if", sensors_off=True)["speed"] != result.robots[0].score
    )


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("dance", {}, "not “dance”"),
        ("check", {"cut": 1}, "takes no options"),
        ("replay", {"cut": 1}, "cut: unknown key"),
        ("replay", {"before_learning": True}, "did not learn"),
        ("what-if", {}, "needs a change"),
        ("what-if", {"freeze": 2}, "freeze: module 2 is not a hinge"),
        ("what-if", {"freeze": True}, "freeze: should be a valid integer"),
        ("what-if", {"cut": 0}, "not the core"),
        ("what-if", {"cut": 17}, "cut: should be one of"),
        ("what-if", {"friction": 9}, "friction: should be less than or equal to 2"),
        ("what-if", {"terrain": "ice"}, "terrain: should be"),
        ("what-if", {"tilt_degrees": 9}, "tilt_degrees: counts only on tilted ground"),
        ("what-if", {"trial_seconds": 600}, "trial_seconds: unknown key"),
    ],
)
def test_a_bad_question_is_refused_with_its_cause(kind, options, message):
    with pytest.raises(InputError, match=message):
        STUDY.question(spider().settings, 1, spider().robots[0], kind, options)


def test_the_trust_check_yields_between_trials_and_finds_a_sound_walker_robust():
    result = run_of(WALKERS[0]["genotype"], trial_seconds=10, feedback=False)
    job = STUDY.question(result.settings, 1, result.robots[0], "check", {})
    assert not STUDY.work(job.payload, deadline=0).done
    answer = finish(job, deadline=0)
    assert answer["verdict"] == ("robust" if len(installed_engines()) > 1 else "unchecked")
    assert "half the time step" in answer["summary"]
    assert answer["speeds"][0]["speed"] == result.robots[0].score
    assert len({row["speed"] for row in answer["speeds"]}) == len(answer["speeds"]) >= 5


def test_a_description_links_each_module_to_the_symbol_that_grew_it():
    result = run_of(WALKERS[0]["genotype"], learning_trials=5)
    robot = result.robots[0]
    description = stored(STUDY.describe(result.settings, robot))
    rules = {rule["name"]: rule["symbols"] for rule in description["grammar"]}
    looks = {"C": "core", "B": "brick", "AJ1": "hinge", "AJ2": "hinge", "ST": "sensor"}
    for module in description["modules"]:
        name = rules[module["origin"]["rule"]][module["origin"]["position"]]["name"]
        assert (module["type"], module["sideways"]) == (looks[name], name == "AJ2")
    brain = description["brain"]
    assert [o["module"] for o in brain["oscillators"]] == [
        h["module"] for h in description["hinges"]
    ]
    assert brain["oscillators"][0]["learned"]["period"] == robot.learned["oscillators"][0][0]
    assert brain["curve"][-1]["best"] == robot.score


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("addf movef moveb", "the same genome"),
        ("addf addl movef moveb", "addl added to rule ST"),
        ("addf moveb", "movef dropped from rule ST"),
        ("moveb movef addf", "symbols swapped in rule ST"),
        ("addr addl", "rule ST from the other parent"),
    ],
)
def test_a_change_from_parent_to_child_is_put_into_words(rule, words):
    parent, child = (
        replace(run().robots[0], genome={"genotype": f"C C\nB B\nAJ1 B\nAJ2 B\nST {symbols}"})
        for symbols in ("addf movef moveb", rule)
    )
    assert STUDY.changes(run().settings, parent, child) == words


def test_each_sequel_starts_from_the_robot_itself():
    result = run_of(WALKERS[0]["genotype"])
    sequels = STUDY.sequels(result.settings, result.champion)
    assert len(sequels) == 2
    for changes in sequels.values():
        first = run(**changes | {"generations": 1, "learning_trials": 0}).robots[0]
        assert first.score == result.champion.score


def chain(*hinges):
    """Each hinge is the weight that marks its symbol, and its inborn period."""
    body = (Module("core"), *(Module("hinge", i, FRONT) for i in range(len(hinges))))
    marks = [mark for mark, _ in hinges]
    ids = [(mark, marks[:at].count(mark)) for at, mark in enumerate(marks)]
    return Phenotype(body, periods(*(period for _, period in hinges)), hinge_ids=ids)


def periods(*values):
    return [each for period in values for each in (period, 1, 1)]


def test_lamarckian_lessons_follow_the_symbol_that_grew_each_hinge():
    mother = Teacher(chain((0.1, 2), (0.1, 2), (0.2, 3)), periods(10, 20, 30))
    father = Teacher(chain((0.2, 4), (0.3, 5)), periods(40, 50))
    child = chain((0.9, 7), (0.1, 2), (0.2, 4), (0.1, 2), (0.1, 2), (0.3, 5.5))
    start = taught(Sine(), child, child.parameters, [mother, father])
    # New; mother's first; father's, who is more alike; mother's second; one more; shifted by 0.5.
    assert start[::3] == [7, 10, 40, 20, 2, 50.5]


def test_a_grown_hinge_keeps_its_id_when_other_modules_come_before_it():
    old, new = "addf AJ1_0.1|2|3|4", "addf AJ1_0.9|2|3|4"
    parent, child = (
        develop(read_genotype(f"C C {symbols}\nB B\nAJ1 addf\nAJ2 B\nST B"))
        for symbols in (f"{old} {old}", f"{new} {old} {old}")
    )
    assert len(set(child.hinge_ids)) == 3
    assert child.hinge_ids[1:] == parent.hinge_ids

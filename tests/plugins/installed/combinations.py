"""Plug-ins keep their contracts, and work with each other and with our parts."""

import json
import math
from functools import cache
from itertools import product

import pytest

from experiments_app.lab import runner
from experiments_app.lab.locomotion.study import STUDY
from tests.lab.locomotion.runs import evolve
from tests.plugins.suites import part_suites, study_suite

TINY = {"population": 4, "offspring": 3, "generations": 3, "trial_seconds": 1}
BODIES = ({}, {"encoding": "legs"}, {"body": "gecko"})
LIVES = (
    {},
    {"learning_trials": 3, "learner": "climber", "inheritance": "lamarckian"},
    {"learning_trials": 3, "learning_start": "random"},
    {"learning_trials": 3, "learner": "bayes", "inheritance": "lamarckian"},
)
# These know nothing of the rest, so they take turns.
JUDGES = (
    {"selection": "thrifty", "task": "roam", "metrics": ("variety", "span")},
    {"selection": "niches", "task": "target", "metrics": ("bounce",)},
    {"selection": "afpo", "task": "roam"},
)
CASES = [
    TINY | body | {"controller": controller} | life | JUDGES[number % len(JUDGES)]
    for number, (body, controller, life) in enumerate(product(BODIES, ("sine", "wave"), LIVES))
]
ALL_AT_ONCE = TINY | BODIES[1] | {"controller": "wave", "engine": "mujoco"} | LIVES[1] | JUDGES[0]

globals().update(part_suites(plug_ins=True))
del TestStumbler  # noqa: F821 (it is meant to fail)
every_case = pytest.mark.parametrize(
    "case", CASES, ids=lambda case: "-".join(str(case[key]) for key in case if key not in TINY)
)
run = cache(evolve)


class TestAllAtOnce(study_suite("", STUDY, STUDY.settings_model.parse(ALL_AT_ONCE))):
    pass


@every_case
def test_stopping_at_every_trial_changes_nothing(case, monkeypatch):
    whole = run(**case)
    # As if another worker took over each time.
    monkeypatch.setattr("experiments_app.lab.search.learning.Learning.can_resume", lambda *_: False)
    stopped = evolve(deadline=0, **case)
    assert (stopped.robots, stopped.samples) == (whole.robots, whole.samples)


@every_case
def test_a_champion_replays_and_answers_questions(case):
    done = run(**case)
    robot, settings = done.champion, done.settings
    assert done.ask(robot, "replay")["fitness"] == robot.score
    if robot.learned:
        before = done.ask(robot, "replay", before_learning=True)
        assert before["speed"] == robot.metrics["speed_before"]
    description = STUDY.describe(settings, robot)
    json.dumps(description, allow_nan=False)
    hinges = [hinge["module"] for hinge in description["hinges"]]
    assert len(done.ask(robot, "what-if", cut=hinges[0])["hinges"]) < len(hinges)
    changes = {"freeze": hinges[-1], "sensors_off": True, "friction": 0.5}
    assert done.ask(robot, "what-if", **changes)["speed"] != robot.metrics["speed"]
    checked = done.ask(robot, "check")
    assert checked["speeds"][0]["fitness"] == robot.score and checked["summary"]
    for download in STUDY.downloads(settings, robot):
        assert STUDY.write(settings, robot, download.suffix)
    child = done.robots[-1]
    assert STUDY.changes(settings, done.robots[child.parents[0]], child)
    for changes in STUDY.sequels(settings, robot).values():
        assert settings.changed(changes).without_inert().launch_problems() == []


@pytest.mark.parametrize("body", BODIES[:2], ids=("lsystem", "legs"))
def test_a_lamarckian_copy_starts_from_what_its_parent_learned(body):
    done = run(**TINY, **body, **LIVES[1], controller="wave", mutation_rate=0, crossover_rate=0)
    children = [robot for robot in done.robots if robot.parents and robot.learned]
    assert children
    for child in children:
        assert child.learned["start"] == done.robots[child.parents[0]].learned["wave"]


def test_a_hinge_keeps_its_genes_when_a_leg_before_it_changes():
    changes = {"encoding": "legs", "offspring": 20, "mutation_rate": 1, "crossover_rate": 0}
    done = run(**TINY | changes)

    def genes(robot):
        ids = [hinge["id"] for leg in robot.genome["legs"] for hinge in leg]
        return dict(zip(ids, robot.genome["brain_genes"], strict=True))

    for child in (robot for robot in done.robots if robot.parents):
        before, after = genes(done.robots[child.parents[0]]), genes(child)
        assert sum(before[id] != after[id] for id in before.keys() & after.keys()) <= 1


def test_a_learner_s_metrics_are_of_the_gait_that_it_kept():
    for robot in run(**ALL_AT_ONCE).robots:
        assert robot.metrics["span"] == robot.metrics["width"] + robot.metrics["speed"]


def test_further_metrics_change_no_result():
    plain, measured = (run(**TINY, **LIVES[2], metrics=m) for m in ((), ("bounce", "variety")))
    assert [r.score for r in measured.robots] == [r.score for r in plain.robots]


def test_a_selection_s_front_and_metric_agree():
    settings = STUDY.settings_model.parse(ALL_AT_ONCE)
    *_, last = runner.steps(STUDY, STUDY.start(settings, 1, None), math.inf)
    assert last.samples[-1].metrics["front_size"] == len(last.front) > 0
    assert STUDY.front_axes(settings) == ("size", "fitness")

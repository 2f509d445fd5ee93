from dataclasses import replace

import numpy as np
import pytest

from experiments_app.lab.locomotion.body.kits import ROBOGEN
from experiments_app.lab.locomotion.classics import CLASSICS
from experiments_app.lab.locomotion.controllers.sine import Oscillators
from experiments_app.lab.locomotion.design import Design
from experiments_app.lab.locomotion.encodings.lsystem.develop import develop
from experiments_app.lab.locomotion.encodings.lsystem.genotype import read_genotype
from experiments_app.lab.locomotion.evolution.stopwatch import Stopwatch
from experiments_app.lab.locomotion.formats.robot_file import read_robot
from experiments_app.lab.locomotion.settings import LocomotionSettings
from experiments_app.lab.locomotion.showing.check import Probing, check
from experiments_app.lab.locomotion.tasks import functions as fitness
from experiments_app.lab.physics import trust
from experiments_app.lab.physics.engine import ENGINES, Precision
from tests.lab.locomotion.runs import DATA
from tests.lab.physics.bodies import each_engine, needs_both_engines, run

SPIDER, SNAKE = CLASSICS["spider"], CLASSICS["snake"]
# Two gaits for the snake, found by search. The rows are periods, phases and amplitudes.
COARSE = Precision(steps_per_tick=2, iterations=50, rotor_inertia=0.02)
BRED_UNDER_COARSE = [
    [4.3, 4.1, 5.7, 1.9, 3.3, 3.5, 1.1, 1.4],
    [0.8, 0.7, 1.5, 2.1, 2.2, 4.1, 5.7, 5.1],
    [4.7, 1.6, 1.0, 6.8, 5.4, 4.7, 6.7, 6.8],
]
TOPPLES_IN_PYBULLET = [
    [2.5, 4.6, 5.2, 0.8, 2.4, 4.2, 1.3, 4.0],
    [4.3, 1.8, 5.1, 4.8, 5.7, 5.2, 5.0, 1.1],
    [1.1, 5.7, 1.2, 4.5, 3.3, 3.0, 1.2, 1.9],
]
STILT = "{type: FixedBrick, children: {1: " * 9 + "{type: FixedBrick}" + "}}" * 9
LEG = "{type: FixedBrick, orientation: 90, children: {2: " + STILT + "}}"
ON_A_STILT = "body: {type: Core, children: {1: " + LEG + "}}"


def checked(walker, **changes):
    usual = {"engine": "mujoco", "trial_seconds": 10, "feedback": False}
    settings = LocomotionSettings.parse(usual | changes)
    return check(Design(settings), walker, Probing(), Stopwatch(np.inf))


@pytest.fixture
def only_mujoco(monkeypatch):
    monkeypatch.setattr(trust, "installed_engines", lambda: {"mujoco": "mujoco-core"})


@needs_both_engines
@each_engine
def test_a_sound_walker_is_robust(engine):
    assert checked(SPIDER, engine=engine)["verdict"] == "robust"


def test_with_no_second_engine_it_is_unchecked(only_mujoco):
    assert checked(SPIDER)["verdict"] == "unchecked"


def test_a_gait_that_needs_a_coarse_step_is_an_artefact(monkeypatch, only_mujoco):
    monkeypatch.setattr(trust, "usual_precision", lambda engine, servo: COARSE)
    answer = checked(SNAKE.with_parameters(np.transpose(BRED_UNDER_COARSE).flat))
    assert answer["verdict"] == "artefact"
    assert "half the time step" in answer["summary"]


@needs_both_engines
def test_a_gait_that_works_in_one_engine_only_is_engine_dependent():
    answer = checked(SNAKE.with_parameters(np.transpose(TOPPLES_IN_PYBULLET).flat))
    assert answer["verdict"] == "engine-dependent"


@each_engine
def test_a_tall_body_falls_over_before_the_clock_starts(engine):
    assert checked(read_robot(ON_A_STILT), engine=engine)["speeds"][0]["speed"] < 0.05


@each_engine
def test_where_nothing_settles_falling_over_is_an_artefact(engine):
    stilt = replace(read_robot(ON_A_STILT), kit=replace(ROBOGEN, name="restless", settles=False))
    answer = checked(stilt, engine=engine)
    assert answer["verdict"] == "artefact"
    assert "every hinge frozen it keeps 100%" in answer["summary"]


@needs_both_engines
def test_a_gait_that_goes_the_wrong_way_elsewhere_is_judged_by_its_task():
    snake = SNAKE.with_parameters(np.random.default_rng(99).uniform(1, 10, 24).round(2))
    answer = checked(snake, task="forward", trial_seconds=15)
    rows = {row["key"]: row for row in answer["speeds"]}
    assert rows["engine_pybullet"]["speed"] > rows["original"]["speed"] / 2
    assert answer["verdict"] == "engine-dependent"


def test_speed_that_the_task_does_not_reward_gets_no_verdict(only_mujoco):
    ends = run("mujoco", seconds=10).end
    answer = checked(SPIDER, task="target", target_x=-10 * ends[0], target_y=-10 * ends[1])
    assert answer["speeds"][0]["speed"] > 1
    assert answer["verdict"] == "no verdict"


def test_a_robot_that_hardly_moves_gets_no_verdict(only_mujoco):
    assert checked(SPIDER.with_parameters([1, 0, 0] * 8))["verdict"] == "no verdict"


@pytest.mark.parametrize(
    "function",
    [lambda w: 100 + w.speed, lambda w: w.speed - 100, lambda w: w.speed / int(w.speed > 0.1)],
    ids=["high", "negative", "fails when still"],
)
def test_a_fitness_of_ones_own_is_judged_from_what_lying_still_earns(
    monkeypatch, only_mujoco, function
):
    monkeypatch.setattr(fitness, "_load", lambda name: function)
    answer = checked(SPIDER, fitness_function="mine")
    assert answer["verdict"] == "unchecked"
    assert "of its fitness" in answer["summary"]


@each_engine
def test_a_champion_of_an_unconverged_solver_does_not_get_its_speed_here(engine):
    champion = develop(read_genotype((DATA / "coarse_champion.txt").read_text()))
    bred_at = 0.022
    assert run(engine, champion.robot, Oscillators.of(champion, False), 30).speed < 0.6 * bred_at


@pytest.mark.parametrize(
    ("kept", "expected", "words"),
    [
        ((0, None, 1, 1), "artefact", "half the time step it gets no speed"),
        ((0, 0.49, 0, 0), "artefact", "half the time step it keeps 49%"),
        ((0.5, 1, 1, 1), "artefact", "every hinge frozen it keeps 50%"),
        ((0, 1, None, 1), "engine-dependent", "in PyBullet it gets no speed"),
        ((0, 1, -2, 1), "engine-dependent", "in PyBullet it loses all its speed"),
        ((0, 1, 1, 0.1), "engine-dependent", "in ODE it keeps 10%"),
        ((None, 0.5, 0.5, 0.5), "robust", "keeps 50%"),
    ],
)
def test_the_verdict_says_why_and_hears_each_of_three_engines(monkeypatch, kept, expected, words):
    monkeypatch.setitem(ENGINES, "ode", ENGINES["pybullet"]._replace(label="ODE"))
    monkeypatch.setattr(trust, "installed_engines", lambda: ENGINES)
    shares = dict(zip(("frozen", "refined", "engine_pybullet", "engine_ode"), kept, strict=True))
    judgement = trust.judge(trust.probes("mujoco", SPIDER.kit.servo), shares, "speed")
    assert judgement.verdict == expected
    assert words in judgement.reason

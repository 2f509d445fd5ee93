import numpy as np
import pytest

from benchmarks.physics_robots import DATA
from experiments_app.lab.locomotion.classics import CLASSICS
from experiments_app.lab.locomotion.develop import develop
from experiments_app.lab.locomotion.genotype import read_genotype
from experiments_app.lab.physics.engine import Precision
from experiments_app.lab.physics.trust import judge, probes
from tests.lab.physics.bodies import FLAT, GAIT, SPIDER, each_engine, idle, needs_both_engines, run

SNAKE = CLASSICS["snake"].robot
# Two gaits for the snake, found by hill climbing. The rows are periods, phases and amplitudes.
COARSE = Precision(steps_per_tick=2, iterations=50, rotor_inertia=0.02)
BRED_UNDER_COARSE = [
    [3.5, 5.5, 0.9, 5.7, 2.0, 4.4, 5.4, 4.8],
    [4.9, 4.7, 2.9, 0.6, 5.2, 5.2, 0.9, 4.1],
    [3.3, 3.3, 0.5, 1.1, 6.6, 1.6, 2.9, 5.5],
]
TOPPLES_IN_PYBULLET = [
    [2.5, 4.6, 5.2, 0.8, 2.4, 4.2, 1.3, 4.0],
    [4.3, 1.8, 5.1, 4.8, 5.7, 5.2, 5.0, 1.1],
    [1.1, 5.7, 1.2, 4.5, 3.3, 3.0, 1.2, 1.9],
]


def verdict(robot, controller, engine="mujoco", precision=None):
    trials = {p.key: p.run(robot, controller, FLAT, 10) for p in probes(engine, precision)}
    return judge({key: trial.speed for key, trial in trials.items()}).verdict


def snake_gait(rows):
    return idle(SNAKE)._replace(oscillators=np.transpose(rows))


@each_engine
def test_a_sound_walker_is_robust(engine):
    assert verdict(SPIDER, GAIT, engine) == "robust"


def test_a_gait_that_needs_a_coarse_step_is_an_artefact():
    assert verdict(SNAKE, snake_gait(BRED_UNDER_COARSE), precision=COARSE) == "artefact"


@needs_both_engines
def test_a_gait_that_works_in_one_engine_only_is_engine_dependent():
    assert verdict(SNAKE, snake_gait(TOPPLES_IN_PYBULLET)) == "engine-dependent"


def test_a_robot_that_hardly_moves_gets_no_verdict():
    assert verdict(SPIDER, idle(SPIDER)) == "no verdict"


@each_engine
def test_a_champion_of_an_unconverged_solver_does_not_get_its_speed_here(engine):
    champion = develop(read_genotype((DATA / "coarse_champion.txt").read_text()))
    bred_at = 0.022
    assert run(engine, champion.robot, champion.controller(False), 30).speed < 0.6 * bred_at


@pytest.mark.parametrize(
    ("speeds", "expected", "words"),
    [
        ((None, 0.02, 0.02), "no verdict", "own trial fails"),
        ((0.02, None, 0.02), "artefact", "half the time step its trial fails"),
        ((0.02, 0.0099, 0.0), "artefact", "half the time step it keeps"),
        ((0.02, 0.02, None), "engine-dependent", "other engine its trial fails"),
        ((0.02, 0.01, 0.01), "robust", "keeps 50%"),
        ((0.02, 0.02), "robust", "No other engine is installed"),
    ],
)
def test_the_verdict_says_why_also_when_trials_fail(speeds, expected, words):
    judgement = judge(dict(zip(("original", "refined", "other_engine"), speeds, strict=False)))
    assert judgement.verdict == expected
    assert words in judgement.reason

"""The contract that every engine meets."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest

from experiments_app.lab.core.errors import InputError
from experiments_app.lab.locomotion.classics import CLASSICS
from experiments_app.lab.locomotion.controllers.sine import Oscillators
from experiments_app.lab.physics.engine import Precision, open_engine, usual_precision
from experiments_app.lab.physics.trial import Simulator
from experiments_app.lab.physics.world import Start, World, start_pose
from tests.lab.physics.bodies import (
    BLOCK,
    FLAT,
    GAIT,
    PROBE,
    ROUGH,
    SPIDER,
    TILTED,
    each_engine,
    idle,
    run,
)
from tests.lab.physics.checks import (
    LONE_CORE,
    WORLDS,
    frozen_check,
    random_check,
    turning_check,
    walker_checks,
)
from tests.lab.physics.robots import calibration_walkers

each_world = pytest.mark.parametrize("world", [FLAT, TILTED, ROUGH], ids=lambda w: w.terrain)
ABSURD = Precision(steps_per_tick=1, iterations=1, rotor_inertia=0)


def in_new_process(code, folder):
    root = str(Path(__file__).parents[3])
    preamble = f"import sys; sys.path.insert(0, {root!r})\n"
    command = [sys.executable, "-c", preamble + code]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)


@each_engine
def test_calibration_walkers_keep_their_speed(engine):
    # PyBullet takes most of a minute over all 22; benchmarks/physics_checks.py does that.
    checks = walker_checks(engine, smallest=12 if engine == "pybullet" else None)
    assert [check for check in checks if not check.passed] == []


@each_engine
def test_random_robots_move_as_much_as_the_published_ones(engine):
    check = random_check(engine, feedback=True, robots=40 if engine == "pybullet" else 200)
    assert check.passed, check


@each_engine
def test_a_sensor_reads_one_only_while_it_touches_the_ground_or_the_robot(engine):
    physics = open_engine(engine, PROBE, FLAT, usual_precision(engine))
    physics.place(start_pose(PROBE, FLAT, Start(lift=0.02)))
    physics.advance(np.zeros(2), 1)
    assert physics.sensors().tolist() == [0, 0, 0]
    physics.advance(np.zeros(2), 100)
    assert physics.sensors().tolist() == [1, 0, 0]
    physics.advance(np.full(2, 0.3), 150)
    assert physics.sensors().tolist() == [1, 0, 1]
    assert physics.grounded() == [1]
    physics.close()


@each_engine
@each_world
def test_a_trial_is_the_same_after_others_and_when_recorded(engine, world):
    alone = run(engine, world=world)
    run(engine, world=World("rough", friction=0.2), precision=ABSURD)
    with Simulator(engine, SPIDER, world) as simulator:
        simulator.run(replace(GAIT, oscillators=GAIT.oscillators * 0.7), 1.3, Start.varied(1))
        again, recorded = simulator.run(GAIT, 3), simulator.run(GAIT, 3, record=True)
    assert alone.end.tolist() == again.end.tolist() == recorded.end.tolist()


@each_engine
def test_recording_does_not_disturb_the_sensors(engine):
    walker = calibration_walkers()[0][0]
    plain, recorded, open_loop = (
        run(engine, walker.robot, Oscillators.of(walker, feedback), 10, record=record).end.tolist()
        for feedback, record in [(True, False), (True, True), (False, False)]
    )
    assert plain == recorded != open_loop


@each_engine
def test_a_new_process_gets_the_same_result_and_makes_no_noise(engine, tmp_path):
    code = f"""
from tests.lab.physics.bodies import run
from experiments_app.lab.physics.engine import Precision
print(run({engine!r}).end.tolist())
assert run({engine!r}, precision={ABSURD}, seconds=30).failure
"""
    done = in_new_process(code, tmp_path)
    assert (done.stdout, done.stderr) == (f"{run(engine).end.tolist()}\n", "")
    assert list(tmp_path.iterdir()) == []


def test_listing_the_engines_imports_none(tmp_path):
    code = """
from experiments_app.lab.physics.engine import installed_engines
print(installed_engines()["mujoco"], {"mujoco", "pybullet", "numba"} & set(sys.modules))
"""
    assert in_new_process(code, tmp_path).stdout == "mujoco-core set()\n"


def test_an_engine_that_is_missing_is_named():
    with pytest.raises(InputError, match="ode is not installed"):
        Simulator("ode", SPIDER, precision=ABSURD)


@each_engine
def test_a_blow_up_is_a_failure_without_a_speed(engine):
    trial = run(engine, seconds=30, precision=ABSURD)
    assert trial.failure
    assert trial.speed is None


@each_engine
def test_a_robot_without_hinges_lands_and_stays(engine):
    trial = run(engine, BLOCK, idle(BLOCK), record=True)
    assert trial.start == pytest.approx([0, 0, 0.03])
    assert trial.end == pytest.approx([0, 0, 0.0225], abs=1e-3)


@each_engine
def test_a_frozen_body_earns_no_speed_on_any_ground(engine):
    at_the_limit = World("tilted", friction=0.58, tilt_degrees=30)
    assert frozen_check(engine, [LONE_CORE], [*WORLDS, at_the_limit]).passed
    slippery = [World("tilted", friction=0.1), World("rough", friction=0.05, bump_height=0.05)]
    assert frozen_check(engine, [CLASSICS["gecko"]], slippery).passed


def test_mujoco_grips_alike_in_every_direction():
    assert turning_check().passed


@each_engine
@pytest.mark.parametrize("speed", [0.05, 0.2, 0.3, 1.0])
def test_a_free_hinge_turns_steadily_at_its_command(engine, speed):
    precision = usual_precision(engine)
    physics = open_engine(engine, PROBE, FLAT, precision)
    physics.place(start_pose(PROBE, FLAT, Start()))
    physics.advance(np.zeros(2), 40)
    angles = []
    for _ in range(24):
        physics.advance(np.array([0, -speed]), 1)
        angles.append(physics.angles()[1])
    physics.close()
    assert np.diff(angles[12:]) / precision.step(PROBE.servo) == pytest.approx(-speed, rel=0.05)


@each_engine
def test_the_core_or_the_centre_of_mass_can_be_tracked(engine):
    snake = CLASSICS["snake"]
    for point, track in [("core", "positions"), ("centre-of-mass", "path")]:
        with Simulator(engine, snake.robot, tracked_point=point) as simulator:
            trial = simulator.run(snake.controller(False), 6.25, record=True)
        assert getattr(trial.recording, track)[[0, -1]] == pytest.approx(
            np.array([trial.start, trial.end])
        )


@each_engine
def test_a_block_slides_downhill_as_coulomb_friction_predicts(engine):
    world = World("tilted", friction=0.1, tilt_degrees=10)
    acceleration = 9.8 * (np.sin(world.slope) - world.friction * np.cos(world.slope))
    trial = run(engine, BLOCK, idle(BLOCK), 1, world)
    assert trial.end[1] == pytest.approx(-acceleration / 2, rel=0.05)
    assert run(engine, BLOCK, idle(BLOCK), 10, world).failure == "the robot slid away"


@each_engine
def test_friction_and_terrain_each_change_a_gait(engine):
    worlds = [FLAT, TILTED, ROUGH, World("rough", seed=4), World(friction=0.1)]
    assert len({round(run(engine, world=world).speed, 5) for world in worlds}) == len(worlds)


@each_engine
def test_memory_stays_flat_over_many_bodies_and_trials(engine):
    def megabytes_after(bodies):
        for body in range(bodies):
            with Simulator(engine, SPIDER, FLAT if body % 8 else ROUGH) as simulator:
                for _ in range(3):
                    simulator.run(GAIT, 0.125)
        return psutil.Process().memory_info().rss / 1e6

    settled = megabytes_after(16)
    assert megabytes_after(80) - settled < 2

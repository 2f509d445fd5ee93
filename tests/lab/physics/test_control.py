import math
from dataclasses import replace

import numpy as np
import pytest

from experiments_app.lab.physics.world import Start
from tests.lab.physics.bodies import GAIT, PROBE, SPIDER, each_engine, idle, run

RANGE = math.pi / 4


def final_angles(engine, controller):
    return run(engine, PROBE, controller, 8, record=True).recording.angles[-1]


@each_engine
def test_a_free_hinge_follows_the_slow_servo(engine):
    period, phase, amplitude = 4, 0.4, 0.5
    controller = idle(PROBE)
    controller.oscillators[1] = period, phase, amplitude
    expected = [0.0, 0.0]  # at each tick; nothing is commanded before the first
    for tick in range(1, 40):
        target = RANGE * amplitude * math.sin(2 * math.pi * (tick / 8 / period - phase))
        expected.append(expected[-1] + 0.9 * (target - expected[-1]) / 8)

    recording = run(engine, PROBE, controller, 5, record=True).recording
    times = np.arange(len(recording.angles)) * recording.frame_seconds
    assert np.ptp(expected) > 0.3
    assert recording.angles[:, 1] == pytest.approx(
        np.interp(times, np.arange(41) / 8, expected), abs=0.005
    )


@each_engine
def test_a_pressed_sensor_shifts_a_target_and_a_lifted_one_does_not(engine):
    controller = idle(PROBE)
    controller.sensor_weights[0, 0] = controller.sensor_weights[1, 1] = -0.25
    assert final_angles(engine, controller) == pytest.approx([-RANGE / 2, 0], abs=0.005)


def test_a_self_connection_feeds_the_previous_output_back():
    controller = idle(PROBE)
    controller.sensor_weights[:, 0] = -0.1
    controller.self_weights[1] = 0.5
    assert final_angles("mujoco", controller) == pytest.approx(
        [-0.2 * RANGE, -0.4 * RANGE], abs=0.005
    )


@each_engine
def test_a_hinge_with_no_amplitude_stays_at_rest_while_the_others_move(engine):
    gait = replace(GAIT, oscillators=GAIT.oscillators.copy())
    gait.oscillators[[0, 3], 2] = 0
    angles = run(engine, controller=gait, record=True).recording.angles
    assert np.flatnonzero(np.abs(angles).max(axis=0) < 0.08).tolist() == [0, 3]


@pytest.mark.parametrize("period", [0, -1e-9, -3])
def test_a_learned_period_may_be_zero_or_negative(period):
    controller = idle(SPIDER)
    controller.oscillators[:] = period, 0.3, 5
    assert run("mujoco", controller=controller).failure is None


def test_a_controller_for_another_body_is_refused():
    with pytest.raises(ValueError, match="does not fit 2 hinges"):
        run("mujoco", PROBE, GAIT)


def test_varied_starts_differ_but_only_slightly():
    speeds = [run("mujoco", seconds=30, start=Start.varied(seed)).speed for seed in range(3)]
    assert len(set(speeds)) == 3
    assert speeds == pytest.approx([run("mujoco", seconds=30).speed] * 3, rel=0.1)

"""Targets and waypoints: how they are scored, and how a robot steers for them."""

import numpy as np
import pytest

from experiments_app.lab.core.errors import InputError
from experiments_app.lab.locomotion.body.kits import REVOLVE2
from experiments_app.lab.locomotion.classics import NAMED_BODIES
from experiments_app.lab.locomotion.controllers.brain import Brain
from experiments_app.lab.locomotion.controllers.cpg import Cpg
from experiments_app.lab.locomotion.settings import LocomotionSettings
from experiments_app.lab.locomotion.tasks.task import Walk
from experiments_app.lab.locomotion.tasks.waypoints import Waypoints
from experiments_app.lab.physics.recording import Recording
from experiments_app.lab.physics.trial import Simulator
from experiments_app.lab.physics.world import Start

# It was found by a search for speed straight ahead, with no steering.
FORWARD_GAIT = (-1, 0.22, 0.73, -1, -0.48, -0.34, 0.74, -0.8, 0.97, -0.97, -0.26, 0.64)
SPIDER = NAMED_BODIES["revolve2"]["spider"].with_parameters(FORWARD_GAIT)


def gained(*path):
    """Metres along the course through (0, 1) and (2, 1)."""
    positions = np.array([(x, y, 0.0) for x, y in ((0, 0), *path)])
    recording = Recording(1, positions, *[None] * 4)
    walk = Walk(100, 0, positions[0], positions[-1], SPIDER.body, recording)
    return Waypoints(waypoints=(0, 1, 2, 1)).score(walk)


def test_progress_is_measured_along_the_course():
    assert gained((0, 0)) == 0
    assert gained((0, 0.5)) == pytest.approx(0.5)
    assert gained((0, -0.5)) == pytest.approx(-0.5)
    assert gained((0.09, 0.91), (1.5, 1)) == pytest.approx(2.5)
    assert gained((0, 1), (2, 1), (9, 9)) == pytest.approx(3)


def test_a_waypoint_that_is_missed_is_still_owed():
    assert gained((0.11, 1), (2, 1)) == pytest.approx(1 - 2)


@pytest.mark.parametrize(
    ("numbers", "cause"),
    [((), "two numbers"), ((1, 2, 3), "two numbers"), ((0,) * 42, "1 to 20"), ((0, 101), "100 m")],
)
def test_waypoints_that_are_no_places_are_refused(numbers, cause):
    with pytest.raises(InputError, match=f"waypoints: .*{cause}"):
        LocomotionSettings.parse({"task": "waypoints", "waypoints": numbers})


@pytest.mark.parametrize("target", [(-1.2, 1.2), (1.2, 1.2)])
def test_steering_comes_nearer_to_a_target_on_either_side(target):
    def nearest(**brain):
        with Simulator("mujoco", SPIDER.robot, REVOLVE2.world) as simulator:
            trials = [
                simulator.run(Brain(walker=SPIDER, course=(target,), **brain), 40, start, True)
                for start in map(Start.varied, range(3))
            ]
        paths = [trial.recording.positions[:, :2] for trial in trials]
        return np.mean([np.linalg.norm(path - target, axis=1).min() for path in paths])

    blind = nearest(controller=Cpg(steering=False))
    assert nearest(controller=Cpg()) < 0.8 * blind
    assert nearest(controller=Cpg(), sensors_off=True) == blind

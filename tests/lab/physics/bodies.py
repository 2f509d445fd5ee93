import numpy as np
import pytest

from experiments_app.lab.locomotion.classics import CLASSICS
from experiments_app.lab.locomotion.controllers.sine import Oscillators
from experiments_app.lab.physics.engine import ENGINES, installed_engines
from experiments_app.lab.physics.robot import Box, Hinge, Robot
from experiments_app.lab.physics.trial import Simulator
from experiments_app.lab.physics.world import World

each_engine = pytest.mark.parametrize("engine", installed_engines())
needs_both_engines = pytest.mark.skipif(
    len(installed_engines()) < len(ENGINES), reason="PyBullet is not installed"
)

FLAT, TILTED, ROUGH = World(), World("tilted"), World("rough", seed=3)
SPIDER, GAIT = CLASSICS["spider"].robot, CLASSICS["spider"].controller(False)

CORE = Box(0, (0, 0, 0), (0.089, 0.089, 0.045), 0.09, module=0)
BLOCK = Robot((CORE,), (), ())
# The core stands on sensor 0. Sensor 1, on the same link, is in the air, and so is the arm, which
# swings sideways until its sensor 2 meets a post on the core.
PROBE = Robot(
    boxes=(
        CORE,
        Box(0, (0, 0, -0.03), (0.2, 0.2, 0.01), 0.1, module=1),
        Box(0, (0, 0, 0.03), (0.02, 0.02, 0.01), 0.003, module=2),
        Box(1, (0, 0.06, 0), (0.02, 0.02, 0.02), 0.01, module=3),
        Box(2, (0, 0.11, 0), (0.02, 0.04, 0.02), 0.01, module=4),
        Box(0, (-0.045, 0.11, 0), (0.02, 0.02, 0.02), 0.01, module=5),
    ),
    hinges=(Hinge(0, (0, 0.05, 0), (0, 0, 1)), Hinge(1, (0, 0.07, 0), (0, 0, 1))),
    sensors=(1, 2, 4),
)


def idle(robot):
    """A controller that holds every hinge at rest."""
    hinges, sensors = len(robot.hinges), len(robot.sensors)
    oscillators = np.tile([1.0, 0, 0], (hinges, 1))
    return Oscillators(
        oscillators, np.zeros((hinges, sensors)), np.zeros(hinges), robot.servo.range
    )


def run(engine, robot=SPIDER, controller=GAIT, seconds=3, world=FLAT, precision=None, **options):
    with Simulator(engine, robot, world, precision) as simulator:
        return simulator.run(controller, seconds, **options)

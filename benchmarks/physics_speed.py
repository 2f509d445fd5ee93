"""Simulated seconds per CPU-second, beside the loop that one would write first for each engine.

    uv run python -m benchmarks.physics_speed [ENGINE ...]

Every figure includes building the body, for a single trial with feedback off.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from experiments_app.lab.locomotion.body.phenotype import Phenotype
from experiments_app.lab.locomotion.classics import CLASSICS
from experiments_app.lab.locomotion.controllers.sine import Oscillators
from experiments_app.lab.physics.engine import ENGINES, cpu_seconds, installed_engines
from experiments_app.lab.physics.mjcf import to_mjcf
from experiments_app.lab.physics.robot import Floats
from experiments_app.lab.physics.servo import SpeedServo
from experiments_app.lab.physics.trial import Simulator
from experiments_app.lab.physics.urdf import to_urdf
from experiments_app.lab.physics.world import World
from tests.lab.physics.robots import TRIAL_SECONDS, calibration_walkers, random_robots

SERVO = SpeedServo()


def ours(engine: str, walker: Phenotype) -> None:
    with Simulator(engine, walker.robot) as simulator:
        trial = simulator.run(Oscillators.of(walker, False), TRIAL_SECONDS)
    assert trial.failure is None, trial.failure


def plain_commands(oscillators: Floats, now: float, angles: Floats) -> Floats:
    period, phase, amplitude = oscillators.T
    targets = SERVO.range * np.clip(amplitude * np.sin(2 * np.pi * (now / period - phase)), -1, 1)
    return np.clip(SERVO.gain * (targets - angles), -SERVO.top_speed, SERVO.top_speed)


def plain_mujoco(walker: Phenotype) -> None:
    """2 ms, with the controller in NumPy at every step."""
    import mujoco

    model = mujoco.MjModel.from_xml_string(to_mjcf(walker.robot))
    model.opt.timestep = 0.002
    data, oscillators = mujoco.MjData(model), Oscillators.of(walker, False).oscillators
    slots = model.jnt_qposadr[model.actuator_trnid[:, 0]]
    for _ in range(round(TRIAL_SECONDS / model.opt.timestep)):
        data.ctrl[:] = plain_commands(oscillators, data.time, data.qpos[slots])
        mujoco.mj_step(model, data)


def plain_pybullet(walker: Phenotype) -> None:
    """5 ms and the default solver, with the controller at 8 Hz."""
    from experiments_app.lab.physics.engines.bullet import pybullet

    pybullet.connect(pybullet.DIRECT)
    pybullet.setGravity(0, 0, -World().g)
    pybullet.setPhysicsEngineParameter(
        fixedTimeStep=SERVO.tick, numSubSteps=25, enableFileCaching=0
    )
    ground = pybullet.createMultiBody(0, pybullet.createCollisionShape(pybullet.GEOM_PLANE))
    with TemporaryDirectory() as folder:
        path = Path(folder, "robot.urdf")
        path.write_text(to_urdf(walker.robot))
        flags = pybullet.URDF_USE_INERTIA_FROM_FILE | pybullet.URDF_USE_SELF_COLLISION
        body = pybullet.loadURDF(str(path), (0, 0, 0.03), flags=flags)
    joints = range(len(walker.robot.hinges))
    for owner, link in [(ground, -1), (body, -1), *((body, joint) for joint in joints)]:
        pybullet.changeDynamics(owner, link, lateralFriction=1)
    hinges = [int(pybullet.getJointInfo(body, joint)[1].removeprefix(b"hinge")) for joint in joints]
    oscillators, forces = (
        Oscillators.of(walker, False).oscillators[hinges],
        [SERVO.torque] * len(joints),
    )
    for tick in range(round(TRIAL_SECONDS / SERVO.tick)):
        angles = np.array([state[0] for state in pybullet.getJointStates(body, joints)])
        speeds = plain_commands(oscillators, tick * SERVO.tick, angles)
        pybullet.setJointMotorControlArray(
            body, joints, pybullet.VELOCITY_CONTROL, targetVelocities=speeds, forces=forces
        )
        pybullet.stepSimulation()
    pybullet.disconnect()


PLAIN = {"mujoco": plain_mujoco, "pybullet": plain_pybullet}


def random_with(fewest: int, most: int) -> list[Phenotype]:
    return list(islice((r for r in random_robots() if fewest <= len(r.robot.hinges) <= most), 3))


def cost(simulate: Callable[[Phenotype], None], walker: Phenotype) -> float:
    began = time.process_time()
    simulate(walker)
    return time.process_time() - began


def main() -> None:
    groups = {
        "4 hinges, random": random_with(4, 4),
        "8 hinges, spider": [CLASSICS["spider"]] * 3,
        "16 hinges, random": random_with(16, 16),
        "24+ hinges, random": random_with(24, 99),
        "calibration walkers": calibration_walkers()[0],
    }
    print(f"{'':30}{'ours':>8}{'plain':>8}{'ratio':>8}{'estimate':>10}")
    for engine in sys.argv[1:] or installed_engines():
        loops = partial(ours, engine), PLAIN[engine]
        ours(engine, CLASSICS["spider"])  # imports and compiles
        for name, walkers in groups.items():
            costs = np.mean([[cost(loop, walker) for loop in loops] for walker in walkers], axis=0)
            our_rate, plain_rate = TRIAL_SECONDS / costs
            estimates = [
                cpu_seconds(engine, SERVO, len(w.robot.hinges), TRIAL_SECONDS, World())
                for w in walkers
            ]
            print(
                f"{ENGINES[engine].label:10}{name:20}{our_rate:8.0f}{plain_rate:8.0f}"
                f"{our_rate / plain_rate:8.1f}{TRIAL_SECONDS / np.mean(estimates):10.0f}",
                flush=True,
            )


if __name__ == "__main__":
    main()

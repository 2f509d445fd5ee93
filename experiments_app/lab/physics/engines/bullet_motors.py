"""Each kind of servo in PyBullet. The motors step the simulation, since they act at every step."""

import numpy as np

from experiments_app.lab.physics.engine import Precision
from experiments_app.lab.physics.engines.bullet_client import Client, pybullet
from experiments_app.lab.physics.servo import Floats, PositionServo, SpeedServo

CATCH_UP = 0.5  # the share of a hinge's lag that its motor makes up in one step
MOST_OWED = 0.02  # radians; a stalled motor forgets any more lag than this at each tick


class Motors:
    def __init__(self, client: Client, body: int, joints: list[int]) -> None:
        self._client, self._body, self._joints = client, body, joints

    def angles(self) -> Floats:
        states = self._client.getJointStates(self._body, self._joints) or ()
        return np.array([state[0] for state in states], dtype=float)


class SpeedMotors(Motors):
    """The solver stops before a long chain's motors have their speeds, so the chain would sag.

    Each step therefore also makes up a share of the angle that earlier ones fell short by.
    """

    def __init__(
        self, client: Client, body: int, joints: list[int], servo: SpeedServo, precision: Precision
    ) -> None:
        super().__init__(client, body, joints)
        self._step, self._steps_per_tick = precision.step(servo), precision.steps_per_tick
        self._torques, self._gains = [servo.torque] * len(joints), [CATCH_UP] * len(joints)
        self._due = np.zeros(len(joints))  # the angles that the commanded speeds add up to
        self._steps = 0

    def advance(self, speeds: Floats, steps: int) -> None:
        client, targets, turns = self._client, speeds.tolist(), speeds * self._step
        for _ in range(steps):
            if self._steps % self._steps_per_tick == 0:
                angles = self.angles()
                self._due = np.clip(self._due, angles - MOST_OWED, angles + MOST_OWED)
            client.setJointMotorControlArray(
                self._body,
                self._joints,
                pybullet.POSITION_CONTROL,
                targetPositions=self._due.tolist(),
                targetVelocities=targets,
                forces=self._torques,
                positionGains=self._gains,
            )
            client.stepSimulation()
            self._due += turns
            self._steps += 1


class PositionMotors(Motors):
    """PyBullet's own motors are rigid, so they are switched off for the spring's torque."""

    def __init__(self, client: Client, body: int, joints: list[int], servo: PositionServo) -> None:
        super().__init__(client, body, joints)
        self._servo = servo
        off = [0.0] * len(joints)
        client.setJointMotorControlArray(body, joints, pybullet.VELOCITY_CONTROL, forces=off)

    def advance(self, targets: Floats, steps: int) -> None:
        client, body, joints, servo = self._client, self._body, self._joints, self._servo
        wanted = targets.tolist()
        for _ in range(steps):
            states = zip(wanted, client.getJointStates(body, joints) or (), strict=True)
            torques = [
                servo.stiffness * (target - angle) - servo.damping * speed
                for target, (angle, speed, _, _) in states
            ]
            client.setJointMotorControlArray(body, joints, pybullet.TORQUE_CONTROL, forces=torques)
            client.stepSimulation()

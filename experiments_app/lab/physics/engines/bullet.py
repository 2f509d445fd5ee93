"""PyBullet behind the engine interface."""

from collections.abc import Container
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from experiments_app.lab.physics.engine import Precision
from experiments_app.lab.physics.engines.bullet_client import Client, pybullet
from experiments_app.lab.physics.engines.bullet_motors import PositionMotors, SpeedMotors
from experiments_app.lab.physics.robot import Floats, Robot, Vector
from experiments_app.lab.physics.servo import SpeedServo
from experiments_app.lab.physics.urdf import to_urdf
from experiments_app.lab.physics.world import CELL, World

# Bullet splits a height field's cells along the other diagonal than MuJoCo and the viewer do.
# So the ground is laid a quarter turn round, with its heights turned back.
QUARTER_TURN = (0, 0, 0.5**0.5, 0.5**0.5)
CONTACT = {"contactStiffness": 1000, "contactDamping": 40}  # gives about as much as MuJoCo's ground
SOLVED = 1e-10  # (m/s)²; at the default, the solver stops while a robot still drifts 0.03 cm/s
# Where friction has little to spare on a slope, the solver takes longer to find the grip.
TIGHT_GRIP, TIGHT_GRIP_EFFORT = 1.3, 4
SLIPPERY = 0.5  # with less friction, a robot slides off the steepest bumps
CURRENT = {"computeForwardKinematics": True}  # otherwise a link's pose is one step old
FLOOR = (100, 100, 1)  # half edges; a plane would find only one contact point a step


class Adapter:
    _ground: int
    _ground_at: Vector

    def __init__(self, robot: Robot, world: World, precision: Precision) -> None:
        self._robot, self._world, self._precision = robot, world, precision
        is_tight = world.friction < TIGHT_GRIP * world.sliding_friction
        self._iterations = precision.iterations * (TIGHT_GRIP_EFFORT if is_tight else 1)
        self._urdf = to_urdf(robot, precision.rotor_inertia)
        self._links = np.array([box.link for box in robot.boxes])
        self._masses = np.bincount(self._links, [box.mass for box in robot.boxes])
        self._centres = np.array([box.centre - robot.link_origin(box.link) for box in robot.boxes])
        self._halves = np.array([box.size for box in robot.boxes]) / 2
        self._sensing_links = {robot.boxes[box].link for box in robot.sensors}
        self._client = Client()

    def place(self, pose: Floats) -> None:
        # Contact caches and the order of collision pairs outlive a reset of the pose.
        client, servo = self._client, self._robot.servo
        client.resetSimulation()
        self.set_gravity(self._world.gravity)
        client.setPhysicsEngineParameter(
            fixedTimeStep=self._precision.step(servo),
            numSolverIterations=self._iterations,
            solverResidualThreshold=SOLVED,
            enableFileCaching=0,
            deterministicOverlappingPairs=1,
        )
        self._add_ground()
        self._add_robot(pose)
        hinges = client, self._body, self._joints
        self._motors = (
            SpeedMotors(*hinges, servo, self._precision)
            if isinstance(servo, SpeedServo)
            else PositionMotors(*hinges, servo)
        )

    def set_gravity(self, gravity: Vector) -> None:
        self._client.setGravity(*gravity)

    def advance(self, commands: Floats, steps: int) -> None:
        self._motors.advance(commands, steps)

    def angles(self) -> Floats:
        return self._motors.angles()

    def core_pose(self) -> Floats:
        return np.concatenate(self._frame(0))

    def centre_of_mass(self) -> Floats:
        root = self._client.getBasePositionAndOrientation(self._body)
        links = self._client.getLinkStates(self._body, self._joints, **CURRENT) or ()
        return self._masses @ [state[0] for state in (root, *links)] / self._masses.sum()

    def sensors(self) -> Floats:
        touched = self._touched(self._client.getContactPoints(self._body), self._sensing_links)
        return np.array([box in touched for box in self._robot.sensors], dtype=float)

    def grounded(self) -> list[int]:
        contacts = self._client.getContactPoints(self._body, self._ground)
        return sorted(self._touched(contacts, range(len(self._masses))))

    def move_ground(self, x: float, y: float) -> None:
        if (x, y) != self._ground_at[:2]:
            self._ground_at = (x, y, self._ground_at[2])
            self._client.resetBasePositionAndOrientation(
                self._ground, self._ground_at, QUARTER_TURN
            )

    def gave_up(self) -> bool:
        return False  # PyBullet reports nothing

    def close(self) -> None:
        self._client.disconnect()

    def _add_ground(self) -> None:
        client = self._client
        if self._world.is_rough:
            field = np.rot90(self._world.field())
            shape = client.createCollisionShape(
                pybullet.GEOM_HEIGHTFIELD,
                meshScale=(CELL, CELL, 1),
                heightfieldData=field.ravel().tolist(),
                numHeightfieldRows=len(field),
                numHeightfieldColumns=len(field),
            )
            height = (field.min() + field.max()) / 2  # Bullet centres the heights
            turn = QUARTER_TURN
        else:
            shape = client.createCollisionShape(pybullet.GEOM_BOX, halfExtents=FLOOR)
            height, turn = -FLOOR[2], (0, 0, 0, 1)
        self._ground_at = (0.0, 0.0, height)
        self._ground = client.createMultiBody(
            0, shape, basePosition=self._ground_at, baseOrientation=turn
        )
        client.changeDynamics(self._ground, -1, lateralFriction=1)

    def _add_robot(self, pose: Floats) -> None:
        client = self._client
        flags = (
            pybullet.URDF_USE_INERTIA_FROM_FILE
            | pybullet.URDF_USE_SELF_COLLISION
            | pybullet.URDF_IGNORE_VISUAL_SHAPES
        )
        with TemporaryDirectory() as folder:
            path = Path(folder, "robot.urdf")
            path.write_text(self._urdf)
            self._body = client.loadURDF(str(path), pose[:3], pose[3:], flags=flags)
        # PyBullet numbers joints depth first; a link has its joint's number, and the root has -1.
        count = len(self._robot.hinges)
        by_name = {client.getJointInfo(self._body, joint)[1]: joint for joint in range(count)}
        self._joints = [by_name[b"hinge%d" % index] for index in range(count)]
        self._link_of = {joint: link for link, joint in enumerate([-1, *self._joints])}
        # Anchors keep a resting robot from creeping, but one that slides over bumps would jitter.
        is_anchored = not self._world.is_rough or self._world.friction >= SLIPPERY
        grip = {"lateralFriction": self._world.friction, "frictionAnchor": is_anchored}
        for joint in self._link_of:
            client.changeDynamics(self._body, joint, **grip, **CONTACT)
        client.changeDynamics(self._body, -1, linearDamping=0, angularDamping=0)
        self._core_from_root = pybullet.invertTransform(
            *client.getDynamicsInfo(self._body, -1)[3:5]
        )

    def _frame(self, link: int) -> tuple[Any, Any]:
        """The position and quaternion of a link's origin."""
        if link:
            return self._client.getLinkState(self._body, self._joints[link - 1], **CURRENT)[4:6]
        root = self._client.getBasePositionAndOrientation(self._body)
        return pybullet.multiplyTransforms(*root, *self._core_from_root)

    def _touched(self, contacts: list[tuple[Any, ...]], links: Container[int]) -> set[int]:
        """Which boxes of these links the contacts lie on. Bullet names only the link."""
        points: dict[int, list[Any]] = {}
        for _, _, other, joint, other_joint, point, other_point, _, gap, force, *_ in contacts:
            if gap <= 0 or force > 0:
                points.setdefault(self._link_of[joint], []).append(point)
                if other == self._body:
                    points.setdefault(self._link_of[other_joint], []).append(other_point)
        return {
            box
            for link in points
            if link in links
            for box in self._nearest_boxes(link, points[link])
        }

    def _nearest_boxes(self, link: int, points: list[Any]) -> list[int]:
        position, quaternion = self._frame(link)
        rotation = np.reshape(pybullet.getMatrixFromQuaternion(quaternion), (3, 3))
        local = np.subtract(points, position) @ rotation
        boxes = np.flatnonzero(self._links == link)
        outside = (np.abs(local[:, None] - self._centres[boxes]) - self._halves[boxes]).max(axis=2)
        return boxes[outside.argmin(axis=1)].tolist()

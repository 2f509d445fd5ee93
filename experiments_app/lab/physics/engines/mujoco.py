"""MuJoCo behind the engine interface."""

from copy import copy
from functools import lru_cache

import mujoco
import numba
import numpy as np

from experiments_app.lab.physics.engine import Precision
from experiments_app.lab.physics.mjcf import to_mjcf
from experiments_app.lab.physics.robot import Floats, Robot, Vector
from experiments_app.lab.physics.world import World

# Warnings would go to the console and to a file in the working directory. We read their counts.
_log = mujoco.MjLogConfig.get()
_log.logto_console = _log.logto_file = False
_log.set()

# MuJoCo's profiler cannot be turned off from Python, and reading the real clock costs 5% of a step.
_stopped_clock = numba.cfunc("float64()")(lambda: 0.0)
mujoco.set_mjcb_time(_stopped_clock.ctypes)

UNUSED_FEATURES = ("EQUALITY", "FRICTIONLOSS", "SPRING", "DAMPER", "CLAMPCTRL", "SENSOR")


@lru_cache(maxsize=4)  # all the robots of a run may have one body
def _compiled(robot: Robot, world: World, precision: Precision) -> mujoco.MjModel:
    model = mujoco.MjModel.from_xml_string(to_mjcf(robot, world, precision))
    for feature in UNUSED_FEATURES:
        model.opt.disableflags |= getattr(mujoco.mjtDisableBit, f"mjDSBL_{feature}")
    return model


class Adapter:
    def __init__(self, robot: Robot, world: World, precision: Precision) -> None:
        self._model = model = copy(_compiled(robot, world, precision))
        self._data = mujoco.MjData(model)
        self._qpos, self._ctrl = self._data.qpos, self._data.ctrl
        # MuJoCo numbers joints and geoms depth first.
        joints = [model.joint(f"hinge{index}").id for index in range(len(robot.hinges))]
        self._angle_slots = model.jnt_qposadr[joints].astype(np.intp)
        self._geoms = np.array([model.geom(f"box{index}").id for index in range(len(robot.boxes))])
        self._box_of = {geom: box for box, geom in enumerate(self._geoms.tolist())}
        self._sensor_geoms = self._geoms[list(robot.sensors)]
        self._ground = model.geom("ground").id
        self._core = model.body("link0").id

    def place(self, pose: Floats) -> None:
        mujoco.mj_resetData(self._model, self._data)
        self._qpos[:7] = pose[[0, 1, 2, 6, 3, 4, 5]]

    def set_gravity(self, gravity: Vector) -> None:
        self._model.opt.gravity[:] = gravity

    def advance(self, commands: Floats, steps: int) -> None:
        self._ctrl[:] = commands
        mujoco.mj_step(self._model, self._data, steps)

    def angles(self) -> Floats:
        return self._qpos[self._angle_slots]

    def core_pose(self) -> Floats:
        return self._qpos[[0, 1, 2, 4, 5, 6, 3]]

    def centre_of_mass(self) -> Floats:
        # A step leaves these as they were before it moved the robot.
        mujoco.mj_kinematics(self._model, self._data)
        mujoco.mj_comPos(self._model, self._data)
        return self._data.subtree_com[self._core].copy()

    def sensors(self) -> Floats:
        touched = np.zeros(self._model.ngeom)
        touched[self._data.contact.geom] = 1
        return touched[self._sensor_geoms]

    def grounded(self) -> list[int]:
        ground, pairs = self._ground, self._data.contact.geom.tolist()
        geoms = {geom for pair in pairs if ground in pair for geom in pair}
        return sorted(self._box_of[geom] for geom in geoms - {ground})

    def move_ground(self, x: float, y: float) -> None:
        self._data.mocap_pos[0, :2] = x, y

    def gave_up(self) -> bool:
        return bool(self._data.warning.number.any())

    def close(self) -> None:
        """MuJoCo's memory goes with its Python objects."""

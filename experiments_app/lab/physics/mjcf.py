"""A robot and its world as MJCF, MuJoCo's model format."""

from functools import lru_cache
from xml.etree.ElementTree import Element

import numpy as np

from experiments_app.lab.physics.engine import Precision, usual_precision
from experiments_app.lab.physics.markup import add, as_text, to_text
from experiments_app.lab.physics.robot import Robot
from experiments_app.lab.physics.servo import PositionServo, SpeedServo
from experiments_app.lab.physics.world import FIELD_TILES, TILE, Start, World, start_pose

# N·m for each rad/s that a hinge lags its command. `implicitfast` takes a motor at its torque limit
# explicitly, so from 2 × armature / step on, it would swing from one limit to the other.
MOTOR_GAIN = 0.75
# Contacts and stops settle in this time, critically damped. MuJoCo would stretch anything shorter
# to two steps, and half the step would then mean other ground.
SOFTNESS = (0.025, 1)
# Relative to the ground's hardness. At 1, sliding boxes skip, and gaits come to depend on the step.
FRICTION_HARDNESS = 0.25
TOLERANCE = 1e-6
# Enough for Revolve2's heavy robots on level ground. It saves a tenth of the time and changes a
# walk's length by 1%, where the step changes it by 7%. The trust check's finer step goes without.
LOOSE_TOLERANCE = 1e-2
SPARSE_FROM_HINGES = 25  # measured: dense matrices are 10% faster below, and slower above


def to_mjcf(
    robot: Robot,
    world: World = World(),  # noqa: B008 (it is immutable)
    precision: Precision | None = None,
) -> str:
    servo = robot.servo
    precision = precision or usual_precision("mujoco", servo)
    model = Element("mujoco", model="robot")
    add(model, "compiler", angle="radian")
    option = add(
        model,
        "option",
        timestep=precision.step(servo),
        iterations=precision.iterations,
        gravity=world.gravity,
        cone="elliptic",  # a pyramid grips better along the axes than between them
        tolerance=TOLERANCE,
        jacobian="sparse" if len(robot.hinges) >= SPARSE_FROM_HINGES else "dense",
    )
    flags = add(option, "flag", island="disable")
    if not world.is_level:
        # Soft friction would let a motionless robot creep downhill, and that would count as speed.
        option.set("noslip_iterations", "2" if world.slope else "1")
        flags.set("primalnoslip", "enable")
    default = add(model, "default")
    geom = add(default, "geom", type="box", friction=world.friction)
    joint = add(
        default, "joint", range=(-servo.range, servo.range), armature=precision.rotor_inertia
    )
    if isinstance(servo, SpeedServo):
        _soften(option, geom, joint, world)
        motor = _speed_motor(option, default, servo)
    else:
        motor = _position_motor(option, default, servo)
        if world.is_level and precision == usual_precision("mujoco", servo):
            option.set("tolerance", str(LOOSE_TOLERANCE))
    scene = add(model, "worldbody")
    _add_ground(model, scene, world)
    _add_robot(scene, robot, start_pose(robot, world, Start())[2])
    motors = add(model, "actuator")
    for index in range(len(robot.hinges)):
        add(motors, motor.tag, name=f"motor{index}", joint=f"hinge{index}")
    return to_text(model)


def _soften(option: Element, geom: Element, joint: Element, world: World) -> None:
    """For light robots with weak servos. Revolve2's keep MuJoCo's own contacts, as there."""
    geom.set("solref", as_text(SOFTNESS))
    joint.set("solreflimit", as_text(SOFTNESS))
    if world.is_level:
        option.set("impratio", str(FRICTION_HARDNESS))


def _speed_motor(option: Element, default: Element, servo: SpeedServo) -> Element:
    option.set("integrator", "implicitfast")
    return add(default, "velocity", kv=MOTOR_GAIN, forcerange=(-servo.torque, servo.torque))


def _position_motor(option: Element, default: Element, servo: PositionServo) -> Element:
    option.set("integrator", "discrete")  # it takes the spring implicitly too
    return add(default, "position", kp=servo.stiffness, kv=servo.damping)


def _add_ground(model: Element, scene: Element, world: World) -> None:
    if not world.is_rough:
        add(scene, "geom", name="ground", type="plane", size=(0, 0, 1))
        return
    field, reach = world.field(), FIELD_TILES * TILE / 2
    add(
        add(model, "asset"),
        "hfield",
        name="bumps",
        nrow=len(field),
        ncol=len(field),
        size=(reach, reach, np.ptp(field), 0.1),
        elevation=_elevation(world),
    )
    ground = add(scene, "body", name="ground", mocap="true")
    add(ground, "geom", name="ground", type="hfield", hfield="bumps", pos=(0, 0, field.min()))


@lru_cache(maxsize=4)  # writing the numbers out costs a tenth of a short trial
def _elevation(world: World) -> str:
    return as_text(world.field()[::-1])  # MJCF lists the far row first


def _add_robot(scene: Element, robot: Robot, height: float) -> None:
    links = [add(scene, "body", name="link0", pos=(0, 0, height))]
    add(links[0], "freejoint")
    for index, hinge in enumerate(robot.hinges):
        offset = hinge.pivot - robot.link_origin(hinge.parent)
        links.append(add(links[hinge.parent], "body", name=f"link{index + 1}", pos=offset))
        add(links[-1], "joint", name=f"hinge{index}", axis=hinge.axis)
    for index, box in enumerate(robot.boxes):
        centre, halves = box.centre - robot.link_origin(box.link), np.divide(box.size, 2)
        add(links[box.link], "geom", name=f"box{index}", pos=centre, size=halves, mass=box.mass)

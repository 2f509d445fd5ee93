"""A robot as URDF, which PyBullet and ROS read."""

from xml.etree.ElementTree import Element

import numpy as np

from experiments_app.lab.physics.markup import add, to_text
from experiments_app.lab.physics.robot import Robot


def to_urdf(robot: Robot, rotor_inertia: float = 0.0) -> str:
    """URDF has no rotors, so their inertia is added to each hinged link, about every axis."""
    model = Element("robot", name="robot")
    for link in range(len(robot.hinges) + 1):
        _add_link(model, robot, link, rotor_inertia if link else 0.0)
    for index, hinge in enumerate(robot.hinges):
        joint = add(model, "joint", name=f"hinge{index}", type="revolute")
        add(joint, "parent", link=f"link{hinge.parent}")
        add(joint, "child", link=f"link{index + 1}")
        add(joint, "origin", xyz=hinge.pivot - robot.link_origin(hinge.parent))
        add(joint, "axis", xyz=hinge.axis)
        limits = {"lower": -robot.servo.range, "upper": robot.servo.range}
        add(joint, "limit", **limits, effort=robot.servo.torque, velocity=robot.servo.rated_speed)
    return to_text(model)


def _add_link(model: Element, robot: Robot, link: int, rotor_inertia: float) -> None:
    boxes = [box for box in robot.boxes if box.link == link]
    centres = np.array([box.centre for box in boxes]) - robot.link_origin(link)
    sizes, masses = np.array([box.size for box in boxes]), np.array([box.mass for box in boxes])
    centre_of_mass = masses @ centres / masses.sum()
    arms = centres - centre_of_mass
    second_moments = arms.T * masses @ arms + np.diag(masses @ sizes**2 / 12)
    inertia = (np.trace(second_moments) + rotor_inertia) * np.eye(3) - second_moments

    element = add(model, "link", name=f"link{link}")
    inertial = add(element, "inertial")
    add(inertial, "origin", xyz=centre_of_mass)
    add(inertial, "mass", value=masses.sum())
    names = ("ixx", "ixy", "ixz", "iyy", "iyz", "izz")
    add(inertial, "inertia", **dict(zip(names, inertia[np.triu_indices(3)], strict=True)))
    for purpose in ("visual", "collision"):
        for centre, size in zip(centres, sizes, strict=True):
            shape = add(element, purpose)
            add(shape, "origin", xyz=centre)
            add(add(shape, "geometry"), "box", size=size)

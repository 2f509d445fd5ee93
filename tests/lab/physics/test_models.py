"""The downloadable files, loaded as someone else would load them."""

import mujoco
import numpy as np
import pytest

from experiments_app.lab.physics.mjcf import to_mjcf
from experiments_app.lab.physics.urdf import to_urdf
from tests.lab.physics.bodies import BLOCK, SPIDER, needs_both_engines
from tests.lab.physics.robots import calibration_walkers

LONGEST = calibration_walkers()[0][-1].robot
each_robot = pytest.mark.parametrize(
    "robot", [BLOCK, SPIDER, LONGEST], ids=["block", "spider", "longest"]
)


@each_robot
def test_mjcf_loads_in_mujoco_with_the_mass_and_hinges(robot):
    model = mujoco.MjModel.from_xml_string(to_mjcf(robot))
    assert model.body_mass.sum() == pytest.approx(sum(box.mass for box in robot.boxes))
    assert model.nu == model.njnt - 1 == len(robot.hinges)
    assert np.allclose(np.degrees(model.jnt_range[1:]), (-45, 45))


@needs_both_engines
@each_robot
def test_urdf_loads_in_pybullet_with_the_hinges_and_the_inertia_that_mujoco_finds(robot, tmp_path):
    from experiments_app.lab.physics.engines.bullet import pybullet

    path = tmp_path / "robot.urdf"
    path.write_text(to_urdf(robot))
    client = {"physicsClientId": pybullet.connect(pybullet.DIRECT)}
    body = pybullet.loadURDF(str(path), flags=pybullet.URDF_USE_INERTIA_FROM_FILE, **client)
    count = pybullet.getNumJoints(body, **client)
    joints = [pybullet.getJointInfo(body, joint, **client) for joint in range(count)]
    links = [pybullet.getDynamicsInfo(body, link, **client) for link in range(-1, count)]
    pybullet.disconnect(**client)

    assert [joint[2] for joint in joints] == [pybullet.JOINT_REVOLUTE] * len(robot.hinges)
    assert sum(link[0] for link in links) == pytest.approx(sum(box.mass for box in robot.boxes))
    model = mujoco.MjModel.from_xml_string(to_mjcf(robot))
    for name, link in zip(["link0", *(joint[12].decode() for joint in joints)], links, strict=True):
        assert sorted(link[2]) == pytest.approx(sorted(model.body(name).inertia), rel=1e-4)

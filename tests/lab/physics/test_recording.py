import json
from base64 import b64decode

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from tests.lab.physics.bodies import BLOCK, PROBE, SPIDER, each_engine, idle, run


def centre_of_mass(robot, position, rotation, angles):
    """By forward kinematics, as a viewer poses the robot."""
    links = [(Rotation.from_quat(rotation), position)]
    for hinge, angle in zip(robot.hinges, angles, strict=True):
        parent, shift = links[hinge.parent]
        turned = parent * Rotation.from_rotvec(np.multiply(hinge.axis, angle))
        links.append((turned, shift + parent.apply(hinge.pivot) - turned.apply(hinge.pivot)))
    centres = [links[box.link][0].apply(box.centre) + links[box.link][1] for box in robot.boxes]
    return np.average(centres, axis=0, weights=[box.mass for box in robot.boxes])


@each_engine
def test_the_recorded_poses_give_the_recorded_path(engine):
    trial = run(engine, record=True)
    frames = trial.recording
    assert 1 / frames.frame_seconds == pytest.approx(20, rel=0.1)
    assert frames.path[0].tolist() == trial.start.tolist()
    assert frames.path[-1] == pytest.approx(trial.end, abs=0.002)
    poses = zip(frames.positions, frames.rotations, frames.angles, strict=True)
    path = [centre_of_mass(SPIDER, *pose) for pose in poses]
    assert frames.path == pytest.approx(np.array(path), abs=1e-6)


@each_engine
def test_contacts_name_the_modules_on_the_ground(engine):
    contacts = run(engine, PROBE, idle(PROBE), record=True).recording.contacts
    assert not contacts[0].any()
    assert np.flatnonzero(contacts[-1]).tolist() == [1]


@pytest.mark.parametrize("robot", [(), (BLOCK, idle(BLOCK))], ids=["spider", "no hinges"])
def test_the_json_form_decodes_to_the_recording(robot):
    recording = run("mujoco", *robot, record=True).recording
    packed = json.loads(json.dumps(recording.to_json(), allow_nan=False))
    for name in ("positions", "rotations", "angles", "path"):
        track = packed[name]
        values = np.frombuffer(b64decode(track["int16"]), "<i2") * track["scale"]
        shaped = values.reshape(packed["frames"], track["columns"])
        assert shaped == pytest.approx(getattr(recording, name), abs=2e-5)
    bits = b64decode(packed["contacts"]["bits"])
    unpacked = [bits[k >> 3] >> (k & 7) & 1 for k in range(recording.contacts.size)]
    assert unpacked == recording.contacts.ravel().tolist()

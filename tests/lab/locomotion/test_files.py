import mujoco
import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments_app.lab.core.errors import InputError
from experiments_app.lab.definition import Definition
from experiments_app.lab.locomotion.body.modules import FRONT, MAX_MODULES, Module
from experiments_app.lab.locomotion.body.oscillator import STILL
from experiments_app.lab.locomotion.body.phenotype import Phenotype
from experiments_app.lab.locomotion.classics import CLASSICS
from experiments_app.lab.locomotion.controllers.sine import Oscillators
from experiments_app.lab.locomotion.design import Design
from experiments_app.lab.locomotion.encodings.lsystem.develop import develop
from experiments_app.lab.locomotion.encodings.lsystem.genotype import read_genotype
from experiments_app.lab.locomotion.formats.robot_file import read_robot, write_robot
from experiments_app.lab.locomotion.study import STUDY
from tests.lab.locomotion.runs import SMALL, VECTORS, WALKERS, run, run_of

BODY = """\
id: Émile
body:
  id: trunk
  type: Core
  children:
    2:
      id: épaule
      type: ActiveHinge
      orientation: -90
      children:
        1:
          id: foot
          type: FixedBrick
          children:
            3: {id: toe, type: TouchSensor}
"""
BRAIN = """\
brain:
  neurons:
    a: {type: Oscillator, part_id: épaule}
    b: {type: Input, part_id: toe}
    c: {type: Input, part_id: trunk}
  connections:
  - {src: b, dst: a, weight: 1e-1}
  params:
    a: {period: 2, phase_offset: 0.25, amplitude: 3}
"""
ROBOT = BODY + BRAIN


def test_a_hand_written_robot_is_read():
    walker = read_robot(ROBOT)
    assert walker.body[1:] == (("hinge", 0, 2, 270), ("brick", 1, 1, 0), ("sensor", 2, 3, 0))
    assert (walker.parameters, walker.connections) == ((2, 0.25, 3), ((3, 1, 0.1),))
    assert walker.notes == ()


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + ROBOT,
        ROBOT.replace("\n", "\r\n"),
        "\n\n---\n" + ROBOT.replace("\n", "  \n\n"),
        ROBOT.upper(),
        ROBOT.replace("    2:", "    0:\n    '2':  # the right side"),
    ],
    ids=["BOM", "CRLF", "blanks", "capitals", "empty slot"],
)
def test_a_robot_as_people_save_it_reads_like_a_clean_one(text):
    assert read_robot(text) == read_robot(ROBOT)


@pytest.mark.parametrize(
    "brain",
    ["", "brain: {type: bo-cpg}", "brain: {neurons: {}, params: {x-out-0: {period: 1}}}"],
)
def test_a_body_with_no_usable_brain_is_accepted_and_says_so(brain):
    report = STUDY.evaluate(BODY + brain, ".yaml", SMALL, trial=True)
    assert report["oscillators"] == [[1, *STILL]]
    assert "has no usable brain" in report["notes"][0]
    assert report["speed_cm_s"] < 0.2

    result = run(body="file", robot_file=BODY + brain, generations=1, population=2)
    assert "has no usable brain" in STUDY.describe(result.settings, result.robots[0])["notes"][0]
    assert result.robots[0].genome["oscillators"] != [list(STILL)]


def test_a_connection_that_our_controller_lacks_is_reported():
    walker = read_robot(ROBOT.replace("src: b", "src: c"))
    assert walker.connections == ()
    assert "1 had to be left out" in walker.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a “body”"),
        ("- a list", "line 1: the file should be a mapping"),
        (ROBOT.replace("FixedBrick", "FixedBrickSensor"), "line 13: .*FixedBrickSensor is retired"),
        (ROBOT.replace("FixedBrick", "Wheel"), "line 13: .* not “Wheel”"),
        (ROBOT.replace("FixedBrick", "Core"), "line 13: a body has one core"),
        (ROBOT.replace("FixedBrick", "TouchSensor"), "line 13: a touch sensor cannot sit"),
        (ROBOT.replace("-90", "45"), "line 9: orientation should be a multiple of 90"),
        (ROBOT.replace("   1:", "   2:"), "a hinge has no slot “2”"),
        (BODY + "    2: {type: FixedBrick}", "line 16: “2” appears twice"),
        (ROBOT.replace("part_id: toe", "part_id: heel"), "line 19: part_id “heel”"),
        (ROBOT.replace("dst: a", "dst: z"), "line 22: dst “z” is not among the neurons"),
        (ROBOT.replace("period: 2", "period: .inf"), "line 24: period should be a number"),
        (ROBOT.replace("period: 2, ", ""), "line 24: period .* is missing"),
        (ROBOT.replace("  type: Core", "\ttype: Core"), "line 4: not valid YAML"),
        (ROBOT + "\0", "not valid YAML"),
        ("a: &a [1, 1]\nb: [*a, *a]", "line 2: YAML aliases"),
        ("- " * 500_000, "nested too deeply"),
        ("body: " + "[" * 500_000, "nested too deeply|maximum nesting depth"),
        ("body: [" + "1," * 400_000 + "]", "too many values"),
        ("#" * 3_000_000, "too long"),
    ],
    ids=lambda value: value[-25:].strip("\0"),
)
def test_a_bad_robot_is_refused_with_its_line_and_cause(text, message):
    with pytest.raises(InputError, match=message):
        read_robot(text)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.integers(0, len(ROBOT)), st.integers(0, 30), st.text(" \n:-[]{}&*!?1aé", max_size=3))
def test_a_damaged_robot_is_built_or_refused(at, removed, added):
    try:
        walker = read_robot(ROBOT[:at] + added + ROBOT[at + removed :])
    except InputError:
        return
    assert len(Oscillators.of(walker, True).oscillators) == len(walker.robot.hinges)


def physics_of(walker):
    boxes = [box._replace(module=0) for box in walker.robot.boxes]
    controller = [np.asarray(part).tolist() for part in vars(Oscillators.of(walker, True)).values()]
    return boxes, walker.robot.hinges, walker.robot.sensors, walker.hinges, controller


def test_a_round_trip_keeps_body_and_brain():
    grown = [develop(read_genotype(v["genotype"]), v["max_modules"]) for v in VECTORS[::2]]
    for walker in [*grown, *CLASSICS.values(), read_robot(ROBOT)]:
        text = write_robot(walker, "robot")
        assert physics_of(read_robot(text)) == physics_of(walker)
        assert read_robot(text).notes == ()


def test_the_longest_body_survives_a_round_trip_and_a_longer_one_is_refused():
    def snake(length):
        body = (Module("core"), *(Module("brick", i, FRONT) for i in range(length - 1)))
        return write_robot(Phenotype(body), "snake")

    assert len(read_robot(snake(MAX_MODULES)).body) == MAX_MODULES
    with pytest.raises(InputError, match="the body has 121 modules"):
        read_robot(snake(MAX_MODULES + 1))


def test_a_written_robot_has_the_fields_that_revolve_reads():
    fields = yaml.safe_load(write_robot(read_robot(ROBOT), "robot_1"))
    foot = fields["body"]["children"][2]["children"][1]
    assert (fields["id"], foot["id"], foot["children"][3]["id"]) == ("robot_1", "3", "3s3")
    assert fields["brain"]["params"] == {
        "node1": {"period": 2, "phase_offset": 0.25, "amplitude": 3}
    }
    assert fields["brain"]["connections"] == [{"src": "node2", "dst": "node1", "weight": 0.1}]
    assert fields["brain"]["neurons"]["node-core6"]["part_id"] == "1"


@pytest.mark.parametrize("suffix", [".txt", ".yaml"])
def test_a_downloaded_robot_scores_its_stored_speed(suffix):
    result = run_of(WALKERS[0]["genotype"])
    report = STUDY.evaluate(
        STUDY.write(result.settings, result.champion, suffix), suffix, SMALL, True
    )
    assert report["speed_cm_s"] == result.champion.metrics["speed"]


def test_a_downloaded_learner_keeps_what_it_learned():
    result = run(body="gecko", population=2, generations=1, learning_trials=10)
    report = STUDY.evaluate(
        STUDY.write(result.settings, result.champion, ".yaml"), ".yaml", SMALL, True
    )
    assert report["speed_cm_s"] == result.champion.metrics["speed"]
    with pytest.raises(InputError, match=r"can be written as \.json, \.yaml, \.urdf, \.xml"):
        STUDY.write(result.settings, result.champion, ".txt")


def test_evaluate_reports_what_the_vectors_hold_and_why_there_is_no_speed():
    vector = next(v for v in VECTORS if v["self_touching"] and v["max_modules"] == 100)
    report = STUDY.evaluate(vector["genotype"], ".txt", {}, trial=False)
    assert list(report) == ["settings", "descriptors", "measures", "oscillators"]
    assert report["descriptors"] == pytest.approx(vector["descriptors"], abs=1e-6)
    assert np.array(report["oscillators"]) == pytest.approx(np.array(vector["oscillators"]))
    report = STUDY.evaluate(vector["genotype"], ".txt", SMALL, trial=True)
    assert (report["speed_cm_s"], report["reason"]) == (None, "parts of its body overlap at rest")


def test_evaluate_lets_a_robot_learn_if_asked():
    report = STUDY.evaluate(ROBOT, ".yaml", SMALL | {"learning_trials": "14"}, trial=True)
    assert report["speed_before_cm_s"] == STUDY.evaluate(ROBOT, ".yaml", SMALL, True)["speed_cm_s"]
    assert report["learned"] != report["oscillators"]


def mass_and_hinges(result):
    robot = Design(result.settings).adult(result.champion).robot
    return pytest.approx(sum(box.mass for box in robot.boxes)), len(robot.hinges)


def test_the_mjcf_loads_in_mujoco_with_its_mass_and_hinges():
    result = run_of(WALKERS[0]["genotype"])
    model = mujoco.MjModel.from_xml_string(STUDY.write(result.settings, result.champion, ".xml"))
    hinges = np.count_nonzero(model.jnt_type == mujoco.mjtJoint.mjJNT_HINGE)
    assert (mujoco.mj_getTotalmass(model), hinges) == mass_and_hinges(result)


def test_the_urdf_loads_in_pybullet_with_its_mass_and_hinges(tmp_path):
    client = pytest.importorskip("pybullet_utils.bullet_client").BulletClient()
    result = run_of(WALKERS[0]["genotype"])
    (path := tmp_path / "robot.urdf").write_text(
        STUDY.write(result.settings, result.champion, ".urdf")
    )
    body = client.loadURDF(str(path))
    joints = range(client.getNumJoints(body))
    mass = sum(client.getDynamicsInfo(body, link)[0] for link in [-1, *joints])
    hinges = sum(client.getJointInfo(body, joint)[2] == client.JOINT_REVOLUTE for joint in joints)
    assert (mass, hinges) == mass_and_hinges(result)


HINGED = """\
body:
  type: Core
  children:
    1:
      type: ActiveHinge
      orientation: 90
      params: {red: 1}
      colour: grey
      children:
        1: {type: FixedBrick}
"""


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("      children", "      childern", "line 9: unknown key “childern”; .* children"),
        ("orientation", "orientaton", "line 6: unknown key “orientaton”; .* orientation"),
        ("orientation", "rotation", "line 6: unknown key “rotation”; .* orientation"),
        ("      children", "      limbs", "line 9: the module under “limbs” would be left out"),
        ("        1: {", "      1: {", "line 10: the module under “1” would be left out"),
        ("{red: 1}", "{orientation: 90}", "line 7: “orientation” is at the wrong depth"),
        ("colour: grey", "Orientation: 0", "line 8: “Orientation” appears twice"),
        ("body:", "brian: {}\nbody:", "line 1: unknown key “brian”; .* brain"),
        ("body:", "brain: {conections: []}\nbody:", "unknown key “conections”"),
    ],
)
def test_a_slip_that_would_drop_a_part_is_named_but_stored_settings_still_open(old, new, message):
    assert STUDY.evaluate(HINGED, ".yaml", {}, trial=False)["descriptors"]["absolute_size"] == 3
    text = HINGED.replace(old, new)
    with pytest.raises(InputError, match=message):
        STUDY.evaluate(text, ".yaml", {}, trial=False)
    stored = Definition.parse({"study": "locomotion", "settings": {"robot_file": text}})
    with pytest.raises(InputError, match=message):
        stored.require_launchable()

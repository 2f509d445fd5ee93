import json
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from experiments_app.lab.locomotion.encodings.lsystem.develop import develop
from experiments_app.lab.locomotion.encodings.lsystem.genotype import read_genotype
from tests.lab.physics.checks import speeds
from tests.support.site import evosite

DATA = Path(__file__).parent.parent / "data"


def vector(name, index):
    return json.loads((DATA / name).read_text().splitlines()[index])


def evaluate(capsys, *arguments):
    call_command("evaluate", *map(str, arguments), "--json")
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_each_file_gets_a_line_in_order(tmp_path, capsys):
    walker, gripper = vector("lsystem_vectors.jsonl", 5), vector("grasping_vectors.jsonl", 0)
    (tmp_path / "a.TXT").write_text("\ufeff" + walker["genotype"], newline="\r\n")
    (tmp_path / "b.json").write_text(json.dumps(gripper))
    first, second = evaluate(capsys, tmp_path / "a.TXT", tmp_path / "b.json", "--no-trial")
    assert first["descriptors"] == pytest.approx(walker["descriptors"])
    assert "speed_cm_s" not in first
    assert second["final_state"] == gripper["expected"]["final_state"]


def test_engine_and_settings_reach_the_trial(tmp_path, capsys):
    walker = vector("calibration_walkers.jsonl", 0)
    (tmp_path / "w.txt").write_text(walker["genotype"])
    (report,) = evaluate(capsys, tmp_path / "w.txt", "--engine=MuJoCo", "--set=feedback=false")
    assert report["speed_cm_s"] == speeds("mujoco", [develop(read_genotype(walker["genotype"]))])[0]
    assert report["settings"].items() >= {"engine": "mujoco", "feedback": False}.items()
    with pytest.raises(CommandError):
        evaluate(capsys, tmp_path / "w.txt", "--set=feedbak=false")
    assert "nearest known one is feedback" in capsys.readouterr().err


def test_errors_name_file_and_cause_with_no_traceback(tmp_path):
    (tmp_path / "bad.txt").write_text("C C flap\n")
    (tmp_path / "robot.pdf").write_text("%PDF")
    names = [tmp_path / name for name in ("bad.txt", "gone.txt", "robot.pdf")]
    result = evosite(tmp_path / "data", "evaluate", *names)
    assert (result.returncode, result.stdout) == (1, "")
    for cause in ("bad.txt: line 1", "gone.txt: No such file", "robot.pdf: the name"):
        assert cause in result.stderr
    assert "Traceback" not in result.stderr

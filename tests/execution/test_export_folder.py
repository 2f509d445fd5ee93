import errno

import pytest

from experiments_app.exchange import export, export_folder
from experiments_app.execution.command_line import close, launch_or_continue, own_exports
from experiments_app.lab.files.export.columns import NAMES
from tests.support.definitions import grippers
from tests.support.work import drain, tables

pytestmark = pytest.mark.django_db
DEFINITION = grippers(generations=5)


def contents(folder):
    return {each.name: each.is_file() and each.read_bytes().decode() for each in folder.iterdir()}


def in_the_way(folder, definition=DEFINITION):
    return export_folder.in_the_way(folder, definition, own_exports(definition))


def write(experiment, folder):
    return export_folder.write(experiment, folder, own_exports(DEFINITION), "spare")


def test_only_an_unedited_export_of_the_same_experiment_is_replaced(tmp_path):
    experiment = launch_or_continue(DEFINITION)
    write(experiment, tmp_path)
    drain()
    assert write(launch_or_continue(DEFINITION), tmp_path) == tmp_path
    assert contents(tmp_path) == tables(experiment)
    close(experiment)
    assert in_the_way(tmp_path) == []
    assert in_the_way(tmp_path, grippers(generations=6)) == list(NAMES)

    with (tmp_path / "runs.csv").open("a") as file:
        file.write("a note\n")
    assert in_the_way(tmp_path) == ["runs.csv"]
    experiment.runs.update(software={"grasping": "0"})
    assert "samples.csv" in in_the_way(tmp_path)


def test_a_file_that_appears_during_the_run_sends_the_export_aside(tmp_path):
    experiment = launch_or_continue(DEFINITION)
    (tmp_path / "samples.csv").write_text("mine")
    assert write(experiment, tmp_path) == tmp_path / "spare"
    assert contents(tmp_path) == {"samples.csv": "mine", "spare": False}
    assert contents(tmp_path / "spare") == tables(experiment)


def test_a_failed_export_leaves_the_last_one_whole(tmp_path, monkeypatch):
    def fill_the_disk(*_):
        yield "half a row"
        raise OSError(errno.ENOSPC, "No space left on device")

    experiment = launch_or_continue(DEFINITION)
    write(experiment, tmp_path)
    before = contents(tmp_path)
    drain()
    monkeypatch.setattr(export.write, "individuals_csv", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        write(experiment, tmp_path)
    assert contents(tmp_path) == before

import signal
import sqlite3
import subprocess
from contextlib import closing, suppress

import pytest

from tests.support.definitions import grippers, walkers
from tests.support.patience import wait_for
from tests.support.site import EVOSITE, SLOW_WORKERS, children, environment, evosite, slow_down

DEFINITION = walkers(population=8, generations=10, trial_seconds=2, learning_trials=6)
RESULTS = ("samples.csv", "individuals.csv")


def query(data, sql):
    with suppress(sqlite3.Error), closing(sqlite3.connect(data / "evosite.sqlite3")) as database:
        return database.execute(sql).fetchone()[0]
    return None


def generations(data):
    return query(data, "SELECT max(generations) FROM experiments_app_run") or 0


def results(folder):
    return [(folder / name).read_text() for name in RESULTS]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("definition") / "walkers.toml"
    path.write_text(DEFINITION.to_toml())
    return path


@pytest.fixture(scope="module")
def undisturbed(file):
    out = file.parent / "out"
    result = evosite(file.parent / "data", "run", file, "--out", out, "--workers", 1)
    assert (result.returncode, result.stderr) == (0, "")
    return results(out)


def test_two_workers_a_killed_one_and_ctrl_c_change_nothing(file, undisturbed, tmp_path):
    data, arguments = tmp_path / "data", ["run", file, "--out", tmp_path, "--workers", "2"]
    variables = {"EVOSITE_LEASE_SECONDS": "2"}
    slow_down(data, 15)  # so that it is far from its end when it is stopped
    process = subprocess.Popen(
        [*EVOSITE, *arguments],
        env=environment(data, **variables, **SLOW_WORKERS),
        stderr=subprocess.PIPE,
        text=True,
    )
    wait_for(lambda: generations(data) >= 1)
    holder = wait_for(lambda: query(data, "SELECT max(worker) FROM experiments_app_job"))
    next(w for w in children(process, "worker") if holder.endswith(f":{w.pid}")).kill()
    wait_for(lambda: generations(data) >= 3)
    process.send_signal(signal.SIGINT)
    assert "The same command continues it" in process.communicate()[1]
    assert query(data, "SELECT status FROM experiments_app_run") == "paused"

    assert evosite(data, *arguments, **variables).returncode == 0
    assert results(tmp_path) == undisturbed
    assert query(data, "SELECT count(*) FROM experiments_app_experiment") == 1


def test_the_user_s_own_files_are_left_alone_before_anything_is_run(tmp_path):
    mine = {"definition.toml": f"# Mine\n{grippers().to_toml()}", "runs.csv": "mine"}
    for name, text in mine.items():
        (tmp_path / name).write_text(text)
    result = evosite(tmp_path / "data", "run", tmp_path / "definition.toml", "--out", tmp_path)
    assert result.returncode == 1
    assert all(name in result.stderr for name in mine)
    assert {each.name: each.read_text() for each in tmp_path.iterdir() if each.is_file()} == mine
    assert query(tmp_path / "data", "SELECT count(*) FROM experiments_app_experiment") == 0


@pytest.mark.parametrize(
    ("argument", "message"),
    [("gone.toml", "gone.toml: No such file"), ("walkers", "the presets are walkers-quick")],
)
def test_a_bad_definition_gets_one_line(tmp_path, argument, message):
    result = evosite(tmp_path, "run", argument)
    assert result.returncode == 1
    assert message in result.stderr
    assert result.stderr.count("\n") == 1

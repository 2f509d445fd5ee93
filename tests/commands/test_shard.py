import os
import re
import signal
import sqlite3
import subprocess
from contextlib import closing

import pytest
from django.core.management import CommandError, call_command

from evosite.management.options import own_cores
from experiments_app import lab
from tests.support.definitions import walkers
from tests.support.patience import wait_for
from tests.support.site import EVOSITE, SLOW_WORKERS, environment, evosite, slow_down

DEFINITION = walkers(population=8, generations=12, trial_seconds=2, learning_trials=4)


def saved_generations(state):
    if not state.exists():
        return 0
    with closing(sqlite3.connect(f"file:{state}?immutable=1", uri=True)) as database:
        return database.execute("SELECT max(generations) FROM experiments_app_run").fetchone()[0]


def test_a_shard_outlives_a_kill_and_a_stop_on_other_nodes_and_needs_no_site(tmp_path):
    file, shared, site = tmp_path / "walkers.toml", tmp_path / "shared", tmp_path / "site"
    file.write_text(DEFINITION.to_toml())
    state = shared / "1.evosite.1-of-2.unfinished"

    def start(node, number=1, definition=file):
        (tmp_path / node).mkdir(exist_ok=True)
        variables = {"TMPDIR": str(tmp_path / node), "DATABASE_URL": "not even an address"}
        options = [f"--shard={number}/2", "--out", shared / f"{number}.evosite"]
        return subprocess.Popen(
            [*EVOSITE, "run", definition, *options],
            env=environment(site, SLURM_CPUS_PER_TASK="1", **variables, **SLOW_WORKERS),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def start_slowly(node):
        process = start(node)
        announcement = process.stdout.readline()
        slow_down(next((tmp_path / node).glob("evosite-shard-*")), 40)
        return process, announcement

    process, announcement = start_slowly("a")
    assert announcement == "Running shard 1 of 2: 1 run on 1 worker.\n"
    assert "already running" in start("a").communicate()[0]
    reached = wait_for(lambda: saved_generations(state))
    process.kill()
    process.communicate()

    process, announcement = start_slowly("b")
    assert int(re.search(r"going on from (\d+)%", announcement)[1]) > 0
    wait_for(lambda: saved_generations(state) > reached)
    process.send_signal(signal.SIGTERM)
    assert "The same command continues it" in process.communicate()[0]
    assert list(shared.iterdir()) == [state]
    assert "begun with another definition" in start("b", 1, "grippers-paper").communicate()[0]

    assert "Wrote shard 1 of 2" in start("a").communicate()[0]
    assert "already holds shard 1 of 2" in start("b").communicate()[0]
    assert start("b", 2).communicate()[0].startswith("Wrote shard 2 of 2")  # its share is empty
    assert sorted(each.name for each in shared.iterdir()) == ["1.evosite", "2.evosite"]
    assert not [*tmp_path.glob("[ab]/evosite-*"), *tmp_path.glob("site")]

    result = evosite(site, "import", *shared.iterdir(), "--out", tmp_path / "out")
    assert (result.returncode, result.stderr) == (0, "")
    joined, single = lab.load(tmp_path / "out"), lab.run(DEFINITION)
    for table in (lab.tables.samples_table, lab.tables.individuals_table):
        assert table(joined).equals(table(single))


def test_a_shard_replaces_no_file_but_its_own(tmp_path):
    (mine := tmp_path / "mine.evosite").write_text("mine")
    options = ["--shard=1/2", "--out", mine, "--afresh"]
    assert "is in the way" in evosite(tmp_path, "run", "grippers-paper", *options).stderr
    assert mine.read_text() == "mine"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--shard=0/4"], "K from 1 to N"),
        (["--shard=5/4"], "K from 1 to N"),
        (["--shard=/4"], "not “/4”"),
        (["--shard=2/4"], "--out 2.evosite"),
        (["--shard=2/4", "--out=folder"], "--out 2.evosite"),
        (["--shard=2/4", "--out=2.evosite"], "only from the command line"),
    ],
)
def test_a_mistyped_shard_is_refused(options, cause, monkeypatch):
    monkeypatch.setattr("logging.disable", lambda _: None)
    with pytest.raises(CommandError, match=cause):
        call_command("run", "grippers-paper", *options)


@pytest.mark.parametrize(
    ("per_task", "on_node", "cores"), [("", "", 16), ("4", "8", 4), ("", "8", 8), ("64", "", 16)]
)
def test_workers_keep_to_the_cores_that_slurm_gave(monkeypatch, per_task, on_node, cores):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", per_task)
    monkeypatch.setenv("SLURM_CPUS_ON_NODE", on_node)
    assert own_cores() == cores

"""Jobs that would kill, hang or hold a real worker."""

import csv

import pytest

from experiments_app.lab.locomotion.body.modules import BACK, FRONT
from experiments_app.lab.locomotion.classics import _Sketch
from experiments_app.lab.locomotion.formats.robot_file import write_robot
from tests.support.definitions import grippers, walkers
from tests.support.patience import wait_for
from tests.support.site import Site, children

PLUGIN = """
import os, pathlib, time

def crash(walk):
    if pathlib.Path(__file__).with_name("broken").exists():
        os._exit(9)
    return walk.speed

def hang(walk):
    pathlib.Path(__file__).with_name("hanging").touch()
    time.sleep(3600)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    (folder / "unruly.py").write_text(PLUGIN)
    (info := folder / "unruly-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: unruly\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[evosite.fitness]\ncrash=unruly:crash\nhang=unruly:hang"
    )
    with Site(
        folder / "data", workers=1, PYTHONPATH=str(folder), EVOSITE_LEASE_SECONDS="1"
    ) as site:
        yield site


def test_a_job_that_keeps_killing_its_worker_fails_with_the_cause_and_can_be_retried(site):
    (broken := site.data.with_name("broken")).touch()
    path = site.launch(walkers(fitness_function="crash", population=2, generations=1))
    wait_for(lambda: site.status(path) == "failed")
    assert "workers in a row died" in str(site.live_status(path)["notices"])
    broken.unlink()
    site.submit(f"{path}act", action="retry")
    site.wait_until_finished(path)


def test_cancelling_frees_a_worker_whose_job_never_ends(site):
    path = site.launch(walkers(fitness_function="hang"))
    wait_for(site.data.with_name("hanging").exists)
    (stuck,) = children(site.process, "worker")
    site.submit(f"{path}act", action="cancel")
    site.finish(walkers())
    assert children(site.process, "worker") != [stuck]


def longest_trial():
    """A snake of 119 modules for ten minutes, which takes PyBullet minutes."""
    sketch, end = _Sketch(), 0
    for i in range(59):
        end = sketch.segment(end, FRONT if end else BACK, i / 59, sideways=i % 2 == 1)
    body = {"body": "file", "robot_file": write_robot(sketch.finished(), "snake")}
    return walkers(engine="pybullet", trial_seconds=600, population=2, generations=1, **body)


def test_the_longest_trial_lets_others_by_and_pauses_before_its_end(site):
    pytest.importorskip("pybullet")

    def facts(path):
        return next(csv.DictReader(site.download(path, "runs.csv").splitlines()))

    path = site.launch(longest_trial())
    wait_for(lambda: float(facts(path)["cpu_seconds"]) > 1)
    site.finish(grippers())
    site.submit(f"{path}act", action="pause")
    wait_for(lambda: "Idle" in site.client.get("/workers/").text)
    assert (facts(path)["status"], facts(path)["trials"]) == ("paused", "0")

"""A real site on the database of release 0.2.0, and that release's files."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

from evosite.environment import SQLITE_FILE
from experiments_app import lab
from tests.support.site import PASSWORD, Site

RELEASED = Path(__file__).parents[1] / "data" / "released-0.2"
TOKEN = (RELEASED / "token.txt").read_text().strip()
FINISHED = {"walkers": 1, "grippers": 2}
RUNNING_WALKERS, EXPERIMENTS = 5, 6
TABLES = (lab.tables.runs_table, lab.tables.samples_table, lab.tables.individuals_table)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    data = tmp_path_factory.mktemp("upgrade") / "data"
    data.mkdir()
    with closing(sqlite3.connect(data / SQLITE_FILE)) as database:
        database.executescript(
            gzip.decompress((RELEASED / "database.sql.gz").read_bytes()).decode()
        )
    site = Site(data, workers=1)
    site.start()
    try:
        site.submit("/sign-in/", username="ada", password=PASSWORD)
        site.client.headers["Authorization"] = f"Bearer {TOKEN}"
        yield site
    finally:
        site.stop()
        site.client.close()


def loaded(site, experiment):
    return lab.load(f"{site.url}/experiments/{experiment}/", token=TOKEN)


def test_every_experiment_opens(site):
    for experiment in range(1, EXPERIMENTS + 1):
        for path in ("", "findings/", "definition/", "share/", "archive"):
            assert site.client.get(f"/experiments/{experiment}/{path}").status_code == 200


@pytest.mark.parametrize("study", FINISHED)
def test_results_are_unchanged_in_the_database_and_in_an_archive(site, study):
    upload = {"archive": (RELEASED / f"{study}.evosite").read_bytes()}
    copy = site.client.post("/api/archives", files=upload).raise_for_status().json()
    for results in (loaded(site, FINISHED[study]), loaded(site, copy["id"])):
        for table in TABLES:
            written = table(RELEASED / f"{study}.zip")
            found = table(results)[written.columns]
            assert_frame_equal(found, written, check_exact=True)


def test_a_running_walker_experiment_goes_on_and_can_be_extended(site):
    path = f"/experiments/{RUNNING_WALKERS}/"
    site.wait_until_finished(path)
    samples = lab.tables.samples_table(loaded(site, RUNNING_WALKERS))
    assert samples.groupby(["condition", "replicate"]).size().tolist() == [3] * 4
    extension = {"generations": 4}
    site.client.post(f"/api{path}grow", json=extension).raise_for_status()
    site.wait_until_finished(path)
    assert len(lab.tables.samples_table(loaded(site, RUNNING_WALKERS))) == 4 * 4


def test_its_champions_still_walk_as_they_did():
    for robot in lab.load(RELEASED / "walkers.zip").champions():
        # Another processor may round differently.
        assert robot.simulate().speed == pytest.approx(robot.metrics["speed"], rel=0.01)

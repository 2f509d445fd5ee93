"""A real site on the database of release 0.1.0, used as that release's manual says."""

import gzip
import io
import os
import runpy
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import plotly.graph_objects
import plotly.io
import pytest
from pandas.testing import assert_frame_equal

from evosite.environment import SQLITE_FILE
from experiments_app import lab
from tests.support.site import PASSWORD, Site, free_port

RELEASED = Path(__file__).parents[1] / "data" / "released"
TOKEN = (RELEASED / "token.txt").read_text().strip()
FINISHED = {"walkers": 1, "grippers": 2}
PAUSED_WALKERS, PAUSED_GRIPPERS, RUNNING_WALKERS, RUNNING_GRIPPERS = 3, 4, 5, 6
TABLES = (lab.tables.runs_table, lab.tables.samples_table, lab.tables.individuals_table)


def released_database(path=":memory:"):
    database = sqlite3.connect(path)
    database.executescript(gzip.decompress((RELEASED / "database.sql.gz").read_bytes()).decode())
    return closing(database)


def stored(query):
    with released_database() as database:
        return database.execute(query).fetchall()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    data = tmp_path_factory.mktemp("upgrade") / "data"
    data.mkdir()
    with released_database(data / SQLITE_FILE):
        site = Site(data, workers=1)
    site.start()
    try:
        site.submit("/sign-in/", username="ada", password=PASSWORD)
        site.client.headers["Authorization"] = f"Bearer {TOKEN}"
        yield site
    finally:
        site.stop()
        site.client.close()


def page(site, path):
    return site.client.get(path).raise_for_status()


def assert_holds_the_released_export(results, study):
    for table in TABLES:
        written = table(RELEASED / f"{study}.zip")
        assert_frame_equal(table(results)[written.columns], written, check_exact=True)


def test_every_experiment_opens_with_its_runs_and_champions(site):
    for (experiment,) in stored("SELECT id FROM experiments_app_experiment"):
        for path in ("", "findings/", "definition/", "share/", "download/export.zip"):
            page(site, f"/experiments/{experiment}/{path}")
    query = "SELECT experiment_id, id, champion FROM experiments_app_run WHERE replicate = 1"
    for experiment, run, champion in stored(query):
        path = f"/experiments/{experiment}/runs/{run}/"
        page(site, path if champion is None else f"{path}robots/{champion}/")


def test_people_links_and_comments_are_kept(site):
    sharing, discussion = (page(site, f"/experiments/1/{p}").text for p in ("share/", "discussion"))
    assert all(words in sharing for words in ("bo", "Open", "Reviewers"))
    assert all(words in discussion for words in ("For the thesis", "Looks right"))
    assert "Class" in page(site, "/people/").text
    for token, is_blind in stored("SELECT token, blind FROM experiments_app_sharelink"):
        results = lab.load(f"{site.url}/shared/{token}/")
        assert results.name.startswith("Anonymous" if is_blind else "Finished")
        assert len(results.champions()) == 4
    editor = Site(site.data)
    with closing(editor.client):
        editor.client.base_url = site.url
        editor.submit("/sign-in/", username="bo", password=PASSWORD)
        assert editor.submit("/experiments/2/rename", name="Finished grippers").is_success
        assert editor.client.get(f"/experiments/{PAUSED_WALKERS}/").status_code == 404


@pytest.mark.parametrize("study", FINISHED)
def test_results_are_unchanged_in_the_database_and_in_an_archive(site, study):
    upload = {"archive": (RELEASED / f"{study}.evosite").read_bytes()}
    copy = site.client.post("/api/archives", files=upload).raise_for_status().json()
    assert copy["notes"] == "For the thesis"
    for experiment in (FINISHED[study], copy["id"]):
        address = f"{site.url}/experiments/{experiment}/findings/?metric=speed"
        assert_holds_the_released_export(lab.load(address, token=TOKEN), study)
        archive = zipfile.ZipFile(
            io.BytesIO(page(site, f"/experiments/{experiment}/archive").read())
        )
        original = zipfile.ZipFile(RELEASED / f"{study}.evosite")
        for member in ("robots.jsonl", "answers.jsonl", "comments.jsonl"):
            assert len(archive.read(member).splitlines()) == len(original.read(member).splitlines())


def test_unfinished_runs_go_on_if_their_study_is_the_same(site):
    assert site.status(f"/experiments/{PAUSED_GRIPPERS}/") == "paused"
    site.submit(f"/experiments/{PAUSED_GRIPPERS}/act", action="resume")
    tables = []
    for experiment in (PAUSED_GRIPPERS, RUNNING_GRIPPERS):
        site.wait_until_finished(f"/experiments/{experiment}/")
        tables.append(site.download(f"/experiments/{experiment}/", "samples.csv"))
    assert tables[0] == tables[1]


def test_unfinished_runs_of_an_earlier_study_say_so_and_run_afresh(site):
    path = f"/api/experiments/{RUNNING_WALKERS}"
    assert "needs locomotion 1" in " ".join(page(site, path).json()["notices"])
    assert lab.load(site.url + path, token=TOKEN).robots()
    site.client.post(f"{path}/actions/afresh").raise_for_status()
    site.wait_until_finished(f"/experiments/{RUNNING_WALKERS}/")
    robot = lab.load(site.url + path, token=TOKEN).champions()[0]
    assert robot.simulate().speed == robot.metrics["speed"]


def test_an_address_that_gives_nothing_is_explained(site):
    for address, token, cause in [
        (f"{site.url}/experiments/1/", "wrong", "does not know this token"),
        (f"{site.url}/experiments/99/", TOKEN, "no such experiment"),
        (f"{site.url}/shared/revoked/", None, "no such experiment"),
        (f"http://127.0.0.1:{free_port()}/experiments/1/", TOKEN, "could not be reached"),
    ]:
        with pytest.raises(lab.InputError, match=cause):
            lab.load(address, token=token)


def example(name):
    return runpy.run_path(str(RELEASED / f"{name}-example.txt"))


def test_the_example_of_the_api(site, monkeypatch):
    monkeypatch.setenv("EVOSITE_URL", site.url)
    monkeypatch.setenv("EVOSITE_TOKEN", TOKEN)
    assert example("api")["runs"]["status"].tolist() == ["finished", "finished"]


def test_the_example_of_files(tmp_path, monkeypatch):
    shutil.copy(RELEASED / "grippers.zip", tmp_path / "export.zip")
    monkeypatch.chdir(tmp_path)
    names = example("files")
    assert len(names["samples"]) == 4 * 40
    assert plotly.graph_objects.Figure(names["figure"]).data


def test_the_example_of_analysis(monkeypatch, capsys):
    whole = lab.catalog.preset("grippers-quick")
    conditions = [each | {"generations": 100} for each in whole.definition["conditions"]]
    short = replace(whole, definition=whole.definition | {"conditions": conditions})
    monkeypatch.setattr(lab.catalog, "preset", {short.key: short}.get)
    monkeypatch.setattr(plotly.io, "show", plotly.graph_objects.Figure)
    assert 0 < example("analysis")["test"].p_holm <= 1
    assert "We used Evosite" in capsys.readouterr().out


def test_the_example_of_physics():
    assert example("physics")["trial"].speed > 0


def test_the_example_of_a_fitness_function(tmp_path):
    shutil.copy(RELEASED / "locomotion-example.txt", tmp_path / "steady_gaits.py")
    (package := tmp_path / "steady_gaits-1.0.dist-info").mkdir()
    (package / "METADATA").write_text("Name: steady-gaits\nVersion: 1.0\n")
    (package / "entry_points.txt").write_text("[evosite.fitness]\nsteady = steady_gaits:steady\n")
    program = """
from experiments_app import lab
from tests.support.definitions import walkers
(robot,) = lab.run(walkers(generations=1, fitness_function="steady")).champions()
assert 0 < robot.score == robot.simulate().fitness < robot.metrics["speed"]
"""
    paths = os.pathsep.join([str(tmp_path), str(Path(__file__).parents[2])])
    subprocess.run(
        [sys.executable, "-c", program], env=os.environ | {"PYTHONPATH": paths}, check=True
    )

import io

import pandas as pd
import pytest
from django.test import Client

from experiments_app import lab
from experiments_app.execution import questions
from experiments_app.lab.files.archive import format
from experiments_app.reading import discussion
from tests.support.definitions import grippers, walkers
from tests.support.people import bearer
from tests.support.work import drain, finished

JSON = "application/json"
TINY_WALKERS = {"population": 4, "generations": 1, "trial_seconds": 2}


@pytest.fixture
def api(owner):
    return Client(enforce_csrf_checks=True, headers=bearer(owner))


def champion_of(definition, owner):
    run = finished(definition, owner).runs.get()
    return run, f"/api/experiments/{run.experiment_id}/runs/{run.pk}/robots/{run.champion}"


def test_a_walker_s_files_and_trials_are_those_of_the_library(api, owner):
    definition = walkers(**TINY_WALKERS)
    run, path = champion_of(definition, owner)
    (robot,) = lab.run(definition).champions()

    offered = api.get(f"{path}/files").json()
    assert {each["suffix"]: each["label"] for each in offered} == robot.files()
    for each in offered:
        assert api.get(each["url"]).getvalue().decode() == robot.text(each["suffix"])

    replay = api.post(f"{path}/trials", {}, JSON)
    assert (replay.status_code, replay.json()["metrics"]["fitness"]) == (200, run.score)
    check = api.post(f"{path}/trials", {"kind": "check"}, JSON).json()
    assert check["answer"]["verdict"] == robot.check()["verdict"]

    asked = api.post(f"{path}/trials", {"kind": "what-if", "options": {"friction": 0.3}}, JSON)
    url = asked.json()["url"]
    assert (asked.status_code, asked.json()["status"]) == (202, "waiting")
    assert api.get(url).json()["note"] == questions.STRANDED
    assert api.get(f"{url}/table.csv").status_code == 400
    drain()
    walk = robot.simulate(friction=0.3)
    assert api.get(url).json()["metrics"] == {"speed": walk.speed, "fitness": walk.fitness}
    table = pd.read_csv(io.BytesIO(api.get(f"{url}/table.csv").getvalue()))
    pd.testing.assert_frame_equal(table, walk.table(), check_dtype=False)


def test_a_gripper_is_tried_and_bad_requests_are_named(api, owner, monkeypatch):
    run, path = champion_of(grippers(generations=3), owner)
    url = api.post(f"{path}/trials", {"kind": "replay"}, JSON).json()["url"]
    drain()
    assert api.get(url).json()["metrics"]["grasping"] == run.score
    assert len(api.get(f"{url}/table.csv").getvalue().splitlines()) == 1 + 60

    for body, cause in [
        ({"cut": True}, "cut: unknown key; changes go in options"),
        ({"kind": "check"}, "a gripper answers replay and what-if"),
        ({"kind": "what-if", "options": {"cutt": True}}, "the nearest known one is cut"),
    ]:
        refusal = api.post(f"{path}/trials", body, JSON)
        assert refusal.status_code == 400 and cause in refusal.json()["detail"]
    assert ".json or .svg" in api.get(f"{path}/files/robot.urdf").json()["detail"]

    monkeypatch.setattr(questions, "QUESTIONS_A_MINUTE", 1)
    refusal = api.post(f"{path}/trials", {"kind": "what-if", "options": {"cut": True}}, JSON)
    assert refusal.status_code == 429 and 0 < int(refusal.headers["Retry-After"]) <= 60


def test_what_the_site_lets_people_store_fits_into_an_archive():
    assert discussion.MAX_NOTES <= format.MAX_NOTES
    assert discussion.MAX_COMMENT <= format.MAX_COMMENT
    assert format.MAX_ROWS[format.COMMENTS] >= discussion.MAX_COMMENTS
    assert questions.MAX_OPTIONS_LENGTH <= format.MAX_OPTIONS_LENGTH

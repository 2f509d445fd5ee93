import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from experiments_app.api.definitions import EXAMPLE
from experiments_app.execution.launch import launch
from experiments_app.lab import catalog
from experiments_app.models import Experiment
from tests.support.definitions import grippers, walkers
from tests.support.people import bearer
from tests.support.work import drain, finished, results_text

JSON = "application/json"


@pytest.fixture
def api(owner):
    return Client(enforce_csrf_checks=True, headers=bearer(owner))


def test_an_experiment_is_created_controlled_grown_and_deleted(api):
    made = api.post("/api/experiments", grippers(generations=3).to_dict(), JSON)
    assert (made.status_code, made.json()["status"]) == (201, "queued")
    path = f"/api/experiments/{made.json()['id']}"
    assert api.post(f"{path}/actions/pause").json()["status"] == "paused"
    assert api.post(f"{path}/actions/resume").json()["status"] == "queued"
    api.post(f"{path}/grow", {"replicates": 1, "conditions": ["Default"]}, JSON)
    first, _ = api.get(f"{path}/runs").json()
    api.post(f"{path}/actions/cancel?run={first['id']}")
    drain()
    assert [run["status"] for run in api.get(f"{path}/runs").json()] == ["cancelled", "finished"]
    assert api.delete(path).status_code == 204
    assert not Experiment.objects.exists()


def test_the_list_comes_in_pages_newest_first(api, owner):
    for name in "abc":
        launch(grippers(name=name), owner)
    page = api.get("/api/experiments", {"limit": 2}).json()
    assert page["count"] == 3
    assert [(each["name"], each["owner"], each["status"]) for each in page["items"]] == [
        ("c", "owner", "queued"),
        ("b", "owner", "queued"),
    ]


def test_results_agree_with_the_export(api, owner):
    experiment = finished(walkers({"name": "A"}, {"name": "B"}, generations=2), owner)
    path = f"/api/experiments/{experiment.pk}"
    run = api.get(f"{path}/runs").json()[0]
    samples = api.get(f"{path}/runs/{run['id']}/samples").json()
    robots = api.get(f"{path}/runs/{run['id']}/robots").json()
    champion = api.get(f"{path}/runs/{run['id']}/robots/{run['champion']}").json()
    statistics = api.get(f"{path}/statistics").json()
    table = api.get(f"{path}/files/samples.csv").getvalue().decode()

    assert table == results_text(experiment)["samples.csv"]
    assert samples["generation"] == [0, 1]
    assert samples["learning_delta_mean"] == [None, None]
    assert str(samples["speed_mean"][-1]) in table
    assert robots["count"] == 10
    assert champion["score"] == run["score"] == max(r["score"] or 0 for r in robots["items"])
    assert champion["answers"]["replay"]["recording"]
    assert statistics["conditions"][0]["median"] == samples["speed_mean"][-1]
    assert statistics["conditions"][0]["mean_interval"] == [None, None]
    assert [(test["first"], test["second"]) for test in statistics["tests"]] == [("A", "B")]
    assert zipfile.is_zipfile(io.BytesIO(api.get(f"{path}/files/export.zip").getvalue()))


def test_an_archive_goes_out_and_comes_back(api, owner):
    experiment = finished(grippers(generations=3), owner)
    archive = api.get(f"/api/experiments/{experiment.pk}/archive").getvalue()
    reply = api.post("/api/archives", {"archive": SimpleUploadedFile("a.evosite", archive)})
    assert (reply.status_code, reply.json()["status"]) == (201, "finished")


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("", "{", 400, "Cannot parse"),
        ("", "[" * 100_000, 400, "Cannot parse"),
        ("", "[]", 400, "valid dictionary"),
        ("", {"study": "grasping", "settings": {"generatons": 1}}, 400, "nearest known one is gen"),
        ("", '{"study": "grasping", "name": "\\ud800"}', 400, "name"),
        ("", '{"study": "grasping", "\\ud800": 1}', 400, ""),
        ("/{}/grow", {}, 400, "Give a number"),
        ("/{}/grow", {"replicas": 2}, 400, "replicas"),
        ("/{}/grow", {"replicates": 1, "conditions": ["Nope"]}, 400, "none called “Nope”"),
        ("/{}/grow", {"generations": 10**30}, 400, "generations"),
        ("/{}/actions/explode", {}, 400, "'pause'"),
        ("/{}/actions/pause?run=" + "9" * 30, {}, 404, "no such thing"),
        ("/" + "9" * 30 + "/grow", {}, 404, "no such thing"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_input_is_refused_with_its_cause(api, owner, path, body, status, cause):
    path = path.format(launch(grippers(), owner).pk)
    reply = api.post(f"/api/experiments{path}", body, JSON)
    assert (reply.status_code, cause in reply.json()["detail"]) == (status, True), reply.text


@pytest.mark.parametrize("query", ["limit=0", "limit=5000", "offset=-1", "offset=" + "9" * 30])
def test_a_page_out_of_range_is_refused(api, query):
    assert api.get(f"/api/experiments?{query}").status_code == 400


def test_an_archive_of_unfinished_runs_is_refused(api, owner):
    reply = api.get(f"/api/experiments/{launch(grippers(), owner).pk}/archive")
    assert "once every run has finished" in reply.json()["detail"]


def test_a_session_is_not_a_token(signed_in):
    assert signed_in.get("/api/experiments").status_code == 401


def test_the_schema_describes_every_setting_and_its_example_launches(api):
    document = api.get("/api/openapi.json").json()
    schemas = document["components"]["schemas"]
    for study in catalog.studies():
        settings = schemas[f"{study.name.title()}Definition"]["properties"]["settings"]
        assert settings["properties"].keys() == study.settings_model.model_fields.keys()
    assert "$defs" not in str(document)
    assert "Definition" in str(document["paths"]["/api/experiments"]["post"]["requestBody"])
    assert api.post("/api/experiments", EXAMPLE, JSON).status_code == 201


def test_a_preset_launches_as_it_is_listed(api):
    preset = api.get("/api/presets").json()[0]
    assert api.post("/api/experiments", preset["definition"], JSON).status_code == 201


@pytest.mark.parametrize(
    ("method", "address", "status", "cause"),
    [
        ("GET", "/api/", 404, "/api/docs"),
        ("GET", "/api/experiments/", 404, "slash"),
        ("POST", "/api/experiments/one", 404, "/api/docs"),
        ("PUT", "/api/presets", 405, "only GET"),
    ],
)
def test_a_wrong_address_or_method_is_refused_in_json(db, client, method, address, status, cause):
    response = client.generic(method, address)
    assert response.status_code == status
    assert cause in response.json()["detail"]

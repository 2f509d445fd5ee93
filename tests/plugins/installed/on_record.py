"""An experiment with plug-ins is on record wherever one without is, and only then are they."""

import io
import pickle
from importlib.metadata import version

import pandas as pd
import pytest
from django.core.management import call_command
from django.test import Client

from experiments_app import lab
from experiments_app.exchange.archive import archive_of, import_archive
from experiments_app.execution import transfers
from experiments_app.lab.analysis.arms import match_arms
from tests.plugins.packages import MARK
from tests.support.definitions import walkers
from tests.support.people import bearer, everything_in
from tests.support.routes import SHARED, addresses, routes
from tests.support.work import drain, finished, results_text, tables

TINY = {"population": 3, "offspring": 2, "generations": 2, "trial_seconds": 1}
OWN = {"longest_leg": 3, "smoothing": 0.25, "thrift": 4, "roaming_bonus": 5.0, "reach": 0.1}
PLUGGED = OWN | {
    **{"name": "Plugged", "encoding": "legs", "controller": "wave", "selection": "thrifty"},
    **{"task": "roam", "learning_trials": 2, "learner": "bayes"},
    "metrics": ["variety", "bounce"],
}


@pytest.fixture
def experiment(owner):
    return finished(walkers({"name": "Plain"}, PLUGGED, **TINY), owner)


def archived(experiment):
    return b"".join(archive_of(experiment))


def test_settings_are_in_the_file_the_schema_and_the_reference(signed_in, capsys):
    definition = walkers({"name": "Plain"}, PLUGGED, **TINY)
    assert lab.Definition.from_toml(definition.to_toml()) == definition
    schemas = signed_in.get("/api/openapi.json").text
    call_command("reference")
    reference = capsys.readouterr().out
    for key, value in OWN.items():
        assert f"{key} = {value}" in definition.to_toml()
        assert f'"{key}"' in schemas and f"`{key}`" in reference
        assert f'name="settings.{key}"' in signed_in.get("/new/").text
    assert '"bayes"' in schemas and "squatter" not in schemas


def test_the_api_launches_them_and_refuses_a_setting_that_does_not_count(client, owner):
    def launch(**settings):
        body = {"study": "locomotion", "settings": settings}
        return client.post("/api/experiments", body, "application/json", headers=bearer(owner))

    assert launch(learning_trials=1, learner="bayes", reach=0.5).status_code < 300
    assert "counts only when" in launch(reach=0.5).json()["detail"]
    assert "reach" in launch(learning_trials=1, learner="bayes", reach=2).json()["detail"]


def test_methods_versions_and_metrics_are_recorded(experiment, signed_in):
    findings = signed_in.get(f"{experiment.get_absolute_url()}findings/").text
    for words in ("of up to 3 hinges", "within 10% of each", "roaming_bonus = 5.0", "“Bounce”"):
        assert words in findings
    plain, plugged = (run.software for run in experiment.runs.order_by("condition__position"))
    assert plain.keys() == {"locomotion", "mujoco-core", "numpy"}
    packages = {"my-parts": "1.0", f"{MARK}-parts": "1.0", "optuna": version("optuna")}
    assert plugged.items() > (packages | {"learner:bayes": "1", "encoding:legs": "1"}).items()
    for name, columns in (
        ("samples.csv", ["variety", "bounce_mean", "front_size"]),
        ("runs.csv", ["variety", "bounce_mean", "front_size"]),
        ("individuals.csv", ["bounce"]),
    ):
        table = pd.read_csv(io.StringIO(tables(experiment)[name]), index_col="condition")[columns]
        assert table.loc[["Plugged"]].notna().all(axis=None)
        assert table.loc[["Plain"]].isna().all(axis=None)


def test_they_survive_an_archive_and_open_in_a_notebook(experiment, owner, client, tmp_path):
    copy = import_archive(io.BytesIO(archived(experiment)), owner)
    assert results_text(copy) == results_text(experiment)
    assert copy.definition().conditions == experiment.definition().conditions
    (tmp_path / "a.evosite").write_bytes(archived(experiment))
    export = client.get(f"/api/experiments/{copy.pk}/files/export.zip", headers=bearer(owner))
    (tmp_path / "a.zip").write_bytes(export.getvalue())
    for name in ("a.evosite", "a.zip"):
        robot = pickle.loads(pickle.dumps(lab.load(tmp_path / name).champions()[1]))
        assert robot.simulate().fitness == robot.score and robot.metrics["bounce"] > 0
        assert robot.simulate(roaming_bonus=0).fitness == pytest.approx(robot.score - 5, abs=1e-5)
        for idle in ({"longest_leg": 1}, {"niche_width": 1}, {"variety_of": "width"}):
            with pytest.raises(lab.InputError, match="changes nothing in this trial"):
                robot.simulate(**idle)


@pytest.mark.parametrize("is_failing", [False, True])
def test_a_blind_link_shows_all_and_names_no_package(experiment, is_failing, monkeypatch):
    transfer = transfers.start(experiment, {"friction": [0.4]})
    drain()
    if is_failing:
        for method in ("Legs.methods", "Legs.describe", "Legs.files", "Roam.goal"):
            monkeypatch.setattr(f"{MARK}_parts.{method}", lambda *_: {}[MARK])
    link, run = experiment.links.create(blind=True), experiment.runs.get(condition__name="Plugged")
    values = {"run_id": run.pk, "number": run.champion, "suffix": "urdf"}
    values |= {"token": link.token, "answer_id": run.answers.first().pk, "transfer_id": transfer.pk}
    for route in (route for route in routes() if route.startswith(SHARED)):
        for address in addresses(route, **values):
            response = Client().get(address, follow=True)
            assert MARK not in (text := everything_in(response)) and "my-parts" not in text, address
            is_closed = address.endswith(
                ("/ask", "/figure", "/replay", "/discussion", "/claims.csv")
            )
            assert response.status_code == 200 or is_closed or is_failing, address


def test_an_experiment_without_plug_ins_mentions_none(owner, signed_in):
    experiment = finished(walkers(learning_trials=1, **TINY), owner)
    base, run = experiment.get_absolute_url(), experiment.runs.get()
    paths = ("archive", "download/export.zip", "definition/", "findings/", f"runs/{run.pk}/")
    text = "".join(everything_in(signed_in.get(base + path)) for path in paths)
    for word in (MARK, "my-parts", "optuna", "bounce", "niche", "thrift", "longest_leg", "variety"):
        assert word not in text.lower()


def test_a_further_metric_is_no_departure_from_the_paper():
    measured = {"name": "Measured", "metrics": ["variety"], "variety_of": "width"}
    results = lab.run(walkers(measured, {"name": "Learning", "learning_trials": 1}, **TINY))
    first, second = match_arms(results).values()
    assert not first.confounds(second) and not {"metrics", "variety_of"} & {*first.departures}


def test_the_paper_is_not_said_to_have_a_plug_in_s_defaults():
    [match] = match_arms(lab.run(walkers(selection="niches", niche_width=2, **TINY))).values()
    assert "selection" in match.departures and "niche_width" not in match.departures

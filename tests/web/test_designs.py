"""Designs that people make by hand. The design of an experiment is in test_design.py."""

from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from experiments_app.execution import designs, questions
from experiments_app.execution.quota import queued_seconds
from experiments_app.models import Answer, Design, Experiment, Scratch, WorkerStatus
from tests.support.people import AWKWARD, administrator, bearer, person
from tests.support.work import drain

LEG = {"action": "add", "at": [1], "piece": "leg"}


@pytest.fixture
def gecko():
    document = Design().editor.starts()["robogen-gecko"].document
    return document | {"settings": {"engine": "mujoco", "trial_seconds": 1}}


@pytest.fixture
def ada(db):
    WorkerStatus.objects.create(name="one", seen=timezone.now() + timedelta(days=1))
    return person("ada")


def call(client, route, **sent):
    return client.post(f"/design/{route}", sent, "application/json").json()


def change(client, design, **changes):
    kept = {key: design[key] for key in ("id", "revision", "name", "document")}
    return call(client, "change", **kept | changes)


def test_a_design_is_stored_by_its_first_edit_and_then_renamed_downloaded_and_deleted(ada):
    shown = ada.get("/design/?start=revolve2-ant").context["page"]["design"]
    assert (shown["name"], Design.objects.count()) == ("Ant", 0)
    design = change(ada, shown, edit={"action": "remove", "at": [2]})
    design = change(ada, design, name=AWKWARD, is_renamed=True)
    stored = ada.user.designs.get()
    assert (stored.name, stored.document) == (AWKWARD, design["document"])
    for page in ("/design/", "/design/saved/", design["url"], design["url"] + "delete/"):
        assert "機械" in (text := ada.get(page).text)
        assert "<img src=x" not in text
    assert ada.get(f"/design/?copy={stored.pk}").context["design"].document == stored.document

    file = SimpleUploadedFile("Mine.json", ada.get(design["url"] + "robot.json").getvalue())
    again = ada.post("/design/read", {"file": file}).json()
    assert (again["name"], again["document"]) == ("Mine", stored.document)
    ada.post(design["url"] + "delete/")
    assert not Design.objects.exists()


def test_a_stale_page_goes_on_in_a_copy_and_overwrites_nothing(ada, gecko):
    first = call(ada, "change", name="Gecko", document=gecko)
    newer = change(ada, first, edit=LEG)
    assert change(ada, first, edit=LEG)["id"] == first["id"]  # its answer may have been lost
    stale = change(ada, first, edit={"action": "remove", "at": [2]})
    assert stale["name"] == "Gecko (copy)"
    assert Design.objects.get(pk=first["id"]).document == newer["document"]


def test_nobody_else_can_change_or_copy_a_design(ada, gecko):
    design, bob = call(ada, "change", name="Secret", document=gecko), person("bob")
    assert change(bob, design, name="Bob's", is_renamed=True, edit=LEG)["id"] != design["id"]
    assert list(ada.user.designs.values_list("name", "document")) == [("Secret", gecko)]
    assert bob.get(f"/design/?copy={design['id']}").status_code == 404


def test_bad_input_is_refused_with_its_cause_and_stores_nothing(ada, gecko, monkeypatch):
    def read(name, content):
        return ada.post("/design/read", {"file": SimpleUploadedFile(name, content)}).json()["error"]

    assert "a.toml: this looks like a definition" in read("a.toml", b'study = "locomotion"')
    assert "not UTF-8" in read("a.png", b"\x89PNG")
    assert "larger than the limit" in read("a.json", b" " * 1_000_001)
    assert "one core" in read("a.json", b'{"body": [["brick", 0, 0, 0]]}')
    assert "at most 200,000" in call(ada, "change", document={"body": "x" * 10**6})["error"]
    for odd in ({"ids": [1e30] * 6}, {"body": [[[]]]}, {"kit": float("nan")}, {"settings": 1}):
        assert call(ada, "change", document=gecko | odd)["error"]
    assert "hinge" in call(ada, "try", document={"body": gecko["body"][:1]})["error"]
    monkeypatch.setattr(designs, "MAX_DESIGNS", 0)
    assert "Delete some first" in call(ada, "change", document=gecko)["error"]
    assert not Design.objects.exists()


def test_a_trial_is_computed_once_and_its_experiment_shows_nowhere(ada, gecko, settings):
    settings.QUEUE_LIMIT_HOURS = 1e-9
    poll = call(ada, "try", document=gecko)["poll"]
    assert queued_seconds(ada.user.pk) == 0
    boss, scratch = administrator(), Scratch.objects.get().experiment
    for client in (ada, boss):
        assert client.get(scratch.get_absolute_url()).status_code == 404
        assert not client.get("/").context["cards"]
        assert scratch.name not in client.get("/api/experiments", headers=bearer(client.user)).text
    for page in ("/admin/experiments_app/experiment/", "/admin/experiments_app/run/", "/workers/"):
        assert scratch.name not in boss.get(page).text
    assert not ada.user.experiments.exists()
    drain()
    answer = ada.get(poll).json()["answer"]
    assert answer["recording"]["frames"]
    assert call(ada, "try", document=gecko) == {"answer": answer}
    assert call(ada, "try", document=gecko | {"kit": "revolve2"})["poll"] != poll


def test_trials_are_rate_limited_and_do_not_pile_up(ada, gecko, monkeypatch):
    monkeypatch.setattr(questions, "QUESTIONS_A_MINUTE", 1)
    call(ada, "try", document=gecko)
    assert call(ada, "try", document=gecko | {"kit": "revolve2"})["retry_seconds"]
    Answer.objects.update(asked=timezone.now() - timedelta(minutes=11))
    ada.user.delete()
    call(bob := person("bob"), "try", document=gecko)
    drain()
    assert Answer.objects.get().asked_by == f"user {bob.user.pk}"
    assert Experiment.with_hidden.get() == bob.user.scratch.experiment


def test_evolving_launches_once_and_its_champion_can_be_edited(ada, gecko, monkeypatch):
    small = {"population": 3, "offspring": 2, "generations": 2}
    monkeypatch.setattr("experiments_app.lab.locomotion.editing.editor.EVOLVE", small)
    address = call(ada, "change", name="Gecko", document=gecko)["url"] + "experiments"
    for _ in range(2):
        (sequel,) = ada.post(address, {"kind": "evolve"}).json()["sequels"]
    assert (sequel["name"], sequel["status"]) == ("Gecko: evolve from here", "queued")
    drain()
    (sequel,) = ada.get(address).json()["sequels"]
    run = ada.user.experiments.get().runs.get()
    assert run.individuals.first().genome["body"] == gecko["body"]
    link = f"/design/from/{run.experiment_id}/{run.pk}/{run.champion}/body/"
    assert link in ada.get(f"{sequel['url']}runs/{run.pk}/robots/{run.champion}/").text
    assert ada.get(link).context["design"].document == sequel["champion"]["document"]
    ada.post(f"{sequel['url']}delete/")
    assert ada.get(address).json() == {"sequels": []}

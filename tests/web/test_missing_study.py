"""An experiment whose whole study came from a plug-in that has since been removed."""

import pytest

from experiments_app.execution.launch import grow, launch
from experiments_app.execution.worker import Worker
from experiments_app.live.subjects import SUBJECTS, Request
from experiments_app.models import Experiment, Job, Run
from experiments_app.models.fields import encode
from tests.support.definitions import grippers
from tests.support.people import administrator, everything_in
from tests.support.work import drain, finished, results_text, sweep_all

MESSAGE = "The study “vanished” is not installed here"


def remove_study_of(experiment):
    Experiment.objects.filter(pk=experiment.pk).update(study_name="vanished")
    experiment.runs.update(software={"vanished": "1"})
    experiment.jobs.update(software=encode({"vanished": "1"}))
    for extension in experiment.extensions.all():
        extension.before["study"] = "vanished"
        extension.save()
    return Experiment.objects.get(pk=experiment.pk)


@pytest.fixture
def before(owner):
    """With a finished run and a queued one."""
    experiment = finished(grippers(name="Orphan", generations=50), owner)
    grow(experiment, experiment.conditions.all(), replicates=1)
    return experiment


@pytest.fixture
def orphan(before):
    return remove_study_of(before)


def test_other_pages_and_experiments_go_on(signed_in, orphan, owner, settings):
    settings.QUEUE_LIMIT_HOURS = 1
    other = launch(grippers(generations=5), owner)
    drain()
    Worker().heartbeat.beat()
    assert other.runs.get().status == "finished"
    assert MESSAGE in signed_in.get("/").text
    assert "Orphan" in signed_in.get("/", {"q": "vanished"}).text
    assert "needs vanished 1, but has none" in signed_in.get("/workers/").text
    admin = administrator()
    for path in ("experiment/", f"experiment/{orphan.pk}/change/", "run/"):
        assert "Orphan" in admin.get(f"/admin/experiments_app/{path}").text


def test_its_own_pages_say_what_is_missing(signed_in, orphan):
    run = orphan.runs.first()
    robot = f"runs/{run.pk}/robots/{run.champion}/"
    for path in ("", "definition/", "share/", f"runs/{run.pk}/", robot):
        page = signed_in.get(orphan.get_absolute_url() + path)
        assert page.status_code == 200 and "is not installed here" in page.text, path
    for path in ("findings/", "offline.html", "clone/", f"{robot}robot.json"):
        page = signed_in.get(orphan.get_absolute_url() + path)
        assert page.status_code == 409 and "Download the export" in page.text, path


def test_its_results_are_charted_and_exported(before):
    exported = results_text(before)
    orphan = remove_study_of(before)
    assert results_text(orphan) == exported
    options = {"metric": "grasping", "x": "age", "y": "grasping"}
    shown = {name: each.build(Request(orphan, False, options)) for name, each in SUBJECTS.items()}
    assert shown["curves"]["data"] and shown["population"]["data"]
    assert MESSAGE in shown["champion"]["problem"]


def test_a_blind_link_withholds_every_text_among_its_settings(client, orphan):
    condition = orphan.conditions.get()
    orphan.conditions.update(values=condition.values | {"file": "by Ada"})
    link = orphan.links.create(blind=True)
    text = everything_in(client.get(f"{link.get_absolute_url()}download/export.zip"))
    assert "generations = 50" in text and "Ada" not in text


def test_it_cannot_be_resized_but_can_be_cancelled_and_deleted(signed_in, orphan):
    address = orphan.get_absolute_url()
    refusal = signed_in.get(f"{address}grow", {"action": "take-back"}, follow=True)
    assert 'role="alert"' in refusal.text
    signed_in.post(f"{address}act", {"action": "cancel"})
    assert not Job.objects.exists()
    assert "Delete “Orphan”?" in signed_in.get(f"{address}delete/").text
    signed_in.post(f"{address}delete/")
    sweep_all()
    assert not Run.objects.exists()

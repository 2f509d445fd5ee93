import pytest
from django.contrib import admin
from django.urls import reverse

from experiments_app.execution.launch import launch
from experiments_app.models import Experiment, Individual, Job, Role, Run
from tests.support.definitions import grippers
from tests.support.people import administrator, bearer
from tests.support.work import finished, sweep_all

EXPERIMENTS = "/admin/experiments_app/experiment/"


@pytest.fixture
def chief(db):
    return administrator()


def test_every_list_and_its_first_row_open(chief, owner):
    experiment = launch(grippers(), owner)
    link = experiment.links.create()
    experiment.comments.create(signature="owner", text="Hm")
    bearer(owner)
    for model in admin.site._registry:
        listing = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        assert chief.get(listing, {"q": "o"}).status_code == 200
        if row := model.objects.first():
            page = chief.get(f"{listing}{row.pk}/change/")
            assert page.status_code == 200
            assert link.token not in page.text


def test_runs_cannot_be_added_changed_or_deleted(chief, owner):
    run = launch(grippers(), owner).runs.get()
    for path in ("add/", f"{run.pk}/change/", f"{run.pk}/delete/"):
        assert chief.post(f"/admin/experiments_app/run/{path}", {"post": "yes"}).status_code == 403


def test_an_experiment_can_be_handed_to_another_owner(chief, owner):
    experiment = launch(grippers(), owner)
    no_members = {"memberships-TOTAL_FORMS": 0, "memberships-INITIAL_FORMS": 0}
    fields = {"name": "Inherited", "owner": chief.user.pk, "seed": 99} | no_members
    chief.post(f"{EXPERIMENTS}{experiment.pk}/change/", fields)
    changed = Experiment.objects.get()
    assert (changed.name, changed.owner, changed.seed) == ("Inherited", chief.user, 1)
    assert changed.access_revision > experiment.access_revision


def test_a_collaborator_who_is_handed_the_experiment_is_listed_once(chief, owner):
    experiment = launch(grippers(), owner)
    experiment.memberships.create(user=chief.user, role=Role.EDITOR)
    no_changes = {"memberships-TOTAL_FORMS": 0, "memberships-INITIAL_FORMS": 0}
    fields = {"name": "Inherited", "owner": chief.user.pk} | no_changes
    chief.post(f"{EXPERIMENTS}{experiment.pk}/change/", fields)
    page = chief.get(f"{experiment.get_absolute_url()}share/").text
    assert page.count("<strong>administrator</strong>") == 1


def test_cancelling_takes_the_work_off_the_queue(chief, owner):
    chosen = launch(grippers(), owner).pk
    chief.post(EXPERIMENTS, {"action": "cancel", "_selected_action": chosen})
    assert Run.objects.get().status == "cancelled"
    assert not Job.objects.exists()


def test_deleting_takes_runs_and_robots_along(chief, owner):
    first, second = (finished(grippers(generations=3), owner).pk for _ in range(2))
    assert "with all its runs" in chief.get(f"{EXPERIMENTS}{first}/delete/").text
    chief.post(f"{EXPERIMENTS}{first}/delete/", {"post": "yes"})
    chief.post(
        EXPERIMENTS, {"action": "delete_selected", "_selected_action": second, "post": "yes"}
    )
    assert not Experiment.objects.exists()
    sweep_all()
    assert not Individual.objects.exists()


def test_an_account_that_owns_experiments_cannot_be_deleted(chief, owner):
    launch(grippers(), owner)
    page = chief.post(f"/admin/auth/user/{owner.pk}/delete/", {"post": "yes"})
    assert "protected" in page.text

import pytest

from experiments_app.execution import control
from experiments_app.execution.command_line import launch_or_continue
from experiments_app.execution.launch import launch
from experiments_app.models import Experiment, Job, Role, Run
from tests.support.definitions import grippers
from tests.support.people import bearer, person

REFUSAL = "this site allows each user"


@pytest.fixture
def full(owner, settings):
    """The one run that fits the owner's limit, and half a run of room."""
    settings.QUEUE_LIMIT_HOURS = 1.5 * grippers().estimate() / 3600
    return launch(grippers(), owner)


def test_the_form_and_presets_refuse_work_beyond_the_limit(signed_in, full):
    for fields in ({"preset": "walkers-quick"}, {"study": "grasping", "name": "More"}):
        assert REFUSAL in signed_in.post("/new/", fields).text
    assert Experiment.objects.count() == Job.objects.count() == 1


@pytest.mark.parametrize("more", [{"replicates": 1}, {"generations": 3000}])
def test_growing_counts_against_the_owner_and_changes_nothing_if_refused(full, more):
    editor, before = person("bo", full, Role.EDITOR), full.definition()
    fields = {"conditions": full.conditions.get().pk} | more
    assert REFUSAL in editor.post(f"{full.get_absolute_url()}grow", fields, follow=True).text
    assert full.definition() == before


def test_a_retry_needs_room(signed_in, owner, full):
    control.cancel(full, full.runs.all())
    launch(grippers(), owner)
    page = signed_in.post(f"{full.get_absolute_url()}act", {"action": "retry"}, follow=True)
    assert REFUSAL in page.text
    assert full.runs.get().status == "cancelled"


def test_the_api_refuses_too_even_while_the_rest_is_paused(client, owner, full):
    control.pause(full, full.runs.all())
    definition = grippers().to_dict()
    reply = client.post("/api/experiments", definition, "application/json", headers=bearer(owner))
    assert reply.status_code == 400
    assert REFUSAL in reply.json()["detail"]


def test_work_done_makes_room(owner, full):
    full.runs.update(progress=0.6)
    launch(grippers(), owner)
    assert Run.objects.count() == 2


def test_other_users_and_the_command_line_are_not_held_up(full):
    launch(grippers(), person("bo").user)
    launch_or_continue(grippers())
    assert Run.objects.count() == 3

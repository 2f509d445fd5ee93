"""“Go further”, by page and by API."""

import pytest
from django.test import Client

from tests.support.definitions import grippers
from tests.support.people import bearer
from tests.support.site import confirmation
from tests.support.work import drain, finished, tables

JSON = "application/json"


@pytest.fixture
def experiment(owner):
    return finished(grippers({"name": "A"}, {"name": "B"}, generations=20), owner)


def ask(client, experiment, **fields):
    every = {"conditions": [each.pk for each in experiment.conditions.all()]}
    return client.get(f"{experiment.get_absolute_url()}grow", every | fields)


def confirm(client, page):
    return client.post(page.request["PATH_INFO"], confirmation(page.text), follow=True)


def sizes(experiment):
    return [(each.replicates, each.settings.generations) for each in experiment.conditions.all()]


def test_a_cost_that_is_out_of_date_confirms_nothing(signed_in, experiment):
    first, second = (ask(signed_in, experiment, replicates=2) for _ in range(2))
    assert "of CPU time" in first.text
    assert sizes(experiment) == [(1, 20)] * 2
    confirm(signed_in, first)
    assert "has changed since" in confirm(signed_in, second).text
    assert sizes(experiment) == [(3, 20)] * 2


def test_nothing_is_deleted_by_a_form_that_did_not_show_it(signed_in, experiment):
    fields = {"conditions": experiment.conditions.first().pk, "generations": 5}
    page = signed_in.post(f"{experiment.get_absolute_url()}grow", fields)
    assert "will be deleted" in page.text
    assert sizes(experiment) == [(1, 20)] * 2
    confirm(signed_in, page)
    assert sizes(experiment) == [(1, 5), (1, 20)]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"replicates": 7, "conditions": []}, "Choose at least one condition."),
        ({"replicates": 7, "generations": 10**30}, "Should be less than or equal to"),
        ({"replicates": 7, "generations": "many"}, "Enter a whole number."),
        ({"replicates": 7000}, "“A” would have 7,001; the limit is 2,000."),
        ({"generations": 20}, "That is the length already."),
    ],
)
def test_an_error_is_put_in_words_and_keeps_the_form(signed_in, experiment, fields, words):
    page = ask(signed_in, experiment, **fields).text
    assert words in page
    assert 'id="plan"' not in page
    for name in fields.keys() - {"conditions"}:
        assert f'name="{name}" value="{fields[name]}"' in page


def test_replicates_added_after_an_upgrade_say_so(signed_in, owner, experiment):
    experiment.runs.update(software={"grasping": "0"})
    warning = "(grasping 1 instead of 0), so the findings will treat them as a group of their own"
    assert warning in ask(signed_in, experiment, replicates=1).text
    api = Client(headers=bearer(owner))
    reply = api.post(f"/api/experiments/{experiment.pk}/grow", {"replicates": 1}, JSON)
    assert warning in reply.json()["notices"][-1]


def test_the_api_gives_the_cost_and_shortens_only_when_asked_to(owner, experiment):
    api, path = Client(headers=bearer(owner)), f"/api/experiments/{experiment.pk}"
    before = tables(experiment)
    cost = api.get(f"{path}/cost", {"generations": 10**6, "conditions": "B"}).json()
    assert cost["cpu_seconds"] > 1
    assert cost["definition"]["conditions"][1]["generations"] == 10**6
    assert api.post(f"{path}/grow", {"generations": 5}, JSON).status_code == 400
    assert api.post(f"{path}/shorten", {"generations": 50}, JSON).status_code == 400
    assert tables(experiment) == before

    assert "take-back" in api.post(f"{path}/grow", {"generations": 10**6}, JSON).json()["actions"]
    api.post(f"{path}/shorten", {"generations": 50}, JSON)
    drain()
    assert sizes(experiment) == [(1, 50)] * 2
    assert "will be deleted" in api.get(f"{path}/cost?take_back=true").json()["warnings"][0]
    api.post(f"{path}/actions/take-back")
    drain()
    assert tables(experiment) == before

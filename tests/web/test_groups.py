"""Joining a group, sharing with it, and leaving it."""

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from django.contrib.auth.models import User
from django.test import Client

from experiments_app.access import find_access, visible_to
from experiments_app.execution.launch import launch
from experiments_app.live import consumer
from experiments_app.models import Experiment, Group, Role
from tests.support.definitions import grippers
from tests.support.groups import assign, attempt, group_of
from tests.support.people import PASSWORD, administrator, copyable, person
from tests.support.sockets import Page

pytestmark = pytest.mark.django_db


def sign_up(link, name):
    fields = {"username": name, "password1": PASSWORD, "password2": PASSWORD}
    return Client().post(link, fields)


def invitation(lead, group, places=5):
    page = lead.post(f"{group.get_absolute_url()}invitations", {"uses_left": places}, follow=True)
    return copyable(page).removeprefix("http://testserver")


def names(group):
    return set(group.members.values_list("user__username", flat=True))


def role(browser, experiment):
    access = find_access(browser.user, experiment.pk)
    listed = experiment.pk in [each.pk for each in visible_to(browser.user)]
    assert listed == bool(access)
    return access and access.role


def place(group, browser):
    return f"{group.get_absolute_url()}members/{group.members.get(user=browser.user).pk}/"


def remove(browser, group, other):
    return browser.post(f"{place(group, other)}remove/", follow=True)


def test_one_link_serves_newcomers_and_those_with_an_account():
    lecturer, ada = administrator(), person("ada")
    lecturer.post("/groups/", {"name": "Robotics"})
    group = Group.objects.get()
    link, home = invitation(lecturer, group, places=2), group.get_absolute_url()

    assert "Join as ada" in ada.get(link).text
    assert names(group) == {"administrator"}, "opening the link joins nobody"
    assert [ada.post(link).url for _ in range(2)] == [home, home]
    assert f"?next={link}" in Client().get(link).text
    assert sign_up(link, "bo").url == home
    assert names(group) == {"administrator", "ada", "bo"}
    assert not User.objects.get(username="bo").is_superuser

    assert sign_up(link, "cy").status_code == person("di").post(link).status_code == 410
    assert ada.get(link).url == home


def test_only_an_administrator_s_link_makes_accounts(settings):
    lead, chief = person("lead"), administrator()
    group = group_of(lead)
    link = invitation(lead, group)
    assert "makes no accounts" in sign_up(link, "ada").text
    assert not User.objects.filter(username="ada")
    assert link not in chief.get("/people/").text

    page = chief.post("/people/invitations", {"uses_left": 1, "group": group.pk}, follow=True)
    sign_up(copyable(page), "ada")
    settings.OPEN_SIGNUP = True
    sign_up(link, "bo")
    assert names(group) == {"lead", "ada", "bo"}


def test_the_class_s_link_readmits_who_left_but_not_who_was_removed():
    lead, ada, bo = person("lead"), person("ada"), person("bo")
    group = group_of(lead, ada, bo)
    link = invitation(lead, group)
    remove(ada, group, ada)
    remove(lead, group, bo)
    assert (ada.post(link).status_code, bo.post(link).status_code) == (302, 410)
    bo.post(invitation(lead, group))
    assert names(group) == {"lead", "ada", "bo"}


def test_a_group_keeps_a_lead():
    lead, ada = person("lead"), person("ada")
    group = group_of(lead, ada)

    def make(browser, other, wanted):
        return browser.post(f"{place(group, other)}role", {"role": wanted}, follow=True)

    assert "needs a lead" in remove(lead, group, lead).text
    assert "needs a lead" in make(lead, lead, "member").text
    make(lead, ada, "lead")
    assert "You have left" in remove(lead, group, lead).text
    assert [str(each) for each in group.leads()] == ["ada"]


def test_an_experiment_is_shared_with_a_group_in_one_step():
    lead, ada, bo, late = (person(name) for name in ("lead", "ada", "bo", "late"))
    group, foreign = group_of(lead, ada, bo), group_of(late, name="Foreign")
    experiment = launch(grippers(name="Mine"), ada.user)
    share = f"{experiment.get_absolute_url()}share/groups"
    assert role(lead, experiment) is None

    ada.post(share, {"group": foreign.pk, "role": Role.VIEWER})
    assert role(late, experiment) is None
    experiment.memberships.create(user=lead.user, role=Role.EDITOR)
    ada.post(share, {"group": group.pk, "role": Role.VIEWER})
    group.members.create(user=late.user)
    assert [role(each, experiment) for each in (lead, bo, late)] == [
        Role.EDITOR,
        *[Role.VIEWER] * 2,
    ]
    assert "Mine" in bo.get("/").text
    assert "Mine" in bo.get(group.get_absolute_url()).text

    ada.post(share, {"group": group.pk, "role": Role.EDITOR})
    assert role(bo, experiment) == Role.EDITOR
    ada.post(f"{share}/{group.pk}/remove")
    assert role(bo, experiment) is None


def test_handing_an_experiment_over_takes_it_out_of_the_group():
    lead, ada, heir = person("lead"), person("ada"), person("heir")
    group = group_of(lead, ada)
    experiment = attempt(ada, assign(group, grippers()))
    ada.post(f"{experiment.get_absolute_url()}share/groups", {"group": group.pk, "role": 2})
    fields = {"memberships-TOTAL_FORMS": 0, "memberships-INITIAL_FORMS": 0}
    address = f"/admin/experiments_app/experiment/{experiment.pk}/change/"
    administrator().post(address, fields | {"name": "Try", "owner": heir.user.pk})
    assert [role(each, experiment) for each in (lead, ada, heir)] == [None, None, Role.OWNER]


@pytest.mark.django_db(transaction=True)
def test_every_way_out_closes_open_pages_at_once_and_loses_no_work(monkeypatch):
    monkeypatch.setattr(consumer, "RECHECK_SECONDS", 1e6)
    lead, second, ada, bo = (person(name) for name in ("lead", "second", "ada", "bo"))
    # Who watches, whether the attempt or the shared experiment, who acts, and how.
    ways = [
        (bo, "shared", bo, "{bo}remove/"),
        (bo, "shared", lead, "{bo}remove/"),
        (bo, "shared", ada, "{ada}remove/"),
        (bo, "shared", lead, "{group}delete/"),
        (lead, "attempt", ada, "{ada}remove/"),
        (second, "attempt", lead, "{second}role"),
        (second, "attempt", second, "{second}remove/"),
        (lead, "attempt", lead, "{assignment}delete/"),
        (lead, "attempt", lead, "{group}delete/"),
    ]

    async def closing_code(watcher, experiment, actor, address):
        async with Page(watcher, experiment) as page:
            await page.watch("status")
            await page.update()
            await sync_to_async(actor.post)(address)
            return await page.closing_code()

    for watcher, kind, actor, action in ways:
        group = group_of(lead, ada, bo)
        group.members.create(user=second.user, is_lead=True)
        assignment = assign(group, grippers())
        if kind == "attempt":
            experiment = attempt(ada, assignment)
        else:
            experiment = launch(grippers(), ada.user)
            experiment.group_shares.create(member=group.members.get(user=ada.user), role=2)
        places = {each.user.username: place(group, each) for each in (second, ada, bo)}
        address = action.format(
            group=group.get_absolute_url(), assignment=assignment.get_absolute_url(), **places
        )
        code = async_to_sync(closing_code)(watcher, experiment, actor, address)
        assert code == consumer.ACCESS_ENDED
        assert (role(watcher, experiment), role(ada, experiment)) == (None, Role.OWNER)
        assert experiment.runs.get().status == "queued"
    assert Experiment.objects.count() == len(ways)


def test_an_administrator_is_told_which_experiments_are_private():
    chief, ada = administrator(), person("ada")
    launch(grippers(name="Diary"), ada.user)
    assert "1 private experiment" in chief.get("/people/").text
    attempt(ada, assign(group_of(chief, ada), grippers()), name="Handed in")
    assert '2 experiments (<a href="/?q=ada">1 open to you</a>)' in chief.get("/people/").text
    found = chief.get("/?q=ada").text
    assert ("Handed in" in found, "Diary" in found) == (True, False)
    assert "Handed in" not in chief.get("/").text


def test_somebody_alone_on_their_own_computer_sees_nothing_of_groups(settings):
    settings.ALLOWED_HOSTS = ["localhost", "testserver"]
    alone = administrator()
    experiment = launch(grippers(), alone.user)

    def mentions(host):
        pages = ("/", "/new/", f"{experiment.get_absolute_url()}share/")
        return sum("groups" in alone.get(page, headers={"host": host}).text for page in pages)

    assert (mentions("localhost"), mentions("testserver")) == (0, 3)
    person("company")
    assert mentions("localhost") == 3

import asyncio
from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from django.test import Client
from django.utils import timezone

from experiments_app.execution.launch import launch
from experiments_app.live.consumer import ACCESS_ENDED
from experiments_app.models import Role
from tests.support.definitions import grippers
from tests.support.people import person
from tests.support.site import evosite
from tests.support.sockets import Page

live = pytest.mark.django_db(transaction=True)


@pytest.fixture
def experiment(owner):
    return launch(grippers(), owner)


@pytest.fixture
def base(experiment):
    return experiment.get_absolute_url()


def roles(experiment):
    return dict(experiment.memberships.values_list("user__username", "role"))


def test_names_are_added_as_people_type_them_and_roles_can_change(signed_in, experiment, base):
    person("Ana"), person("bo")
    signed_in.post(f"{base}share/members", {"names": " ana,BO;\r\n owner, ", "role": Role.VIEWER})
    signed_in.post(f"{base}share/members", {"names": "bo", "role": Role.EDITOR})
    assert roles(experiment) == {"Ana": Role.VIEWER, "bo": Role.EDITOR}


@pytest.mark.parametrize(
    ("names", "role", "cause"),
    [("bo, nobody", Role.VIEWER, "no account called “nobody”"), ("bo", Role.OWNER, "valid choice")],
)
def test_an_unknown_name_or_role_adds_nobody(signed_in, experiment, base, names, role, cause):
    person("bo")
    page = signed_in.post(f"{base}share/members", {"names": names, "role": role}, follow=True)
    assert cause in page.text
    assert not roles(experiment)


def test_adding_an_editor_again_keeps_their_role_but_the_button_changes_it(
    signed_in, experiment, base
):
    editor, _ = person("bo", experiment, Role.EDITOR), person("cy")
    fields = {"names": "bo cy", "role": Role.VIEWER}
    assert (
        "Still an editor: bo." in signed_in.post(f"{base}share/members", fields, follow=True).text
    )
    assert roles(experiment) == {"bo": Role.EDITOR, "cy": Role.VIEWER}
    signed_in.post(f"{base}share/members/{editor.user.pk}/role", {"role": Role.VIEWER})
    assert roles(experiment)["bo"] == Role.VIEWER


def test_a_refused_form_keeps_what_was_typed(signed_in, base):
    page = signed_in.post(f"{base}share/members", {"names": "bo, nobody", "role": Role.EDITOR}).text
    assert 'value="bo, nobody"' in page
    assert f'value="{Role.EDITOR}" selected' in page
    page = signed_in.post(
        f"{base}share/links", {"label": "Review", "expires": 2, "blind": "on"}
    ).text
    assert 'value="Review"' in page
    assert 'id="id_blind" checked' in page


def test_an_address_that_only_takes_forms_says_so(signed_in, base):
    page = signed_in.get(f"{base}comments")
    assert (page.status_code, page["Allow"]) == (405, "POST")
    assert "Go to your experiments" in page.text


def test_a_collaborator_can_leave(experiment, base):
    viewer = person("bo", experiment, Role.VIEWER)
    viewer.post(f"{base}share/members/{viewer.user.pk}/remove")
    assert viewer.get(base).status_code == 404


def test_only_the_owner_sees_the_links(signed_in, experiment, base):
    signed_in.post(f"{base}share/links", {"label": "For review", "expires": 7, "blind": "on"})
    link = experiment.links.get()
    assert link.blind
    assert timedelta(days=6) < link.expires - timezone.now() < timedelta(days=7)
    assert len(link.token) >= 32
    assert f"http://testserver/shared/{link.token}/" in signed_in.get(f"{base}share/").text
    assert link.token not in person("bo", experiment, Role.EDITOR).get(f"{base}share/").text


def test_a_shared_page_is_not_indexed_cached_by_proxies_or_named_in_referrers(client, experiment):
    response = client.get(experiment.links.create().get_absolute_url())
    assert "noindex" in response["X-Robots-Tag"]
    assert "private" in response["Cache-Control"]
    assert response["Referrer-Policy"] == "same-origin"


def test_a_link_is_read_only_even_for_the_owner(signed_in, experiment):
    assert "<form" not in signed_in.get(experiment.links.create().get_absolute_url()).text


def test_the_share_tab_says_when_links_work_only_on_this_computer(signed_in, base, settings):
    def page():
        return signed_in.get(f"{base}share/", headers={"host": "localhost:8000"}).text

    assert "reachable only from this computer" in page()
    assert 'href="#offline"' in page()
    settings.ALLOW_HTTP = True
    assert "Open it by its network address" in page()
    settings.SITE_URL = "https://evosite.example.org"
    assert "this computer" not in page()


@pytest.mark.parametrize("path", ["/", "/sign-in/", "/api/docs", "/admin/login/", "/nowhere"])
def test_pages_carry_a_content_security_policy(signed_in, path):
    policy = signed_in.get(path)["Content-Security-Policy"]
    assert "default-src 'self'" in policy
    assert "unsafe" not in policy.partition("script-src")[2].partition(";")[0]


def test_the_deployment_check_is_clean_with_an_https_address(tmp_path):
    options = ("check", "--deploy", "--fail-level=WARNING")
    done = evosite(tmp_path, *options, EVOSITE_URL="https://evosite.example.org")
    assert (done.returncode, done.stderr) == (0, "")


def test_https_is_demanded_for_this_host_alone(tmp_path):
    code = (
        "from django.test import Client;"
        "print(Client().get('/nowhere', secure=True, HTTP_HOST='localhost').headers)"
    )
    done = evosite(tmp_path, "shell", "-c", code, EVOSITE_URL="https://evosite.example.org")
    assert "'Strict-Transport-Security': 'max-age=31536000'" in done.stdout


def closes_when(client, place, change):
    async def visit():
        async with Page(client, place) as page:
            await page.watch("runs")
            await page.update()
            await asyncio.sleep(0.25)  # past the check that follows every connection
            await sync_to_async(change)()
            return await page.closing_code()

    return async_to_sync(visit)() == ACCESS_ENDED


@live
def test_revoking_a_link_closes_its_websockets(signed_in, experiment, base):
    link = experiment.links.create()
    assert closes_when(
        Client(), link, lambda: signed_in.post(f"{base}share/links/{link.pk}/revoke")
    )


@live
def test_a_link_s_websockets_close_when_it_expires(experiment):
    link = experiment.links.create()

    def expire_shortly():
        link.expires = timezone.now() + timedelta(seconds=0.5)
        link.save()

    assert closes_when(Client(), link, expire_shortly)


@live
def test_removing_a_collaborator_closes_their_websockets(signed_in, experiment, base):
    viewer = person("bo", experiment, Role.VIEWER)
    address = f"{base}share/members/{viewer.user.pk}/remove"
    assert closes_when(viewer, experiment, lambda: signed_in.post(address))

from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from experiments_app.execution.launch import launch
from experiments_app.models import ApiToken, Invitation
from tests.support.definitions import grippers
from tests.support.people import PASSWORD, administrator, bearer, copyable, person

pytestmark = pytest.mark.django_db

NEW_PASSWORD = "another pass phrase"


def join(address, name):
    return Client().post(address, {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def sign_in(name, password=PASSWORD, address="/sign-in/", **extra):
    return Client().post(address, {"username": name, "password": password}, **extra).status_code


def lock_out(name, address="/sign-in/"):
    return [sign_in(name, "wrong", address) for _ in range(8)]


def test_the_first_account_administers_the_site_and_owns_what_ran_before():
    experiment, link = launch(grippers(), None), Invitation.for_first_account().get_absolute_url()
    join(link, "first")
    experiment.refresh_from_db()
    assert experiment.owner.is_superuser
    assert join(link, "second").status_code == 410
    assert Invitation.for_first_account() is None


def test_one_invitation_admits_a_class_of_its_size_as_ordinary_users():
    form = {"label": "Class", "uses_left": 2, "expires": 7}
    link = copyable(administrator().post("/people/invitations", form, follow=True))
    assert join(link, "administrator").status_code == 200  # a taken name uses no place
    assert [join(link, name).status_code for name in "abc"] == [302, 302, 410]
    assert not User.objects.get(username="a").is_staff


def test_an_expired_or_withdrawn_invitation_admits_nobody():
    expired, withdrawn = (
        Invitation.objects.create(expires=timezone.now()),
        Invitation.objects.create(),
    )
    administrator().post(f"/people/invitations/{withdrawn.pk}/withdraw")
    assert {join(each.get_absolute_url(), "a").status_code for each in (expired, withdrawn)} == {
        410
    }


def test_a_bad_invitation_form_says_why_and_keeps_its_text():
    page = administrator().post("/people/invitations", {"label": "Class", "uses_left": 0})
    assert 'value="Class"' in page.text
    assert "People: Ensure this value is greater than or equal to 1" in page.text


def test_open_sign_up_never_makes_the_first_account(settings, client):
    settings.OPEN_SIGNUP = True
    assert join("/sign-up/", "early").status_code == 404
    administrator()
    assert "/sign-up/" in client.get("/sign-in/").text
    join("/sign-up/", "later")
    assert not User.objects.get(username="later").is_staff


def test_changing_a_password_signs_out_other_browsers_but_not_this_one():
    here, elsewhere = person("a"), Client()
    elsewhere.force_login(here.user)
    new = {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    assert here.post("/password/", new | {"old_password": "wrong"}).status_code == 200
    here.post("/password/", new | {"old_password": PASSWORD})
    assert (here.get("/").status_code, elsewhere.get("/").status_code) == (200, 302)
    assert sign_in("a", NEW_PASSWORD) == 302


def test_a_reset_link_works_once_and_ends_sessions_tokens_and_the_lockout(client):
    chief, old = administrator(), person("a")
    token = bearer(old.user)
    lock_out("a")
    link = copyable(chief.post(f"/people/{old.user.pk}/reset"))
    new = {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    client.post(client.get(link).url, new)
    assert (client.get("/").status_code, old.get("/").status_code) == (200, 302)
    assert client.get("/api/experiments", headers=token).status_code == 401
    assert sign_in("a", NEW_PASSWORD) == 302
    assert "no longer works" in Client().get(link).text


def test_a_new_reset_link_ends_the_old_one_even_if_that_is_open(client):
    chief, address = administrator(), f"/people/{person('a').user.pk}/reset"
    old = copyable(chief.post(address))
    opened = client.get(old).url
    new = copyable(chief.post(address))
    assert "no longer works" in Client().get(old).text
    assert "no longer works" in client.get(opened).text
    assert "New password" in Client().get(new, follow=True).text


def test_changing_a_password_by_command_ends_the_lockout(monkeypatch):
    person("Ana")
    assert lock_out("Ana")[-1] == 429
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW_PASSWORD)
    call_command("changepassword", "Ana")
    assert sign_in("Ana", NEW_PASSWORD) == 302


@pytest.mark.parametrize("address", ["/sign-in/", "/admin/login/"])
def test_a_name_signs_in_and_locks_out_in_any_letter_case(address):
    person("Ana", is_staff=True)
    assert sign_in("aNA", address=address) == 302
    assert [sign_in(name, "wrong", address) for name in ["ana", "ANA"] * 4][-1] == 429
    assert sign_in("anA", address=address) == 429


def test_names_that_differ_only_in_case_each_keep_their_account(client):
    for user in (person("Ana").user, person("ana").user):
        page = client.post("/sign-in/", {"username": user.username, "password": PASSWORD})
        assert page.wsgi_request.user == user


def test_staff_who_are_not_administrators_cannot_reset_a_password():
    chief = administrator().user
    assert person("a", is_staff=True).post(f"/people/{chief.pk}/reset").status_code == 403


@pytest.mark.parametrize("address", ["/sign-in/", "/admin/login/"])
def test_wrong_passwords_lock_out_one_name_at_one_address_for_a_while(address):
    person("a", is_staff=True), person("classmate", is_staff=True)
    assert lock_out("a", address) == [200] * 7 + [429]
    assert sign_in("a", address=address) == sign_in(" a ") == 429
    assert sign_in("classmate", address=address) == 302
    assert sign_in("a", address=address, REMOTE_ADDR="192.0.2.7") == 302
    assert "wrong" not in str(list(AccessAttempt.objects.values()))
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=11))
    assert sign_in("a", address=address) == 302


def test_the_lockout_page_says_for_how_long(client):
    lock_out("a")
    assert "for 10 min" in client.post("/sign-in/", {"username": "a", "password": "x"}).text


def test_a_token_is_shown_once_stored_hashed_and_can_be_revoked(signed_in, client):
    made = signed_in.post("/tokens/", {"name": "Notebook"})
    secret = copyable(made)
    assert "no-store" in made["Cache-Control"]
    assert secret not in signed_in.get("/tokens/").text + str(list(ApiToken.objects.values()))
    headers = {"Authorization": f"Bearer {secret}"}
    assert client.get("/api/experiments", headers=headers).status_code == 200
    assert "last used" in signed_in.get("/tokens/").text
    signed_in.post(f"/tokens/{ApiToken.objects.get().pk}/revoke")
    assert client.get("/api/experiments", headers=headers).status_code == 401


def test_a_deactivated_account_s_token_stops_working(owner, client):
    headers = bearer(owner)
    User.objects.update(is_active=False)
    assert client.get("/api/experiments", headers=headers).status_code == 401

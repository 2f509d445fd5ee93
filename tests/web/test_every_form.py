"""Every POST route, sent twice and with an ended session. A new one needs an entry in FORMS."""

from contextlib import contextmanager
from pathlib import Path

import pytest
from django.contrib.sessions.models import Session
from django.db import transaction

from experiments_app.models import Role, Submission
from tests.support.browsers import Browser
from tests.support.definitions import grippers
from tests.support.people import AWKWARD, PASSWORD
from tests.support.routes import MEMBERS, SHARED, addresses
from tests.web.test_every_route import (
    ASSIGNMENT,
    DESIGN,
    GROUP,
    ROBOT,
    RULES,
    RUN,
    SPIDER,
    TRANSFER,
    noting_writes,
    populate,
)

ARCHIVE = Path(__file__).parents[1] / "data/archives/grippers-1.evosite"
NEW_ACCOUNT = {"username": "newcomer", "password1": PASSWORD, "password2": PASSWORD}
NEW_PASSWORD = {"new_password1": "another pass phrase", "new_password2": "another pass phrase"}
HOMEWORK = {"name": "Homework", "budget_minutes": 1000}

# Who sends it, and fields with which it succeeds. "{name}" is one of the world's values.
FORMS = {
    "new/": ("owner", {"preset": "grippers-quick"}),
    "new/file": ("owner", {"definition": grippers().to_toml().encode()}),
    "new/archive": ("owner", {"archive": ARCHIVE.read_bytes()}),
    "sign-in/": (None, {"username": "owner", "password": PASSWORD}),
    "sign-out/": ("owner", {}),
    "sign-up/": (None, NEW_ACCOUNT),
    "join/<slug:token>/": (None, NEW_ACCOUNT),
    "reset/<uidb64>/<token>/": (None, NEW_PASSWORD),
    "password/": ("owner", NEW_PASSWORD | {"old_password": PASSWORD}),
    "tokens/": ("owner", {"name": "Notebook"}),
    "tokens/<int:token_id>/revoke": ("owner", {}),
    "people/invitations": ("administrator", {"uses_left": 3}),
    "people/invitations/<int:invitation_id>/withdraw": ("administrator", {}),
    "people/<int:user_id>/reset": ("administrator", {}),
    "admin/auth/group/add/": ("administrator", {"name": "Class"}),  # for all of the admin's
    MEMBERS + "share/members": ("owner", {"names": "stranger", "role": 2}),
    MEMBERS + "share/members/<int:user_id>/role": ("owner", {"role": 3}),
    MEMBERS + "share/members/<int:user_id>/remove": ("owner", {}),
    MEMBERS + "share/groups": ("owner", {"group": "{group_id}", "role": 2}),
    MEMBERS + "share/groups/<int:group_id>/remove": ("owner", {}),
    MEMBERS + "share/links": ("owner", {"label": "Review"}),
    MEMBERS + "share/links/<int:link_id>/revoke": ("owner", {}),
    MEMBERS + "notes/": ("editor", {"notes": AWKWARD, "before": ""}),
    MEMBERS + "comments": ("viewer", {"text": AWKWARD}),
    MEMBERS + "comments/<int:comment_id>/delete": ("viewer", {}),
    MEMBERS + "act": ("editor", {"action": "pause"}),
    MEMBERS + RUN + "act": ("editor", {"action": "pause"}),
    MEMBERS + "grow": ("editor", {"conditions": "{condition_id}", "replicates": 2}),
    MEMBERS + TRANSFER + "/act": ("editor", {"action": "delete"}),
    MEMBERS + "transfers/new": ("editor", {"friction": "0.5"}),
    MEMBERS + "rename": ("editor", {"name": "Renamed"}),
    MEMBERS + "delete/": ("owner", {}),
    DESIGN + "delete/": ("owner", {}),
    "groups/": ("owner", {"name": "Lab"}),
    GROUP + "rename": ("lead", {"name": "Renamed"}),
    GROUP + "delete/": ("lead", {}),
    GROUP + "invitations": ("lead", {"uses_left": 3}),
    GROUP + "invitations/<int:invitation_id>/withdraw": ("lead", {}),
    GROUP + "members/<int:member_id>/role": ("lead", {"role": "lead"}),
    GROUP + "members/<int:member_id>/remove/": ("classmate", {}),
    GROUP + "assignments/new/": ("lead", HOMEWORK | {"toml": 'study = "grasping"'}),
    ASSIGNMENT + "attempt/": ("classmate", {"name": "Try"}),
    ASSIGNMENT + "edit/": ("lead", HOMEWORK),
    ASSIGNMENT + "delete/": ("lead", {}),
}
ONLY_SHOWS_A_FORM = {"new/file"}
# A script may repeat these. An estimate changes nothing, and a repeated question has one answer.
SCRIPTS = {
    "new/estimate",
    *("design/change", "design/read", "design/try", DESIGN + "experiments"),
    ASSIGNMENT + "attempt/estimate",
    ASSIGNMENT + "figure",
    MEMBERS + ROBOT + "ask",
    SHARED + ROBOT + "ask",
}
SCRIPTS |= {way + end for way in (MEMBERS, SHARED) for end in (TRANSFER + "/replay", "figure")}


@pytest.fixture
def world(db, settings):
    settings.OPEN_SIGNUP = True
    world = populate(SPIDER)
    owner = world.visitors["owner"].user
    in_class = owner.places.get(group=world.values["group_id"])
    in_class.shares.create(experiment_id=world.values["experiment_id"], role=Role.EDITOR)
    return world


def open_form(world, route):
    """A browser, and what it would send."""
    sender, fields = FORMS[route]
    browser = Browser(sender and world.visitors[sender].user)
    secret = world.secrets.get(route.partition("/")[0])
    (address,) = addresses(route, token=secret, **world.values)
    if route.startswith("reset/"):
        address = browser.get(address).url
    known = {f"{{{name}}}": value for name, value in world.values.items()}
    typed = {name: known.get(value, value) for name, value in fields.items()}
    return browser, (address, browser.fresh_token(), typed)


@contextmanager
def undone(route):
    with transaction.atomic():
        try:
            yield
        except Exception as error:
            error.add_note(f"in {route}")
            raise
        transaction.set_rollback(True)


def changes(send, *arguments):
    """The response, and the writes that it took, without their values."""
    with noting_writes() as writes:
        response = send(*arguments)
    statements = (tuple(sql.split()[:3]) for sql in writes)
    return response, [
        words for words in statements if f'"{Submission._meta.db_table}"' not in words
    ]


def outcome(response):
    cookies = {name: cookie.value for name, cookie in response.cookies.items()}
    return response.status_code, dict(response.headers), cookies, response.content


def test_every_post_route_is_covered():
    # The API has no sessions, and a program means each of its calls.
    posts = {route for route in RULES if "POST" in RULES[route] and not route.startswith("api/")}
    assert posts == FORMS.keys() - {"sign-up/", "admin/auth/group/add/"} | SCRIPTS


def test_a_form_sent_twice_acts_once_and_gets_the_same_answer(world):
    for route in FORMS:
        with undone(route):
            browser, form = open_form(world, route)
            missed_the_answer = browser.twin()
            first, done = changes(browser.send, *form)
            assert first.status_code in {200, 302}
            assert bool(done) == (route not in ONLY_SHOWS_A_FORM)
            for again in (missed_the_answer, browser):
                second, done = changes(again.send, *form)
                assert (outcome(second), done) == (outcome(first), [])


def end_session(browser, name):
    Session.objects.all().delete()


def forget_cookies(browser, name):
    browser.cookies.clear()


def sign_in_in_another_tab(browser, name):
    end_session(browser, name)
    browser.send("/sign-in/", browser.fresh_token(), {"username": name, "password": PASSWORD})


@pytest.mark.parametrize("interrupt", [end_session, forget_cookies, sign_in_in_another_tab])
def test_a_form_that_outlives_its_session_waits_for_a_sign_in_and_a_yes(world, interrupt):
    for route, (sender, fields) in FORMS.items():
        if not sender or "password" in route or route == "sign-out/":
            continue
        with undone(route):
            browser, form = open_form(world, route)
            expected, expected_changes = changes(browser.send, *form)
        with undone(route):
            browser, form = open_form(world, route)
            interrupt(browser, sender)
            page, done = changes(browser.send, *form)
            assert (page.status_code, done) == (403, [])
            if interrupt is not sign_in_in_another_tab:
                page = browser.submit(page, username=sender, password="mistyped")
                page = browser.submit(page, username=sender, password=PASSWORD)
            assert f"Send as {sender}" in page.text
            sent, done = changes(browser.submit, page)
            if any(isinstance(value, bytes) for value in fields.values()):
                assert "choose it again" in page.text
                assert "Choose a" in (browser.get(sent.url) if "Location" in sent else sent).text
            else:
                assert (sent.status_code, done) == (expected.status_code, expected_changes)
                held = {name: sent.wsgi_request.POST[name] for name in fields}
                assert held == {name: str(value) for name, value in form[2].items()}


def test_an_outdated_form_with_a_password_is_asked_for_again(world):
    for route, (_, fields) in FORMS.items():
        if any("password" in name for name in fields):
            with undone(route):
                browser, form = open_form(world, route)
                forget_cookies(browser, None)
                response, done = changes(browser.send, *form)
                assert not done
                page = browser.get(response.url, follow=True)
                assert "nothing was changed" in page.text
                assert "pass phrase" not in page.text


@pytest.mark.parametrize("interrupt", [end_session, forget_cookies])
def test_signing_out_of_an_ended_session_just_leads_to_sign_in(world, interrupt):
    browser, form = open_form(world, "sign-out/")
    interrupt(browser, None)
    assert browser.send(*form).url == "/sign-in/"


def test_a_script_is_told_in_json_that_its_page_is_out_of_date(world):
    for route in SCRIPTS:
        (address,) = addresses(route, token=world.visitors["link holder"].token, **world.values)
        needs_session = not route.startswith(SHARED)
        for interrupt in [sign_in_in_another_tab] + [end_session] * needs_session:
            browser = Browser(world.visitors["owner"].user)
            token = browser.fresh_token()
            interrupt(browser, "owner")
            refusal = browser.send(address, token, {})
            assert (refusal.status_code, list(refusal.json())) == (403, ["error"])


@pytest.mark.parametrize("origin", ["https://elsewhere.example", "http://testserver:81", "null"])
def test_a_form_from_another_site_is_neither_done_nor_offered_for_sending(world, origin):
    for route in FORMS:
        browser, (address, _, fields) = open_form(world, route)
        browser.defaults["HTTP_ORIGIN"] = origin
        page, done = changes(browser.send, address, "x" * 64, fields)
        assert (page.status_code, done) == (403, []), route
        assert "That form was refused" in page.text
        assert address not in page.text.partition("<main")[2]

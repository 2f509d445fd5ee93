"""What counts as a repeat of a form, and what does not."""

import re
from datetime import timedelta

import pytest
from django.conf import settings
from django.utils import timezone

from experiments_app.execution.launch import launch
from experiments_app.guards.submissions import once
from experiments_app.models import ApiToken, Submission
from tests.support.browsers import Browser
from tests.support.definitions import grippers
from tests.support.people import PASSWORD, copyable, person


@pytest.fixture
def browser(owner):
    return Browser(owner)


@pytest.fixture
def experiment(owner):
    return launch(grippers(), owner)


def test_a_fresh_page_an_edit_or_a_later_return_acts_again(browser, experiment):
    address, token = f"{experiment.get_absolute_url()}comments", browser.fresh_token()
    browser.send(address, browser.fresh_token(), {"text": "Yes"})
    browser.send(address, token, {"text": "Yes"})
    browser.send(address, token, {"text": "Yes!"})
    assert Submission.objects.get().expires < timezone.now() + timedelta(minutes=2)
    Submission.objects.update(expires=timezone.now())
    browser.send(address, token, {"text": "Yes!"})
    assert experiment.comments.count() == 4


def test_one_page_can_pause_resume_and_pause(browser, experiment):
    token, states = browser.fresh_token(), []
    for action in ("pause", "resume", "pause"):
        browser.send(f"{experiment.get_absolute_url()}act", token, {"action": action})
        states.append(experiment.runs.get().status)
    assert states == ["paused", "queued", "paused"]


def test_a_file_that_was_edited_is_read_again(browser):
    token = browser.fresh_token()
    for name in ("Alpha", "Gamma"):
        file = grippers(name=name).to_toml().encode()
        assert name in browser.send("/new/file", token, {"definition": file}).text


def test_a_refused_form_can_be_sent_again_once_its_cause_is_gone(browser, experiment):
    address = f"{experiment.get_absolute_url()}share/members"
    form = (address, browser.fresh_token(), {"names": "bo", "role": 2})
    assert browser.send(*form).status_code == 400
    person("bo")
    browser.send(*form)
    assert experiment.memberships.exists()


def test_a_new_token_survives_reloads_but_is_not_stored_or_shown_to_others(browser):
    form = ("/tokens/", browser.fresh_token(), {"name": "Notebook"})
    secret = copyable(browser.send(*form))
    stored = Submission.objects.get()
    assert stored.expires > timezone.now() + timedelta(hours=1)
    assert not re.search(b"evosite_|Notebook", bytes(stored.answer))
    browser.send("/new/", browser.fresh_token(), {"preset": "grippers-quick"})
    assert copyable(browser.send(*form)) == secret
    browser.send("/sign-out/", browser.fresh_token(), {})
    assert secret not in browser.send(*form).text
    assert ApiToken.objects.count() == 1


def test_one_browser_s_sign_in_is_not_repeated_for_another(db):
    person("a")
    first, second = Browser(), Browser()
    form = ("/sign-in/", first.fresh_token(), {"username": "a", "password": PASSWORD})
    first.send(*form)
    second.fresh_token()
    assert settings.SESSION_COOKIE_NAME not in second.send(*form).cookies


def test_a_form_whose_first_request_was_cut_off_is_not_done_blindly(browser, monkeypatch):
    form = ("/tokens/", browser.fresh_token(), {"name": "Notebook"})
    browser.send(*form)
    Submission.objects.update(answer=b"")
    monkeypatch.setattr(once, "WAIT_SECONDS", 0.1)
    assert "See whether it took effect" in browser.send(*form).text
    assert ApiToken.objects.count() == 1

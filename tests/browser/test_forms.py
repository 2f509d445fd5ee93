"""Forms under a real pointer: clicked twice, and sent after the session has ended."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.definitions import grippers
from tests.support.people import copyable
from tests.support.site import PASSWORD, USERNAME


@pytest.fixture(scope="module")
def path(site):
    return site.finish(grippers(generations=2))


def click_twice(page, name):
    """The second click comes when the first request has been answered, but before that shows."""
    button = page.get_by_role("button", name=name, exact=True)
    button.scroll_into_view_if_needed()
    box = button.bounding_box()
    middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def lose_first_answer(route):
        if route.request.method == "POST":
            route.fetch(max_redirects=0)
            route.fulfill(status=204)
        else:
            route.continue_()

    page.route("**", lose_first_answer)
    with page.expect_response(lambda response: response.status == 204):
        page.mouse.click(*middle)
    page.unroute("**")
    with page.expect_navigation():
        page.mouse.click(*middle)


def test_a_second_click_on_create_account_leads_into_the_account(visitor, site):
    visitor.goto(copyable(site.submit("/people/invitations", uses_left=1)))
    visitor.get_by_label("Username").fill("Hasty")
    for field in visitor.locator("[type=password]").all():
        field.fill(PASSWORD)
    click_twice(visitor, "Create account")
    expect(visitor.locator(".account summary")).to_have_text("Hasty")


def test_a_new_token_is_made_once_and_shown_after_two_clicks_and_a_reload(page):
    page.goto("/tokens/")
    page.get_by_label("What will use it?").fill("Twice")
    click_twice(page, "Make a token")
    secret = page.get_by_label("Your new token").input_value()
    page.reload()
    expect(page.get_by_label("Your new token")).to_have_value(secret)
    page.goto("/tokens/")
    page.get_by_label("Revoke Twice").click()  # which must be the only one


def test_a_comment_outlives_its_session(page, path):
    page.goto(path)
    page.get_by_label("Your comment").fill("First line\n<b>機械</b>")
    page.context.clear_cookies(name=re.compile("sessionid"))
    page.get_by_role("button", name="Comment", exact=True).click()
    page.get_by_label("Username").fill(USERNAME.upper())
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("button", name=f"Send as {USERNAME}").click()
    expect(page.locator(".comment .prose")).to_have_text("First line\n<b>機械</b>")
    assert "403" in page.errors.pop()


def test_every_tab_fits_a_phone(page, path):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto(f"{path}share/")
    for tab in page.locator(".tabs a").all():
        expect(tab).to_be_in_viewport(ratio=1)

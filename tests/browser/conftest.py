from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.chromium import PATIENCE_MS, Profile, executable, launch_options
from tests.support.site import SLOW_WORKERS, Site

expect.set_options(timeout=PATIENCE_MS)


# Per module, because Django refuses database calls while Playwright's event loop is running.
@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def browser(playwright):
    """For a second person, beside `page` or `visitor`."""
    with closing(playwright.chromium.launch(**launch_options())) as launched:
        yield launched


@pytest.fixture(scope="module")
def profile(playwright, site, tmp_path_factory):
    folder = tmp_path_factory.getbasetemp() / "chromium"
    with closing(Profile(playwright, folder, site.url)) as opened:
        yield opened


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One server with two workers for all browser tests. A test cancels what it leaves running."""
    executable()
    with Site(tmp_path_factory.mktemp("site") / "data", **SLOW_WORKERS) as running:
        yield running


@pytest.fixture
def visitor(profile):
    """A page that is not signed in. Any console error fails the test."""
    page = profile.new_page()
    page.errors = []
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("console", lambda note: note.type == "error" and page.errors.append(note.text))
    yield page
    errors = list(page.errors)
    profile.forget()
    assert errors == []


@pytest.fixture
def page(visitor, site):
    """A page signed in as the site's first account."""
    name, value = site.cookie("sessionid")
    visitor.context.add_cookies([{"name": name, "value": value, "url": site.url}])
    return visitor

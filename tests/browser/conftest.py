import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.needs import program
from tests.support.patience import PATIENCE_SECONDS
from tests.support.site import SLOW_WORKERS, Site

# Chromium reads only the last such list, so this repeats those of Playwright's that matter here.
UNWANTED_FEATURES = (
    *("AimEnabled", "NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch"),
    *("AvoidCorsURLLoaderRestartOnRedirect", "AvoidUnnecessaryBeforeUnloadCheckSync"),
    *("DestroyProfileOnBrowserClose", "HttpsFirstBalancedModeAutoEnable", "HttpsUpgrades"),
    *("LensOverlay", "MediaRouter", "PaintHolding", "ThirdPartyStoragePartitioning"),
    # Each window would load its address bar's menus, which cost more than most of our pages.
    *("InitialWebUI", "WebUIOmniboxAimPopup", "WebUIOmniboxPopup"),
)
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    f"--disable-features={','.join(UNWANTED_FEATURES)}",
]
PATIENCE_MS = 1000 * PATIENCE_SECONDS

expect.set_options(timeout=PATIENCE_MS)


# Per module, because Django refuses database calls while Playwright's event loop is running.
@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET, timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """One server with two workers for all browser tests. A test cancels what it leaves running."""
    program("chromium")
    with Site(tmp_path_factory.mktemp("site") / "data", **SLOW_WORKERS) as running:
        yield running


@pytest.fixture
def visitor(browser, site):
    """A page that is not signed in. Any console error fails the test."""
    # With reduced motion replays wait to be played, which spares the software renderer.
    context = browser.new_context(
        base_url=site.url, viewport={"width": 1100, "height": 800}, reduced_motion="reduce"
    )
    context.set_default_timeout(PATIENCE_MS)
    page = context.new_page()
    page.errors = []
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("console", lambda note: note.type == "error" and page.errors.append(note.text))
    yield page
    errors = list(page.errors)
    context.close()
    assert errors == []


@pytest.fixture
def page(visitor, site):
    """A page signed in as the site's first account."""
    name, value = site.cookie("sessionid")
    visitor.context.add_cookies([{"name": name, "value": value, "url": site.url}])
    return visitor

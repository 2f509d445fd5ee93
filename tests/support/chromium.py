"""How the tests start Chromium, and keep its caches from one test to the next."""

import shutil

from .needs import program
from .patience import PATIENCE_SECONDS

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
# With reduced motion replays wait to be played, which spares the software renderer.
SCREEN = {"viewport": {"width": 1100, "height": 800}, "reduced_motion": "reduce"}
# Playwright can act within a millisecond of a link's page showing, before its scripts listen.
# It waits for whatever is disabled, though.
DISABLED_UNTIL_SCRIPTS_RUN = """
if (document.readyState === "loading") {
  const disable = new MutationObserver(() => {
    if (document.documentElement) document.documentElement.ariaDisabled = "true";
  });
  disable.observe(document, { childList: true });
  addEventListener("DOMContentLoaded", () => {
    disable.disconnect();
    document.documentElement.ariaDisabled = null;
  });
}"""
HAS_REAL_CLOCK = "() => setTimeout.toString().includes('[native code]')"


def executable():
    """The headless shell is the same engine with no windows around it, at half the cost."""
    return shutil.which("chromium-headless-shell") or program("chromium")


def launch_options():
    return {"executable_path": executable(), "args": QUIET, "timeout": PATIENCE_MS}


def make_patient(context):
    context.set_default_timeout(PATIENCE_MS)
    context.add_init_script(DISABLED_UNTIL_SCRIPTS_RUN)


class Profile:
    """A browser with a folder. One without would compile Plotly, three.js and shaders each time."""

    def __init__(self, playwright, folder, base_url):
        self._launch = playwright.chromium.launch_persistent_context
        self._options = {"user_data_dir": folder, "base_url": base_url} | SCREEN | launch_options()
        self._open()

    def _open(self):
        self._context = self._launch(**self._options)
        make_patient(self._context)

    def close(self):
        self._context.close()

    def new_page(self):
        page = self._context.new_page()
        if page.evaluate(HAS_REAL_CLOCK):
            return page
        self.close()  # Playwright cannot take a test's clock out again
        self._open()
        return self._context.new_page()

    def forget(self):
        """All that a test has done. The first page is blank, and keeps the browser open."""
        for page in self._context.pages[1:]:
            page.close()
        self._context.unroute_all(behavior="ignoreErrors")
        self._context.set_offline(False)
        self._context.clear_cookies()
        self._context.clear_permissions()

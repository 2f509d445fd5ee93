"""The manual's example package, from the form to a chart."""

import re

import pytest
from playwright.sync_api import expect

from tests.plugins.packages import install_example, python_path
from tests.support.site import Site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    example = install_example(folder / "installed")
    with Site(folder / "data", workers=1, **python_path(example)) as running:
        yield running


def test_its_parts_are_picked_watched_and_charted(page):
    def setting(key):
        return page.locator(f"#definition [name='settings.{key}']")

    page.goto("/new/")
    setting("learning_trials").fill("12")
    for group in ("Evolution", "Learning", "Trials"):
        page.locator("#definition summary", has_text=re.compile(f"^{group}")).click()
    setting("engine").select_option("mujoco")
    page.locator("#definition [name=seed]").fill("1")
    small = {"population": 4, "offspring": 2, "generations": 3, "trial_seconds": 2}
    for key, value in small.items():
        setting(key).fill(str(value))
    for key, title, own, value, other in (
        ("learner", "Bayesian optimisation (TPE)", "reach", "0.1", "learning_sigma"),
        ("selection", "Niches by size", "niche_width", "2", "tournament_size"),
    ):
        expect(setting(other)).to_be_visible()
        expect(setting(own)).to_be_hidden()
        setting(key).select_option(label=title)
        setting(own).fill(value)
        expect(setting(other)).to_be_hidden()
    page.get_by_role("group", name="Further metrics").get_by_label("Bounce").check()
    page.get_by_role("button", name="Launch").click()

    page.get_by_label("Metric").select_option(label="Mean bounce")
    chart = page.locator("#curves")
    expect(chart.locator(".ytitle")).to_have_text("Mean bounce (cm)")
    expect(page.locator("#status .badge")).to_have_attribute("data-status", "finished")
    # It was never reloaded, so these came over the websocket.
    drawn = "() => document.querySelector('#curves').data.at(-1)?.y"
    page.wait_for_function(f"() => ({drawn})()?.length === 3")
    assert all(0 < value < 10 for value in page.evaluate(drawn))

    page.get_by_role("link", name="Findings").click()
    expect(page.locator("main")).to_contain_text("within 10% of each range of its start")
    expect(page.locator("main")).to_contain_text("size classes 2 modules wide")

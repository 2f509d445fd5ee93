"""The main job, in a real browser against a real server and workers."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.definitions import founded_grippers, grippers, walkers

# Not the number of points, which stops at a limit.
LAST_GENERATION = """() => Math.max(-1, ...(document.getElementById("curves")?.data ?? [])
    .flatMap((trace) => trace.x))"""


def curve_grows(page):
    page.wait_for_function(f"() => ({LAST_GENERATION})() >= 0")
    before = page.evaluate(LAST_GENERATION)
    page.wait_for_function(f"() => ({LAST_GENERATION})() > {before}")


def press(page, button, status):
    page.locator("#status").get_by_role("button", name=button).click()
    expect(page.locator("#status .badge")).to_have_text(status)


def test_a_walker_experiment_is_made_in_the_form_and_watched_live(page):
    page.goto("/new/")
    page.locator("[name=name]").fill("From the form")
    for key, value in {"population": "6", "offspring": "3", "generations": "900"}.items():
        page.locator(f"#definition [name='settings.{key}']").fill(value)
    page.get_by_role("button", name="Add a condition").click()
    second = page.locator(".condition").last
    second.locator("[data-override]").select_option("engine")
    second.get_by_label("Physics engine").first.select_option("mujoco")
    expect(page.locator("#estimate")).to_contain_text("2 conditions, 2 runs")
    page.get_by_role("button", name="Launch").click()

    expect(page.get_by_role("heading", name="From the form")).to_be_visible()
    page.evaluate("window.neverReloaded = true")
    curve_grows(page)
    expect(page.locator("#status [data-summary]")).to_contain_text("left")
    expect(page.locator("#stage .caption")).to_contain_text("cm/s")
    assert page.evaluate("window.neverReloaded")
    press(page, "Cancel", "cancelled")

    canvas = page.locator("#stage canvas")
    at_rest = canvas.screenshot()
    page.locator("#stage").get_by_role("button", name="Play").click()
    expect(page.locator("#stage .player span")).to_have_text(re.compile(r"^([2-9]|\d\d)\."))
    page.locator("#stage").get_by_role("button", name="Pause").click()
    assert canvas.screenshot() != at_rest


def test_a_grasping_run_is_watched_live_paused_and_resumed(page, site):
    page.goto(site.launch(grippers(generations=50_000_000, third_objective="conservatism")))
    page.get_by_role("link", name="Replicate 1").click()
    curve_grows(page)
    expect(page.locator("#stage svg").first).to_be_visible()
    expect(page.locator("#population .point").first).to_be_visible()
    press(page, "Pause", "paused")
    press(page, "Resume", "running")
    press(page, "Cancel", "cancelled")


def test_the_address_carries_the_view_and_a_point_opens_its_robot(page, site):
    page.goto(site.finish(grippers()))
    page.get_by_role("link", name="Replicate 1").click()
    expect(page.locator("#stage .caption")).to_contain_text("born in generation")
    page.get_by_label("Metric").select_option("modularity")
    page.get_by_role("slider", name="Generation").fill("0")
    page.goto(page.url)
    expect(page.get_by_label("Metric")).to_have_value("modularity")
    expect(page.locator("#stage .caption")).to_contain_text("born in generation 0")
    page.locator("#population .point").first.click(force=True)
    expect(page).to_have_url(re.compile(r"/robots/\d+/$"))


def test_a_page_says_when_it_is_disconnected_and_catches_up(page, site):
    path = site.launch(grippers(generations=50_000_000))
    page.goto(path)
    expect(page.locator("#status .badge")).to_have_text("running")
    site.stop()
    expect(page.locator("#connection")).to_contain_text("Disconnected")
    site.start()
    site.submit(f"{path}act", action="cancel")
    expect(page.locator("#status .badge")).to_have_text("cancelled")
    expect(page.locator("#connection")).to_be_hidden()
    page.errors[:] = [
        error for error in page.errors if "CONNECTION_" not in error and "WebSocket" not in error
    ]


@pytest.mark.parametrize(("scheme", "width"), [("light", 1200), ("dark", 375)])
def test_pages_fit_the_screen_and_pass_axe(page, site, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    many, one = site.finish(founded_grippers(replicates=13, generations=5)), site.finish(walkers())
    page.goto(one)
    run = page.get_by_role("link", name="Replicate 1").get_attribute("href")
    ready = {many: ".run-cells", run: "#population .point"}
    for path in ("/", "/new/", "/workers/", many, f"{one}definition/", f"{one}delete/", run):
        page.goto(path)
        page.locator(ready.get(path, "h1")).first.wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        report = Axe().run(page)
        assert report.violations_count == 0, f"{path}\n{report.generate_report()}"

import re

from playwright.sync_api import expect

from tests.support.definitions import walkers


def test_champions_are_tested_on_other_ground_and_a_cell_plays_them(page, site):
    spiders = {"body": "spider", "population": 2, "generations": 1, "trial_seconds": 1}
    page.goto(site.finish(walkers({"name": "A"}, {"name": "B", "terrain": "rough"}, **spiders)))
    page.get_by_role("link", name="Transfer tests").click()
    start = page.get_by_role("button", name="Start the test")
    page.get_by_label("Frictions").fill("0.5 7")
    expect(page.locator("small.invalid")).to_contain_text("“7” should be less")
    expect(start).to_be_disabled()
    page.get_by_label("Frictions").fill("")
    page.get_by_label("Tilted").uncheck()
    page.get_by_label("Freeze each hinge").check()
    expect(page.locator("#plan")).to_contain_text("2 champions will make 20 trials")
    start.dblclick()

    expect(page.locator("#test-status .badge")).to_have_text("finished")
    expect(page.locator(".transfer-tests > a:not([role])")).to_have_count(1)
    expect(page.locator("#matrix").get_by_text("at home")).to_have_count(2)
    expect(page.locator("#paired")).to_contain_text("Too few champions")

    page.locator("[data-cell='1-3']").click()
    expect(page.locator("#cell h2")).to_have_text("B tested on One hinge frozen")
    hinge = page.locator(".transfer-variants button").last
    hinge.click()
    module = re.match(r"Hinge (\d+)", hinge.inner_text())[1]
    expect(page.locator("#replays figcaption").last).to_contain_text(f"frozen, hinge {module}")
    expect(page.locator("#replays canvas").last).to_be_visible()
    page.get_by_label("Metric").select_option("fitness")
    expect(page.locator(".transfer-key")).to_contain_text("Median fitness")
    expect(page.locator("#cell h2")).to_have_text("B tested on One hinge frozen")

    page.get_by_role("button", name="Delete…").click()
    page.get_by_role("button", name="Delete test 1 for good").click()
    expect(page.get_by_text("Deleted test 1.")).to_be_visible()
    expect(start).to_be_enabled()

"""From an empty form to the answer of a design with factors."""

import re
from functools import partial
from subprocess import run

from playwright.sync_api import expect

from tests.support.needs import program


def test_eight_conditions_take_few_actions_and_the_findings_name_the_effect(page):
    def setting(key):
        return page.locator(f"#definition [name='{key}']")

    page.goto("/new/")
    vary, answer = page.get_by_label("Vary a setting"), page.locator(".answer")
    actions = [
        page.get_by_role("link", name="Grippers: a quick look").click,
        page.locator("#conditions").get_by_role("button", name="Remove").last.click,
        partial(vary.select_option, "third_objective"),
        partial(vary.select_option, "rules"),
        partial(vary.select_option, "population"),
        partial(page.keyboard.type, "50"),
        partial(setting("settings.generations").fill, "1000"),
        partial(setting("seed").fill, "1"),
        page.get_by_role("button", name="Launch").click,
        page.get_by_role("link", name="Findings").click,
        partial(page.get_by_label("Metric").select_option, "modularity"),
    ]
    assert len(actions) < 15
    for act in actions:
        act()
        page.wait_for_load_state()  # a page's script comes before the next action
    expect(page.locator(".status")).to_contain_text(re.compile("finished\\s+40 runs", re.I))
    expect(page.locator("#answer")).not_to_contain_text("still going")
    expect(answer).to_contain_text("modularity")
    assert re.match("Third objective.* mattered", answer.inner_text())
    expect(page.locator("#effects tbody tr")).to_have_count(7)

    page.get_by_label("Colour by").select_option("population")
    page.get_by_label("Panel by").select_option("rules")
    panel = page.locator("[data-chart=curves-2]")
    expect(panel.locator("h2")).to_have_text("As-written rules, over time")
    expect(panel.locator(".legendtext").first).to_have_text("population 50 (10 runs)")
    page.get_by_label("Panel by").select_option("none")
    expect(page.locator("[data-chart=curves] .legendtext").first).to_contain_text("(20 runs)")

    # What was never scrolled to, or is folded, is on paper all the same.
    expect(page.locator("[data-chart=finals] .main-svg").first).to_be_attached()
    expect(page.locator("#gallery section:not(:has(.badge))")).to_have_count(12)
    printed = run([program("pdftotext"), "-", "-"], input=page.pdf(), capture_output=True).stdout
    for words in (b"Pooled over", b"Cliff", b"replicate 1", b"We crossed"):
        assert words in printed


def test_levels_come_and_go_and_untouched_settings_follow_the_kit(page):
    page.goto("/new/")
    controller, task = (
        page.locator(f"#definition [name='settings.{k}']") for k in ("controller", "task")
    )
    page.locator("#definition summary", has_text=re.compile("^Robots")).click()
    page.locator("#definition [name='settings.kit']").select_option("revolve2")
    expect(controller).to_have_value("cpg")

    vary = page.get_by_label("Vary a setting")
    vary.select_option("kit")
    expect(controller.locator("option:checked")).to_have_text("Each condition's default")
    vary.select_option("terrain")
    expect(task).to_have_value("forward")  # for the second level, tilted ground
    page.get_by_label("Terrain, level 2").select_option("rough")
    expect(task).to_have_value("any")
    vary.select_option("friction")
    page.keyboard.type("0.5\n1.0")
    expect(page.locator("#estimate")).to_contain_text("Friction, level 3: is there already")
    page.get_by_label("Remove level 1 of Friction").click()
    expect(page.locator("#estimate")).to_contain_text("8 conditions")

    page.locator("[data-factor=kit]").get_by_role("button", name="Remove", exact=True).click()
    expect(controller).to_have_value("cpg")
    expect(page.locator("#cell-names li").first).to_have_text("flat, friction 0.5")

"""A study and parts from an installed package, which brings no script, template or style."""

import re
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import toy_parts, toy_study
from tests.support.definitions import WALKERS
from tests.support.people import copyable
from tests.support.site import Site

FAILED = "study “towers” failed: ZeroDivisionError('the tower fell')"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    for module in (toy_study, toy_parts):
        shutil.copy(module.__file__, folder)
    (info := folder / "toys-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: toys\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[evosite.studies]\ntowers=toy_study:STUDY\nrubble=no_such_module:STUDY\n"
        "[evosite.encodings]\nsnake=toy_parts:Snake\n[evosite.controllers]\nwave=toy_parts:Wave"
    )
    with Site(folder / "data", workers=1, PYTHONPATH=str(folder)) as running:
        yield running


def finish(site, study="towers", **fields):
    """The path of a finished experiment, and of its first run."""
    basics = {"name": "Toys", "study": study, "seed": 1, "replicates": 1}
    path = site.submit("/new/", **basics, **fields).url.path
    site.wait_until_finished(path)
    gallery = site.client.get(f"{path}findings/gallery").text
    return path, re.search(r'href="([^"]+/runs/\d+/)"', gallery)[1]


def test_a_study_starts_from_the_home_page_and_its_robots_are_shown_plainly(page):
    page.goto("/")
    page.get_by_role("button", name="Start A tower").click()
    expect(page.locator("#stage .tower rect")).to_have_count(3)
    expect(page.locator("#curves .ytitle")).to_have_text("Height (cm)")
    page.get_by_role("link", name="Open this robot").click()
    description = page.get_by_role("group", name="Description")
    expect(description).to_contain_text("<b>Ever upward</b>")
    expect(description.locator("tbody tr")).to_have_count(3)
    expect(page.locator("#lineage .tower")).to_have_count(3)
    report = Axe().run(page)
    assert report.violations_count == 0, report.generate_report()


def test_a_metric_is_offered_wherever_a_condition_records_it(page, site):
    conditions = {"conditions.0.name": "Firm", "conditions.1.name": "Shaky"}
    path, firm_run = finish(site, **conditions, **{"conditions.1.wobbles": "true"})
    for tab in ("", "findings/"):
        page.goto(path + tab)
        page.get_by_role("combobox", name="Metric").select_option("wobble")
        expect(page.locator(".ytitle").first).to_have_text("Wobble")
    page.goto(firm_run)
    expect(page.get_by_label("Metric").locator("option")).to_have_text(["Height"])
    expect(page.locator("#population .point").first).to_be_attached()


def test_the_offline_page_shows_its_picture_and_description(visitor, site, tmp_path):
    path, _ = finish(site, **{"settings.generations": 50})
    (file := tmp_path / "page.html").write_bytes(site.client.get(f"{path}offline.html").content)
    visitor.context.set_offline(True)
    visitor.goto(file.as_uri())
    expect(visitor.locator("#stage .tower rect")).to_have_count(50)
    description = visitor.get_by_role("group", name="Description")
    description.get_by_text("50 rows").click()
    expect(description.locator("tbody tr")).to_have_count(50)


@pytest.mark.parametrize("method", ["describe", "picture"])
def test_a_robot_that_its_study_fails_to_show_gets_a_message_and_the_charts_go_on(
    page, site, method
):
    path, run = finish(site, **{"settings.faulty": method})
    for address in (f"{run}robots/0/", path):
        page.goto(address)
        expect(page.locator("#stage")).to_contain_text(FAILED)
    expect(page.locator("#curves .ytitle")).to_have_text("Height (cm)")
    for address in ("/", f"{path}findings/", f"{path}offline.html", f"{path}download/export.zip"):
        assert site.client.get(address).status_code == 200
    page.goto(copyable(site.submit(f"{path}share/links", blind="on")))
    expect(page.locator("#stage")).to_contain_text("may need a plug-in")


def test_a_page_that_its_study_fails_says_so(site):
    path, _ = finish(site, **{"settings.faulty": "methods"})
    findings = site.client.get(f"{path}findings/")
    assert findings.status_code == 409 and "the tower fell" in findings.text


def test_the_workers_page_names_a_plug_in_that_fails_to_import(page):
    page.goto("/workers/")
    expect(page.locator("#broken li")).to_contain_text("No module named 'no_such_module'")


def test_a_walker_of_any_encoding_and_controller_has_every_card(page, site):
    settings = WALKERS | {"encoding": "snake", "controller": "wave", "learning_trials": 12}
    settings |= {"population": 2, "offspring": 1, "generations": 1}
    _, run = finish(site, "locomotion", **{f"settings.{k}": v for k, v in settings.items()})
    page.goto(f"{run}robots/0/")
    cards = ["The walk", "Learning", "Body", "Genome", "Brain", "Trust check", "What if"]
    expect(page.locator("#panels h2")).to_have_text(cards)
    expect(page.get_by_role("heading", name="Path from above")).to_be_visible()
    expect(page.get_by_role("group", name="Genome")).to_contain_text("rolls")
    parameters = page.get_by_role("group", name="Parameters").locator("tbody th")
    expect(parameters).to_have_text(["tempo", "lag", "lag", "lag"])
    parameters.last.hover()
    expect(page.locator("[data-slot=body] .lit")).to_have_text(["5"])

    page.get_by_role("heading", name="What it learned").scroll_into_view_if_needed()
    expect(page.locator("[data-slot=curve] .legendtext").first).to_have_text("Best so far")
    expect(page.locator("[data-slot=values] tbody td").last).to_contain_text("→")
    outcome = page.locator("[data-slot=what-if] strong").last
    page.get_by_role("button", name="Undo learning").click()
    expect(outcome).to_contain_text("learning")
    page.get_by_label("Cut a limb").check()
    page.get_by_role("button", name="Cut off hinge 3").click()
    expect(outcome).to_have_text("Cut at module 3")
    for button in page.get_by_role("button", name="Run the check").all():  # a champion has had it
        button.click()
    expect(page.locator("#panels [data-verdict]")).to_be_visible()

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from tests.browser.test_figures import saved
from tests.support.definitions import grippers
from tests.support.people import copyable

MARKUP = "<b>%{y}</b> $x$"
CONDITIONS = ({"name": MARKUP}, {"name": "Careful", "third_objective": "conservatism"})


@pytest.fixture(scope="module")
def findings(site):
    return site.finish(grippers(*CONDITIONS, name="Found", replicates=7)) + "findings/"


def test_a_chosen_view_survives_in_the_address_and_is_what_gets_saved(page, findings):
    page.goto(findings)
    curves = page.locator("[data-chart=curves]")
    expect(curves.locator(".legendtext").first).to_have_text(f"{MARKUP} (7 runs)")
    page.get_by_label("Metric").select_option("modularity")
    page.get_by_label("Against").select_option("robots")
    expect(curves.locator(".xtitle")).to_have_text("Robots built")
    expect(page.locator("#statistics h2")).to_contain_text("Modularity")
    assert b"Robots built,Modularity" in saved(curves, "CSV of its numbers")[1]
    page.reload()
    expect(curves.locator(".ytitle")).to_have_text("Modularity")


def test_the_gallery_turns_its_pages(page, findings):
    page.goto(findings)
    page.locator("#gallery").scroll_into_view_if_needed()
    page.get_by_role("button", name="Next").click()
    expect(page.locator("#gallery section")).to_have_count(2)
    expect(page.locator(".bodies a").first).to_have_attribute("href", re.compile(r"/robots/\d+/$"))


def test_a_point_of_another_experiment_opens_its_run_there(page, site, findings):
    other = site.finish(replace(grippers({"name": "Guest"}, name="Other"), seed=2))
    page.goto(findings)
    page.get_by_text("Compare with other experiments").click()
    page.get_by_label("Guest").check()
    page.get_by_role("button", name="Compare", exact=True).click()
    expect(page.locator("#statistics")).to_contain_text("Guest (Other)")
    point = page.locator("[data-chart=finals] .scatterlayer .point").last
    point.scroll_into_view_if_needed()
    point.hover(force=True)
    expect(page.locator("[data-chart=finals] .hovertext")).to_be_visible()
    point.click(force=True)
    expect(page).to_have_url(re.compile(rf"{other}runs/\d+/$"))


def test_on_a_phone_every_number_of_a_test_is_on_screen(page, findings):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(findings)
    edges = page.locator("#statistics td").evaluate_all(
        "cells => cells.map((cell) => cell.getBoundingClientRect().right)"
    )
    assert edges and max(edges) <= 360


def test_a_revoked_link_ends_the_page(visitor, site, findings):
    share_tab = site.submit(findings.replace("findings/", "share/links"))
    visitor.goto(f"{copyable(share_tab)}findings/")
    expect(visitor.locator("[data-chart=curves] .legendtext").first).to_be_visible()
    site.submit(re.search(r'action="([^"]+/revoke)"', share_tab.text)[1])
    expect(visitor.locator("#connection")).to_contain_text("no longer open to you")
    visitor.evaluate("document.getElementById('connection').textContent = ''")
    visitor.get_by_label("Metric").select_option("modularity")
    expect(visitor.locator("#connection")).to_contain_text("no longer open to you")
    visitor.errors[:] = [error for error in visitor.errors if "404" not in error]


def test_the_page_follows_its_experiment_and_keeps_the_readers_place(page, site):
    path = site.launch(grippers(generations=10**9))
    site.submit(f"{path}act", action="pause")
    page.goto(f"{path}findings/?paper=all")
    expect(page.locator("#statistics")).to_contain_text("1 unfinished")
    page.locator("#claim-G1 summary").click()
    site.submit(f"{path}act", action="cancel")
    expect(page.locator("#statistics")).to_contain_text("1 cancelled")
    expect(page.locator("#claim-G1 table")).to_be_visible()
    expect(page.locator("#claim-G1 summary")).to_be_focused()

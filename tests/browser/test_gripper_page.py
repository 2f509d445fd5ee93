"""A gripper's page: its viewer, its panels and what-ifs, answered by real workers."""

import json

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from experiments_app.lab.grasping.study import STUDY
from tests.support.definitions import grippers


@pytest.fixture(scope="module")
def network(site):
    return site.finish(grippers(generations=20_000))


def open_champion(page, site, experiment):
    """Open the champion's page, and return its genome."""
    page.goto(experiment)
    page.get_by_role("link", name="Open this robot").click()
    expect(page.locator(".lengths input").first).to_be_visible()
    address = page.locator("a", has_text="Genome (JSON)").get_attribute("href")
    return site.client.get(address).json()


def scores_of(genome):
    return STUDY.evaluate(json.dumps(genome), ".json", {}, True)


def expect_grasping(page, before, after):
    row = page.locator(".both-scores tr").filter(has=page.get_by_text("Grasping", exact=True))
    expect(row.locator("td")).to_have_text(
        [f"{scores_of(g)['grasping']:.3f}" for g in (before, after)]
    )


def test_the_viewer_reaches_through_the_updates_to_the_scored_pose(page, site, network):
    x, y = scores_of(open_champion(page, site, network))["left_tip"]
    tile = page.locator("#stage .tile", has_text="Large, right")
    time = page.locator("#stage").get_by_label("Time")
    time.fill("0")
    expect(tile).to_contain_text("Sensed")
    time.fill("3")
    expect(tile).to_contain_text("Update 3")
    finger = tile.locator(".left-outer")
    assert [float(finger.get_attribute(name)) for name in ("x2", "y2")] == pytest.approx([x, y])


def test_the_grid_opens_on_the_failure_and_any_cell_opens_by_keyboard(page, site, network):
    passed = scores_of(open_champion(page, site, network))["environments_passed"]
    cells, caption = (
        page.locator(".environment-grid button"),
        page.locator(".environments figcaption"),
    )
    expect(cells).to_have_count(60)
    expect(cells.nth(passed)).to_have_attribute("aria-pressed", "true")
    expect(cells.nth(passed).locator("small")).not_to_be_empty()
    expect(page.locator("[data-unvisited]")).to_have_count(59 - passed)
    cells.first.focus()
    for key in ("ArrowDown", "ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(caption).to_contain_text("Large, left · Neuron 1 flipped")


def test_changes_add_up_show_both_grippers_and_can_be_undone(page, site, network):
    genome = open_champion(page, site, network)
    edges = page.locator(".network-graph .edge")
    expect(page.locator(".network-graph .edge.inhibits")).to_have_count(
        genome["network"].count("-")
    )

    page.get_by_role("button", name="Cut arm from hand").click()
    cut = "".join(
        sign if (cell // 14 < 6) == (cell % 14 < 6) else "0"
        for cell, sign in enumerate(genome["network"])
    )
    expect_grasping(page, genome, genome | {"network": cut})
    expect(edges).to_have_count(196 - cut.count("0"))
    expect(page.locator(".what-if .gripper")).to_have_count(8)

    page.get_by_role("button", name="0 no edge to 13", exact=True).click()
    expect(page.get_by_role("button", name="0 excites 13", exact=True)).to_be_visible()
    page.get_by_label("Arm, base").fill("1.23")
    changed = {"network": cut[:13] + "+" + cut[14:], "lengths": [1.23, *genome["lengths"][1:]]}
    expect_grasping(page, genome, genome | changed)
    assert Axe().run(page, "#panels").generate_snapshot() == ""

    page.get_by_role("button", name="Undo changes").click()
    expect(page.locator(".both-scores")).to_have_count(0)
    expect(edges).to_have_count(196 - genome["network"].count("0"))


def test_the_failing_environment_plays_and_follows_a_what_if(page, site, network):
    genome = open_champion(page, site, network)
    card, cell = page.locator("[data-environments]"), page.locator(".network-matrix button").first
    card.get_by_label("Time").fill("0")
    expect(card.locator(".neurons")).to_have_text("Sensed")
    sensed = card.locator(".left-outer").get_attribute("x2")
    card.get_by_label("Time").fill("3")
    assert card.locator(".left-outer").get_attribute("x2") != sensed

    top = "cell => cell.getBoundingClientRect().top + scrollY"
    before = cell.evaluate(top)
    page.get_by_label("Arm, base").fill("0.5")
    expect(card.get_by_text("with your changes")).to_be_visible()
    changed = scores_of(genome | {"lengths": [0.5, *genome["lengths"][1:]]})
    assert changed["environments_passed"] < scores_of(genome)["environments_passed"]
    expect(card.locator("[data-unvisited]")).to_have_count(59 - changed["environments_passed"])
    assert cell.evaluate(top) == before


def test_a_burst_of_changes_is_one_question_which_waits_out_the_rate_limit(page, site, network):
    genome = open_champion(page, site, network)
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    asked = []
    page.on("request", lambda request: request.url.endswith("/ask") and asked.append(request))
    limited = {"error": "Too many.", "retry_seconds": 30}
    page.route("**/ask", lambda route: route.fulfill(json=limited), times=1)
    page.locator(".network-matrix button").evaluate_all(
        "cells => cells.slice(0, 30).forEach((cell) => cell.click())"
    )
    expect(page.locator("[data-changed]")).to_have_count(30)
    slider = page.get_by_label("Arm, base")
    slider.fill("1")
    for _ in range(5):
        slider.press("ArrowRight")
        page.clock.run_for(300)
    page.clock.run_for(300)
    expect(page.locator("[data-busy]")).to_contain_text("Next in 30 s")
    page.clock.fast_forward(30_000)
    page.clock.resume()
    toggled = genome["network"][:30].translate(str.maketrans("0+-", "+-0"))
    changed = {
        "network": toggled + genome["network"][30:],
        "lengths": [1.05, *genome["lengths"][1:]],
    }
    expect_grasping(page, genome, genome | changed)
    assert len(asked) == 2


def test_a_simple_controller_shows_its_table_and_no_network(page, site):
    genome = open_champion(page, site, site.finish(grippers(controller="simple")))
    by_joint = [str(level) for joint in zip(*genome["levels"], strict=True) for level in joint]
    expect(page.locator("[data-poses] tbody td")).to_have_text(by_joint)
    expect(page.get_by_role("heading", name="Network")).to_be_hidden()
    expect(page.get_by_role("button", name="Cut arm from hand")).to_be_hidden()
    page.get_by_label("Arm, base").fill("1.23")
    expect_grasping(page, genome, genome | {"lengths": [1.23, *genome["lengths"][1:]]})

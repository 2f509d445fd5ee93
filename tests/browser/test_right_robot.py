"""A page shows the robot that was asked for, or says why it cannot."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.definitions import founded_grippers, grippers, walkers
from tests.support.patience import wait_for

ENDLESS = 50_000_000
# Where the youngest robot of a front is drawn. It is the first to go.
YOUNGEST = """() => [...document.querySelectorAll("#population .point")]
  .map((point) => point.getBoundingClientRect())
  .map(({ x, y, width, height }) => [x + width / 2, y + height / 2])
  .sort(([a], [b]) => a - b)[0]"""


def open_run(page, experiment):
    page.goto(experiment)
    page.get_by_role("link", name="Replicate 1").click()


def point_at(page, locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


@pytest.fixture(scope="module")
def finished_grippers(site):
    return site.finish(grippers())


def test_the_star_opens_the_champion_though_others_lie_under_it(page, site):
    open_run(page, site.finish(walkers(body="spider", generations=2, trial_seconds=1)))
    # One body, so every robot is on the same spot.
    for axis in ("Horizontal axis", "Vertical axis"):
        page.get_by_label(axis).select_option("size")
    page.reload()
    champion = page.locator("#stage[data-robot]").get_attribute("data-robot")
    point_at(page, page.locator("#population .trace").nth(1).locator(".point"))
    expect(page.locator("#population .hovertext")).to_contain_text(f"Champion {champion}")
    page.mouse.down()
    page.mouse.up()
    expect(page).to_have_url(re.compile(f"/robots/{champion}/$"))


def test_a_point_of_a_running_front_waits_for_its_click_and_opens(page, site):
    path = site.launch(grippers(generations=ENDLESS, third_objective="conservatism"))
    open_run(page, path)
    page.locator("#population").scroll_into_view_if_needed()

    def point_at_a_robot():
        place = page.wait_for_function(YOUNGEST).json_value()
        page.mouse.move(*place)
        page.wait_for_timeout(200)
        labels = page.locator("#population .hovertext").all_text_contents()
        return (found := re.match(r"Robot (\d+)", "".join(labels))) and (place, found[1])

    place, number = wait_for(point_at_a_robot)
    for _ in range(3):
        summary = page.locator("#status [data-summary]")
        expect(summary).not_to_have_text(summary.text_content())
    page.mouse.click(*place)
    expect(page.get_by_role("heading", name=f"Robot {int(number):,}")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Cut arm from hand").click()
    expect(page.locator(".both-scores")).to_be_visible()
    site.submit(f"{path}act", action="cancel")


def test_a_condition_with_no_robot_shows_none(page, site):
    path = site.launch(founded_grippers(generations=ENDLESS))
    page.goto(path)
    condition, stage = page.get_by_label("Condition"), page.locator("#stage")
    condition.select_option(label="Simple")
    expect(stage).to_contain_text("Simple, replicate 1")
    condition.select_option(label="Fixed")
    expect(stage).to_contain_text("Waiting for the first robot")
    expect(stage.locator(".caption")).to_be_empty()
    expect(stage.locator("[data-viewer]")).to_be_hidden()
    site.submit(f"{path}act", action="cancel")
    expect(stage).to_contain_text("No robot to show")
    condition.select_option(label="Simple")
    expect(stage.locator(".gripper").first).to_be_visible()


def test_after_a_failed_request_the_slider_shows_no_robot_and_tries_again(page, finished_grippers):
    open_run(page, finished_grippers)
    stage = page.locator("#stage")
    expect(stage).to_contain_text("born in generation")
    page.route("**/data", lambda route: route.abort())
    page.get_by_role("slider", name="Generation").fill("0")
    expect(stage).to_contain_text("out of reach")
    expect(stage.locator("[data-viewer]")).to_be_hidden()
    page.unroute("**/data")
    page.get_by_role("button", name="Try again").click()
    expect(stage.locator(".caption")).to_contain_text("born in generation 0")
    page.errors[:] = [error for error in page.errors if "ERR_FAILED" not in error]


def test_a_what_if_after_the_session_has_ended_says_so(page, finished_grippers):
    page.goto(finished_grippers)
    page.get_by_role("link", name="Open this robot").click()
    expect(page.locator(".lengths input").first).to_be_visible()
    page.context.clear_cookies(name=re.compile("session"))
    page.get_by_role("button", name="Cut arm from hand").click()
    expect(page.locator("[data-error]")).to_contain_text(re.compile("sign in", re.IGNORECASE))
    page.errors[:] = [error for error in page.errors if "403" not in error]

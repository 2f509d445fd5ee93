"""The cards that explain a tree, a pair of CPPNs and coupled oscillators."""

from itertools import count

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from experiments_app.lab.locomotion.classics import NAMED_BODIES
from experiments_app.lab.locomotion.formats.walker_file import write_walker
from tests.support.definitions import walkers
from tests.support.patience import wait_for

GECKO = write_walker(NAMED_BODIES["revolve2"]["gecko"])
# Bricks along the core's length, hinges to its left and nothing to its right.
CPPNS = """{
  "body_cppn": {"inputs": 5, "outputs": 5, "output_function": "tanh", "hidden": [[100, "gauss", 2]],
    "links": [[1, 5, 0.3], [1, 100, 1], [100, 6, -0.2], [1, 7, -0.3], [4, 8, 0.1], [0, 9, 0.15]]},
  "brain_cppn": {"inputs": 7, "outputs": 1, "output_function": "sin", "hidden": [],
    "links": [[0, 7, 0.1], [1, 7, 0.2], [5, 7, -0.3]]}
}"""


@pytest.fixture(scope="module")
def robots(site):
    conditions = {
        "tree": {"encoding": "tree", "starting_robots": GECKO, "learning_trials": 4},
        "cppn": {"cppn_file": CPPNS},
    }
    named = ({"name": name} | settings for name, settings in conditions.items())
    small = {"population": 2, "offspring": 1, "generations": 1, "trial_seconds": 2}
    path = site.finish(walkers(*named, kit="revolve2", max_modules=13, **small))
    first = next(run for run in count(1) if site.client.get(f"{path}runs/{run}/").is_success)
    return {name: f"{path}runs/{first + i}/robots/0/" for i, name in enumerate(conditions)}


def slot(page, name):
    return page.locator(f'[data-slot="{name}"]')


def point_until(part, holds):
    """A replay that arrives meanwhile moves the cards from under the pointer."""
    wait_for(lambda: part.hover() or holds())


def check_access(page):
    page.mouse.move(0, 0)
    report = Axe().run(page, context=".walker-cards")
    assert report.violations_count == 0, report.generate_report()
    page.set_viewport_size({"width": 360, "height": 800})
    assert page.locator("#panels").evaluate("panels => panels.scrollWidth") <= 360


def test_a_tree_and_its_oscillators_are_explained(page, robots):
    page.goto(robots["tree"])
    cards = page.locator(".walker-cards h2")
    expect(cards).to_have_text(["Body", "Tree", "Coupled oscillators", "Trust check"])
    expect(slot(page, "shape")).to_contain_text("5 × 5 × 1")

    point_until(
        slot(page, "tree").get_by_role("img", name="Hinge 5"),
        lambda: (
            "is on the back of the core, rolled by 90°" in slot(page, "tree-help").text_content()
            and slot(page, "body").locator(".lit").count() == 8
        ),
    )

    weight = page.request.get(f"{page.url}data").json()["description"]["brain"]["parameters"][3]
    figures = slot(page, "cpg").locator("figure")
    expect(figures.locator("figcaption")).to_have_text(["Inborn", "Learned"])
    expect(figures.last.locator(".edges > path")).to_have_count(3)
    change = f"{weight['inborn']:.2f} → {weight['learned']:.2f}".replace("-", "−")
    point_until(
        figures.last.get_by_role("img", name="Hinge 7"),
        lambda: f"Hinge 7: weight {change}" in slot(page, "cpg-help").text_content(),
    )

    order = "body => [...body.querySelectorAll('text')].map((text) => text.textContent)"
    before = slot(page, "body").evaluate(order)
    slot(page, "body").get_by_role("button", name="Other side").click()
    assert before != slot(page, "body").evaluate(order) != []
    slot(page, "surgery").get_by_role("button", name="Other side").click()
    page.get_by_role("button", name="Freeze hinge 7").click()
    expect(slot(page, "what-if").locator("strong").last).to_have_text("Hinge 7 frozen")
    check_access(page)


def test_the_cppns_show_how_they_decided(page, robots):
    page.emulate_media(color_scheme="dark")
    page.goto(robots["cppn"])
    growth = slot(page, "body-cppn")
    winners = growth.locator(".winner .name")
    expect(winners).to_have_text(["brick", "straight"])
    growth.get_by_role("button", name="At the right of the core").click()
    expect(winners).to_have_text(["nothing"])

    hinge = growth.get_by_role("button", name="At the left of the core").text_content()
    point_until(
        slot(page, "body").get_by_role("img", name=f"Hinge {hinge}", exact=True),
        lambda: (
            winners.all_text_contents() == ["hinge", "straight"]
            # sin(3.025 × (0.1 − 0.3)), for the cell to the core's left
            and "it sets weight −0.57" in slot(page, "brain-cppn").text_content()
        ),
    )
    check_access(page)

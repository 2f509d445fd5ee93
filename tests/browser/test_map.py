import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.definitions import walkers

CELL = ".map-cell[href]"
PICTURES_ARE_DRAWN = """() => [...document.querySelectorAll(".map-cell[href]")]
    .every((cell) => cell.querySelector("img").naturalWidth)"""


def place(cell):
    return tuple(map(int, cell.get_attribute("data-place").split()))


def test_a_map_fills_in_live_and_its_cells_open_their_robots(page, site, tmp_path):
    sizes = {"population": 12, "offspring": 12, "trial_seconds": 1}
    path = site.finish(walkers(selection="map-elites", generations=1, **sizes))
    page.goto(path)
    cells, summary = page.locator(CELL), page.locator(".map-summary")
    expect(summary).to_contain_text("of 80 cells")
    page.locator(".run-tile").click()
    page.wait_for_url("**/runs/*/")
    expect(summary).to_contain_text("of 80 cells")
    at_first = cells.count()
    site.confirm(path, generations=4)
    expect(page.locator("#status")).to_contain_text("4 of 4 generations")
    expect(cells.nth(at_first)).to_be_visible()
    page.wait_for_function(PICTURES_ARE_DRAWN)
    assert Axe().run(page, context="#map").response["violations"] == []

    page.get_by_label("Generation", exact=True).press("Home")
    expect(summary).to_contain_text(f"{at_first} of 80 cells in generation 0")
    expect(cells).to_have_count(at_first)

    page.locator(f"{CELL}:not([tabindex='-1'])").focus()  # the one that Tab reaches
    focused = page.locator(f"{CELL}:focus")
    expect(focused).to_have_attribute("aria-label", re.compile("The fittest"))
    column, _ = place(focused)
    is_leftmost = column == min(place(cell)[0] for cell in cells.all())
    page.keyboard.press("ArrowRight" if is_leftmost else "ArrowLeft")
    assert place(focused)[0] > column if is_leftmost else place(focused)[0] < column
    robot = re.search(r"Robot \d+", page.locator(".map-readout").inner_text())[0]
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(robot)

    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"{path}findings/")
    expect(cells.nth(at_first)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375

    saved = tmp_path / "saved.html"
    saved.write_bytes(site.client.get(f"{path}offline.html").content)
    page.goto(saved.as_uri())
    lesser = page.locator(f"{CELL}:not([aria-label*='The fittest'])").first
    lesser.click()
    number = re.search(r"Robot (\d+)", lesser.get_attribute("aria-label"))[1]
    expect(page.locator("#stage")).to_have_attribute("data-robot", number)

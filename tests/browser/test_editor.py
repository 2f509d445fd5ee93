import json
import re
from pathlib import Path

from playwright.sync_api import expect

GENOTYPE = (Path(__file__).parents[1] / "data/coarse_champion.txt").read_text()
FOUR_LEGS = ["core", *["hinge", "brick"] * 8]
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  const options = {dataTransfer, bubbles: true, cancelable: true};
  document.querySelector("h1").dispatchEvent(new DragEvent("drop", options));
}"""


def settle(page):
    """Until every step has been answered and drawn."""
    expect(page.locator(".design[data-busy]")).to_have_count(0)
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")


def slot(page, path):
    settle(page)
    marker = page.locator(f"[data-slot='{path}']")
    expect(marker).to_be_visible()
    box = marker.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def has_modules(page, count):
    expect(page.locator("#measures")).to_contain_text(f"Modules{count} of 120")


def downloaded(page):
    page.get_by_role("button", name="File", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    return json.loads(download.value.path().read_text())


def speed(page):
    expect(page.locator("#said")).to_contain_text("Speed:")
    expect(page.locator("#trial canvas")).to_be_visible()
    return float(re.search(r"[\d.]+", page.inner_text("#said"))[0])


def test_four_legs_are_built_with_the_mouse_and_learn_a_gait_and_their_file_round_trips(page):
    page.goto("/design/")
    page.mouse.dblclick(*slot(page, "2"))
    x, y = slot(page, "3")
    page.mouse.move(x, y)
    page.mouse.down()
    for away in (30, 0):  # an orbit that ends where it began
        page.mouse.move(x + away, y)
    page.mouse.up()
    settle(page)
    has_modules(page, 5)
    x, y = ((a + b) / 2 for a, b in zip(slot(page, "0"), slot(page, "1"), strict=True))
    page.mouse.click(x, y)
    expect(page.locator("#said")).to_have_text("Selected: Core.")
    page.get_by_role("treeitem", name="Sideways hinge, right").click()
    page.get_by_role("button", name="Mirror").click()
    page.locator("#bench").scroll_into_view_if_needed()
    for path in "10":
        page.mouse.click(*slot(page, path))
    has_modules(page, 17)
    file = downloaded(page)
    assert [row[0] for row in file["body"]] == FOUR_LEGS

    file["settings"]["trial_seconds"] = 3  # which makes learning quick
    page.evaluate(DROP, ["Brief.json", json.dumps(file)])
    expect(page.get_by_label("Name of this design")).to_have_value("Brief")
    assert downloaded(page) == file
    page.get_by_role("button", name="Try it").dblclick()
    untaught = speed(page)
    page.get_by_role("button", name="Learn a gait").dblclick()
    expect(page.locator("#sequels .badge[data-status]")).to_have_text("finished")
    scored = page.inner_text("#sequels small")
    page.get_by_role("button", name="Use this gait").click()
    expect(page.locator("#gait")).to_contain_text("a gait of its own")
    assert speed(page) > max(untaught, 1)
    assert abs(speed(page) - float(re.search(r"[\d.]+", scored)[0])) < 0.06

    taught = downloaded(page)
    assert (taught["body"], len(taught["oscillators"])) == (file["body"], 8)
    upload = {"name": "Taught.json", "mimeType": "", "buffer": json.dumps(taught).encode()}
    page.locator("#picker").set_input_files(upload)
    expect(page.get_by_label("Name of this design")).to_have_value("Taught")
    assert downloaded(page) == taught


def test_four_legs_are_built_by_keyboard_and_outlive_a_reload_a_second_tab_and_a_sign_out(page):
    page.goto("/design/")
    page.get_by_role("tree").focus()
    # No key waits for the answer to the one before.
    press(page, "l m Home End Enter Home ArrowDown ArrowLeft")
    press(page, "s b h b t")
    has_modules(page, 17)
    expect(page.get_by_role("treeitem", selected=True)).to_have_text("Touch sensor, right")
    page.get_by_label("Kit", exact=True).select_option("revolve2")
    expect(page.locator("#said")).to_contain_text("1 sensor came off")
    expect(page.get_by_role("radio", name="Touch sensor")).to_be_disabled()

    page.reload()
    page.get_by_role("tree").focus()
    press(page, "Control+z")
    expect(page.get_by_role("treeitem", name="Touch sensor")).to_have_count(1)
    expect(page.get_by_label("Kit", exact=True)).to_have_value("robogen")
    press(page, "Control+z Control+z Control+Shift+z p")
    assert speed(page) > 0.5
    assert [row[0] for row in downloaded(page)["body"]] == FOUR_LEGS

    other = page.context.new_page()
    other.goto(page.url)
    other.get_by_role("tree").focus()
    press(other, "ArrowDown Delete")
    has_modules(page, 13)
    other.close()
    cookies = page.context.cookies()
    page.context.clear_cookies()
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#said.invalid")).to_contain_text("sign")
    assert "403" in page.errors.pop()
    page.context.add_cookies(cookies)
    page.reload()
    has_modules(page, 13)
    page.get_by_role("button", name="Undo").click()
    has_modules(page, 17)


def test_a_robot_dropped_on_the_form_shows_its_body_and_opens_in_the_editor(page):
    page.goto("/new/")
    page.evaluate(DROP, ["notes.txt", "Buy milk"])
    expect(page.locator("#dropped .error")).to_contain_text("notes.txt")
    body = [["core", None, None, 0], ["hinge", 0, 1, 0], ["brick", 1, 1, 0]]
    page.evaluate(DROP, ["Nod.json", json.dumps({"kit": "revolve2", "body": body})])
    expect(page.locator("#dropped")).to_contain_text("3 modules, 1 hinge")
    expect(page.locator("[data-key=robot_file] .previews svg")).to_have_count(1)
    page.evaluate(DROP, ["Grown.txt", GENOTYPE])
    expect(page.locator("#dropped")).to_contain_text("Evolution now starts from it")
    expect(page.locator("[data-key=genotype_file] .previews svg")).to_have_count(1)
    expect(page.locator("#dropped svg")).to_be_visible()
    page.get_by_role("button", name="Edit this body").click()
    expect(page.get_by_label("Name of this design")).to_have_value("Grown")
    expect(page.locator("#gait")).to_contain_text("a gait of its own")

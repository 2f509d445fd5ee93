from playwright.sync_api import expect

from tests.support.definitions import grippers


def test_a_slip_is_costed_first_and_can_be_taken_back(page, site):
    path = site.finish(grippers({"name": "A"}, {"name": "B"}, replicates=2, generations=120))
    before = site.download(path, "runs.csv")
    page.goto(f"{path}definition/")
    page.get_by_label("Generations in all").fill("1000000000")
    page.get_by_role("button", name="Show the cost").click()
    expect(page.locator("#plan")).to_contain_text("of CPU time")
    assert site.status(path) == "finished"

    page.get_by_role("button", name="Go on").dblclick()
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#status .badge")).to_have_text("cancelled")
    page.get_by_role("button", name="Take back the extension").click()
    expect(page.locator("#plan")).to_contain_text("results of 4 runs will come back")
    page.get_by_role("button", name="Take it back").click()
    expect(page.locator("#status .badge")).to_have_text("finished")
    assert site.download(path, "runs.csv") == before

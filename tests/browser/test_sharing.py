import re
import subprocess
import sys
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.definitions import grippers, walkers
from tests.support.patience import wait_for
from tests.support.people import AWKWARD, copyable, unpacked
from tests.support.site import environment

DOCS = Path(__file__).parents[2] / "docs"


def open_offline(page, site, address, folder):
    """Open an offline page from disk with the network off, and list what it then asks for."""
    file = folder / "page.html"
    file.write_bytes(site.client.get(f"{address}offline.html").raise_for_status().content)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.context.set_offline(True)
    page.goto(file.as_uri())
    return requests


def test_a_visitor_watches_a_live_run_through_a_link_until_it_is_revoked(visitor, site):
    path = site.launch(grippers(generations=100_000_000))
    try:
        site.submit(f"{path}act", action="pause")
        share_tab = site.submit(f"{path}share/links", blind="on")
        visitor.goto(copyable(share_tab))
        expect(visitor.locator("#status .badge")).to_have_text("paused")
        expect(visitor.locator("h1")).to_have_text("Anonymous experiment")
        site.submit(f"{path}act", action="resume")
        expect(visitor.locator("#status .badge")).to_have_text("running")
        expect(visitor.locator("#stage")).to_have_attribute("data-robot", re.compile(r"\d"))
    finally:
        site.submit(f"{path}act", action="cancel")
    expect(visitor.locator("#curves .scatterlayer .trace").first).to_be_attached()

    visitor.get_by_label("Metric").select_option("modularity")
    visitor.goto(visitor.url)
    expect(visitor.get_by_label("Metric")).to_have_value("modularity")
    expect(visitor.locator("#curves .ytitle")).to_contain_text("Modularity")
    site.submit(re.search(r'action="([^"]+/revoke)"', share_tab.text)[1])
    expect(visitor.locator("#connection")).to_contain_text("no longer open to you")


@pytest.mark.parametrize("small", [walkers, grippers])
def test_the_offline_page_plays_robots_with_the_network_off(visitor, site, tmp_path, small):
    path = site.finish(small({"name": "A"}, {"name": "B"}, generations=2))
    # A walker's replay is recorded a moment after its run ends.
    wait_for(
        lambda: r"unanswered\":[\"" not in unpacked(site.client.get(f"{path}offline.html").text)
    )
    link = copyable(site.submit(f"{path}share/links"))
    requests = open_offline(visitor, site, link, tmp_path)

    stage = visitor.locator("#stage")
    stage.get_by_role("button", name="Play").click()
    scrubber = stage.get_by_label("Time").element_handle()
    start = scrubber.input_value()
    visitor.wait_for_function("([time, start]) => time.value !== start", arg=[scrubber, start])
    stage.get_by_role("button", name="Pause").click()
    caption = visitor.locator("[data-caption]")
    before = caption.text_content()
    visitor.get_by_label("Run", exact=True).select_option(index=1)
    expect(caption).not_to_have_text(before)

    label = visitor.get_by_label("Metric").locator("option").last.text_content()
    visitor.get_by_label("Metric").select_option(label=label)
    expect(visitor.locator("#curves .ytitle")).to_contain_text(label)
    with visitor.expect_download() as saving:
        visitor.get_by_role("link", name="Save the summary as CSV").click()
    assert visitor.get_by_label("Metric").input_value() in saving.value.path().read_text()

    assert {url.partition(":")[0] for url in requests} <= {"file", "blob", "data"}
    targets = visitor.eval_on_selector_all("a", "(all) => all.map((a) => a.getAttribute('href'))")
    assert all(re.match(r"#\w|https://doi.org/", target) for target in targets if target)
    text = (tmp_path / "page.html").read_text()
    secrets = [link.split("/")[-2], *site.client.cookies.values(), "csrfmiddleware", site.url]
    assert not [secret for secret in secrets if secret in text + unpacked(text)]


def test_awkward_names_notes_and_comments_stay_text(page, site, tmp_path):
    path = site.finish(grippers({"name": AWKWARD}, {"name": "B"}, name=AWKWARD, generations=3))
    words = " ".join(AWKWARD.split())

    def check(*selectors):
        for selector in selectors:
            expect(page.locator(selector).first).to_contain_text(words)
        assert not page.locator("img[src=x]").count()

    page.goto(path)
    page.get_by_label("Your comment").fill("Half written")
    site.submit(f"{path}notes/", notes=AWKWARD)
    site.submit(f"{path}comments", text=AWKWARD)
    check("h1", "#runs h3", "#notes", "#comments")
    expect(page.get_by_label("Your comment")).to_have_value("Half written")
    page.get_by_role("button", name="Delete this comment").click()
    expect(page.locator(".comment")).to_have_count(0)

    site.submit(f"{path}share/links", label=AWKWARD)
    for address, selector in [("share/", "#links"), ("findings/", "#statistics tbody th")]:
        page.goto(path + address)
        check(selector)
    open_offline(page, site, path, tmp_path)
    check("h1", ".prose", "#statistics tbody th", "#champions")
    legend = page.locator("#curves .legendtext").first
    expect(legend).to_contain_text(re.compile("</scri.*….*&amp;"))  # a long name loses its middle
    expect(legend).to_have_attribute("data-unformatted", re.compile("&lt;/script&gt;&lt;img"))


def test_an_owner_copies_a_link_and_imports_an_archive(page, site, tmp_path):
    path = site.finish(grippers(name="Moving", generations=3))
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{path}share/")
    expect(page.get_by_text("reachable only from this computer")).to_be_visible()
    page.get_by_role("button", name="Make a link").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").startswith(f"{site.url}/shared/")
    assert Axe().run(page).violations_count == 0, Axe().run(page).generate_report()

    with page.expect_download() as saving:
        page.get_by_role("button", name="Download the archive").click()
    saving.value.save_as(tmp_path / saving.value.suggested_filename)
    page.goto("/new/")
    page.get_by_label("a robot or an archive").set_input_files(tmp_path / "moving.evosite")
    expect(page.get_by_text("Imported.")).to_be_visible()
    expect(page.locator("h1")).to_have_text("Moving")


def test_the_api_s_documentation_needs_no_other_host(visitor, site):
    requests = []
    visitor.on("request", lambda request: requests.append(request.url))
    visitor.goto("/api/docs")
    visitor.get_by_text("Create Experiment").click()
    expect(visitor.get_by_text("Does modularity help?")).to_be_visible()
    assert all(url.startswith((site.url, "data:")) for url in requests)


def test_the_notebook_example_in_the_docs_runs(site):
    example = re.search(r"```python\n(.*?)```", (DOCS / "api.md").read_text(), re.DOTALL)[1]
    assert len([line for line in example.splitlines() if line]) == 10
    token = copyable(site.submit("/tokens/", name="Notebook"))
    variables = environment(site.data, EVOSITE_URL=site.url, EVOSITE_TOKEN=token)
    done = subprocess.run(
        [sys.executable, "-c", example], env=variables, capture_output=True, text=True
    )
    assert re.search(r"Modular +[\d.]+ +[\d.]+\nPlain +[\d.]+ +[\d.]+", done.stdout), done.stderr

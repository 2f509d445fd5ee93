from contextlib import suppress

from playwright.sync_api import expect

from tests.support.definitions import walkers
from tests.support.patience import wait_for
from tests.support.people import copyable


def saved(card, label):
    """The name and the content of what a chart's Save menu gives."""
    opener, menu = card.locator(".save-chart summary"), card.locator(".save-chart > div")
    wait_for(lambda: card.scroll_into_view_if_needed() or opener.count())  # drawn once in sight
    opener.click()

    def shows_whole():
        """Charts that are still loading may push it away."""
        opener.evaluate("opener => opener.scrollIntoView({block: 'center'})")
        with suppress(AssertionError):
            expect(menu).to_be_in_viewport(ratio=0.99, timeout=1000)
            return True
        return False

    wait_for(shows_whole)
    with card.page.expect_download() as download:
        card.get_by_label(label).click()
    card.page.keyboard.press("Escape")
    expect(card.get_by_label(label)).to_be_hidden()
    return download.value.suggested_filename, download.value.path().read_bytes()


def test_a_link_holder_saves_the_charts_of_every_page(visitor, site):
    own = site.finish(walkers({"name": "σ ≥ 1"}, name="Print", trial_seconds=2))
    page, base = visitor, copyable(site.submit(f"{own}share/links"))

    page.goto(base)
    curves = page.locator("article:has(#curves)")
    expect(curves.locator(".save-chart")).to_be_visible()
    page.evaluate("Plotly.relayout('curves', {'yaxis.range': [700, 900]})")
    name, svg = saved(curves, "SVG, two columns")
    assert name == "print-curves-mean-speed-against-generation-2col.svg"
    assert b">800<" in svg and "σ ≥ 1".encode() in svg

    page.goto(f"{base}findings/")
    page.locator("#gallery").scroll_into_view_if_needed()
    page.get_by_role("link", name="champions at one scale").click()
    assert saved(page.locator("article"), "PDF, one column")[1].startswith(b"%PDF")

    page.locator(".textpoint").click(force=True)
    path = page.locator(".walker-walk > section").first
    assert "path-from-above" in saved(path, "PDF, one column")[0]
    filmstrip = page.locator("#filmstrip")
    filmstrip.scroll_into_view_if_needed()
    expect(filmstrip.locator(".imagelayer image")).to_have_count(8)
    filmstrip.get_by_label("Start, in seconds").fill("1.5")
    page.keyboard.press("Enter")
    expect(filmstrip.locator(".textpoint").first).to_have_text("1.50 s")
    assert "gait-from-1_50-s" in saved(filmstrip, "PNG, two columns")[0]

    page.locator(".eyebrow a").last.click()
    _, numbers = saved(page.locator("article:has(#family)"), "CSV of its numbers")
    assert numbers.decode().endswith(",σ ≥ 1,1\n")

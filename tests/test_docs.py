import re
from pathlib import Path

import pytest
from django.core.management import call_command

from experiments_app import lab

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")]


def test_the_settings_reference_is_current(capsys):
    pytest.importorskip("pybullet", reason="the reference names PyBullet as the default engine")
    call_command("reference")
    assert capsys.readouterr().out == (ROOT / "docs/settings.md").read_text(encoding="utf-8")


def links_of(page):
    """Each link's file, and its anchor or ""."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    return [(page.parent / target if target else page, anchor) for target, anchor in found]


def anchors_of(page):
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)
    headings = re.findall(r"^#+ (.+)", prose, re.M)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    broken = [
        f"{target.name}#{anchor}"
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    linked = {target for target, _ in links_of(ROOT / "README.md")}
    assert set(ROOT.glob("docs/*.md")) - linked == set()


def test_the_documented_definitions_are_valid():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    examples = [
        each for each in re.findall(r"```toml\n(.*?)```", manual, re.S) if "study =" in each
    ]
    assert examples
    for text in [
        *examples,
        *(path.read_text("utf-8") for path in ROOT.glob("docs/results/*.toml")),
    ]:
        assert lab.Definition.from_toml(text).conditions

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


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_documented_definitions_are_valid():
    example = re.search(r"```toml\n(.*?)```", (ROOT / "docs/files.md").read_text("utf-8"), re.S)[1]
    for text in [example, *(path.read_text("utf-8") for path in ROOT.glob("docs/results/*.toml"))]:
        assert lab.Definition.from_toml(text).conditions

"""Users' text stays text in files. tests/browser/test_sharing.py does the same for pages."""

import csv
import io
import re
import tomllib
from urllib.parse import unquote

import pytest

from tests.support.definitions import grippers
from tests.support.people import AWKWARD
from tests.support.work import finished


@pytest.fixture
def get(signed_in, owner):
    definition = grippers({"name": AWKWARD}, {"name": "B"}, name=AWKWARD, generations=3)
    base = finished(definition, owner).get_absolute_url()
    return lambda path: signed_in.get(base + path)


def test_tables_keep_a_name_in_one_cell_that_is_no_formula(get):
    paths = [f"download/{name}.csv" for name in ("runs", "samples", "individuals")]
    for path in [*paths, *(f"findings/{name}.csv" for name in ("summary", "tests"))]:
        rows = list(csv.reader(io.StringIO(get(path).getvalue().decode(), newline="")))
        assert len(set(map(len, rows))) == 1, path
        assert any(f"'{AWKWARD}" in row for row in rows), path
        assert not any(cell.startswith("=") for row in rows for cell in row), path


def test_the_definition_and_latex_keep_a_name_as_text(get):
    definition = tomllib.loads(get("download/definition.toml").getvalue().decode())
    assert definition["name"] == definition["conditions"][0]["name"] == AWKWARD
    latex = get("findings/tests.tex").getvalue().decode()
    assert r"\input" not in latex
    assert r"\%" in latex


def test_file_names_hold_only_letters_digits_and_hyphens(get):
    for path in ("download/export.zip", "findings/tests.tex", "offline.html", "archive"):
        name = unquote(get(path)["Content-Disposition"].partition("utf-8''")[2])
        assert re.fullmatch(r"\w[\w-]*機械[\w-]*\.[a-z]+", name), name

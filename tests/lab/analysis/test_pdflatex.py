"""Every table and figure goes into a paper as it is."""

import re
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments_app import lab
from experiments_app.lab.analysis.table import Column, Marked, Table
from tests.lab.analysis import for_print
from tests.lab.analysis.for_print import AWKWARD
from tests.support.definitions import walkers
from tests.support.needs import program

TROUBLE = re.compile(r"^(?:!|Overfull|Missing character|LaTeX Warning: Float too large).*", re.M)
PAPERS = {
    "one column": r"\documentclass{article}",
    "two columns": r"\documentclass[twocolumn]{article}",
    "one column of large type": r"\documentclass[12pt]{article}",
    "two columns of large type": r"\documentclass[twocolumn,12pt]{article}",
}


def trouble(folder, preamble, sources):
    """What pdflatex complains of, each with the place where it does."""
    body = "\n".join(f"{source}\\clearpage" for source in sources)
    packages = r"\usepackage{booktabs,graphicx}"
    paper = f"{preamble}{packages}\\begin{{document}}\n{body}\n\\end{{document}}\n"
    (folder / "paper.tex").write_text(paper, encoding="utf-8")
    command = [program("pdflatex"), "-interaction=batchmode", "-no-shell-escape", "paper.tex"]
    ended = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    log = (folder / "paper.log").read_text(errors="replace")
    found = [log[each.start() : each.end() + 300] for each in TROUBLE.finditer(log)]
    assert found or (ended.returncode == 0 and "Output written on paper.pdf" in log)
    return found


def everything():
    for key, results in for_print.presets().items():
        yield from for_print.tables(results)
        yield from for_print.charts(results)
        if key.endswith("-paper"):
            yield from for_print.counterparts(results)
    for results in (for_print.named(AWKWARD), for_print.named(AWKWARD[:2], 2, scale=-1e6)):
        yield from for_print.tables(results)
        yield from for_print.charts(results)
    yield from for_print.tables(for_print.named([f"Set {k}" for k in range(40)], scale=1e-7))
    yield from for_print.crossed()
    yield from for_print.transferred(["Flat", "Rough"], ["Rough ground", "Friction 0.5"])
    yield from for_print.transferred(AWKWARD[:6], [*AWKWARD[:6], *map(str, range(6))])

    mapped = {"name": AWKWARD[2], "selection": "map-elites"}
    evolved = lab.run(walkers(*({"name": name} for name in AWKWARD[:2]), mapped, trial_seconds=1))
    champion = evolved.champions()[0]
    yield lab.figures.gallery(evolved)
    yield lab.figures.family_tree(evolved, champion.condition, 1)
    yield lab.figures.elite_map(evolved, AWKWARD[2])
    yield champion.filmstrip()
    yield from map(champion.chart, ("path", "angles", "contacts"))
    yield lab.figures.learning([[10, 1.5, 1.0], [20, 2.5, 1.2]])
    metrics = evolved.robot_metrics
    yield lab.figures.scatter(evolved.robots(), *metrics[:2], run_id=1, colour=metrics[2])


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """A folder of PDFs, and the LaTeX of every table and figure."""
    program("pdflatex")
    folder, sources = tmp_path_factory.mktemp("paper"), []
    for number, each in enumerate(everything()):
        if isinstance(each, Table):
            sources.append(each.latex())
            continue
        for columns in (1, 2):
            path = folder / f"étude_歩行-{number}-{columns}col.pdf"
            lab.figures.save(each, path, columns=columns)
            tex = lab.figures.save(each, path.with_suffix(".tex"), columns=columns)
            sources.append(tex.read_text("utf-8"))
    return folder, sources


@pytest.mark.parametrize("preamble", PAPERS.values(), ids=PAPERS)
def test_every_table_and_figure_fits_its_column(saved, preamble):
    folder, sources = saved
    assert all(re.search(r"\\label\{(tab|fig):[\w-]+\}", source) for source in sources)
    assert trouble(folder, preamble, sources) == []


def test_any_text_and_any_numbers_make_a_table_that_fits(tmp_path):
    texts = st.text(max_size=30) | st.text("Wm-_=,.'`!?[*]$%\\ σ≥é歩", max_size=30)
    numbers = st.floats(-1e12, 1e12) | st.floats() | st.none()
    cells = numbers | texts | st.builds(Marked, numbers, st.just("**")) | st.tuples(*[numbers] * 3)
    sources = []

    @settings(max_examples=60, derandomize=True, deadline=None, database=None)
    @given(st.lists(st.tuples(texts, texts, cells, cells), max_size=4), texts)
    def collect(rows, words):
        kinds = ("text", "text", "number", "number")
        columns = [Column(str(place), f"{words}.", kind) for place, kind in enumerate(kinds)]
        sources.append(Table(words, words, columns, rows, [words]).latex())

    collect()
    assert trouble(tmp_path, PAPERS["two columns"], sources) == []
    assert trouble(tmp_path, PAPERS["one column"], sources) == []


def test_a_table_that_is_too_wide_is_noticed(tmp_path):
    wide = rf"\begin{{table}}\begin{{tabular}}{{l}}{'word ' * 15}\end{{tabular}}\end{{table}}"
    (found,) = trouble(tmp_path, PAPERS["two columns"], [wide])
    assert found.startswith(r"Overfull \hbox")

"""What a saved figure holds, read back with poppler and Pillow, and what a table's files hold."""

import csv
import io
import re
import subprocess
from html import unescape

import matplotlib
import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from PIL import Image

from experiments_app import lab
from experiments_app.lab.analysis.figures import shelves, style
from experiments_app.lab.analysis.figures.printing import ink
from experiments_app.lab.analysis.figures.saving import figure_file
from experiments_app.lab.analysis.table import Column, Marked, Table
from tests.lab.analysis.for_print import AWKWARD, charts, named, transferred
from tests.support.needs import program

LEGIBLE = [name for name in AWKWARD if "歩" not in name]  # a machine may have no font for it


def poppler(tool, path, *arguments):
    command = [program(tool), *arguments, path, *(["-"] if tool == "pdftotext" else [])]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def svg_texts(figure):
    svg = figure_file(figure, "svg").decode()
    return [unescape(text) for text in re.findall(r"<text[^>]*>([^<]*)</text>", svg)]


def unspaced(text):
    return "".join(text.split())


@pytest.mark.parametrize(("columns", "points"), [(1, 238), (2, 493)])
def test_a_pdf_is_vectors_with_its_fonts_and_whole_names_and_no_note(tmp_path, columns, points):
    for figure in charts(named(LEGIBLE)):
        path = lab.figures.save(figure, tmp_path / "figure.pdf", columns=columns)
        assert re.search(rf"Page size: +{points}\.", poppler("pdfinfo", path))
        fonts = poppler("pdffonts", path).splitlines()[2:]
        assert fonts and all(re.search(r"TrueType .* yes +yes +yes", font) for font in fonts)
        assert poppler("pdfimages", path, "-list").splitlines()[2:] == []
        text = unspaced(poppler("pdftotext", path, "-raw"))
        assert all(unspaced(name) in text for name in LEGIBLE)
        assert "failed" in lab.figures.caption(figure)
        assert "failed" not in text and "…" not in text


@pytest.mark.parametrize("lines", [1, 2])
def test_a_screen_cuts_the_middle_of_a_name_and_keeps_the_whole_for_print(lines):
    labels = [style.wrapped(name, 28, lines) for name in AWKWARD]
    assert len({label.partition('">')[2] or label for label in labels}) == len(AWKWARD)
    assert list(map(style.whole, labels)) == AWKWARD


def test_nothing_is_cut_off_at_an_edge():
    *_, matrix = transferred(AWKWARD[:6], AWKWARD[:6])
    for figure in (*charts(named(AWKWARD)), *charts(named("AB", scale=1e7)), matrix):
        image = Image.open(io.BytesIO(figure_file(figure, "png")))
        assert image.width == 1984 and round(image.info["dpi"][0]) == 600
        grey = np.asarray(image.convert("L"))
        assert min(grey[[0, -1]].min(), grey[:, [0, -1]].min()) == 255


def test_lines_differ_without_their_colours():
    svg = figure_file(lab.figures.curves(named("ABCDE"), "speed"), "svg").decode()
    samples = svg[svg.index('id="legend_1"') :].split('id="line2d_')[1:]
    assert len({tuple(re.findall(r"dasharray: ([^;]+)", each)) for each in samples}) == 5
    assert all('id="PathCollection' in each for each in samples)  # a symbol
    pens = ink.pens([{"name": f"Set {k}"} for k in range(100)]).values()
    assert len({(pen.dash, pen.symbol) for pen in pens}) == 100


def test_names_that_no_font_has_still_differ():
    texts = svg_texts(lab.figures.finals(named(["\U000f1234", "\U000f1235\u200d\0"]), "speed"))
    assert {"[U+F1234]", "[U+F1235]"} < set(texts)


def test_a_notebooks_own_settings_and_plotly_objects_change_nothing():
    figure = lab.figures.curves(named("AB"), "speed")
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        saved = figure_file(go.Figure(figure), "pdf")
        assert matplotlib.rcParams["font.size"] == 30
    assert saved == figure_file(figure, "pdf")


def test_a_zoomed_axis_is_saved_as_it_is():
    figure = lab.figures.curves(named("AB"), "speed")
    figure["layout"]["yaxis"]["range"] = [1.001, 1.004]
    assert {"1.002", "1.003"} < {text.rstrip("0") for text in svg_texts(figure)}


def square(side, more=""):
    shape = f'<rect x="0" y="0" width="{side}" height="{side}" fill="#ff0000"/>'
    return f'<svg viewBox="0 0 {side} {side}">{shape}{more}</svg>'


def test_pictures_share_one_scale():
    rows = [shelves.Shelf(str(n), [shelves.Cell(square(n), "", n)], "Side") for n in (100, 300)]
    image = Image.open(io.BytesIO(figure_file(shelves.shelves(rows, 1, "", []), "png")))
    heights = (np.asarray(image.convert("RGB")) == (255, 0, 0)).all(axis=2).sum(axis=0)
    small, large = heights[heights > 0][[5, -5]]
    assert large / small == pytest.approx(3, rel=0.02)


def of_picture(picture):
    return shelves.shelves([shelves.Shelf("", [shelves.Cell(picture, "", 0)], "")], 1, "", [])


def test_a_picture_keeps_only_its_plain_shapes():
    more = '<use href="#a" id="a"/><image href="other.png"/><script>1</script>'
    assert figure_file(of_picture(square(9, more)), "svg") == figure_file(
        of_picture(square(9)), "svg"
    )


@pytest.mark.parametrize(
    ("figure", "name", "columns", "cause"),
    [
        (style.empty("", "", ""), "figure.jpg", 1, r"\.pdf, \.svg, \.png"),
        (style.empty("", "", ""), "figure.pdf", 3, "1 or 2"),
        (style.empty("", "", ""), "100%.tex", 1, "in its name"),
        ({"data": 1}, "figure.pdf", 1, "not one of Evosite's figures"),
        ({"data": [{"type": "pie"}], "layout": {}}, "figure.pdf", 1, "pie"),
        ({"data": [{}] * 5000, "layout": {}}, "figure.pdf", 1, "1,200 traces; this has 5,000"),
        (of_picture("<!DOCTYPE svg>" + square(9)), "figure.pdf", 1, "not plain SVG"),
    ],
)
def test_what_cannot_be_saved_is_refused_and_writes_nothing(tmp_path, figure, name, columns, cause):
    with pytest.raises(lab.InputError, match=cause):
        lab.figures.save(figure, tmp_path / name, columns=columns)
    assert not list(tmp_path.iterdir())


def test_a_figures_csv_joins_to_the_table_of_runs(tmp_path):
    results = named(AWKWARD)
    path = lab.figures.save(lab.figures.finals(results, "speed"), tmp_path / "finals.csv")
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    joined = pd.read_csv(path).merge(lab.tables.runs_table(results), on=["condition", "replicate"])
    joined = joined[joined["status"] == "finished"]
    assert len(joined) == 6 * len(AWKWARD)
    assert list(joined["Speed (cm/s)"]) == pytest.approx(list(joined["speed"]), rel=1e-5)


def test_a_tables_numbers_have_even_decimals_and_its_csv_has_them_in_full():
    columns = [
        Column("name", "Name"),
        Column("speed", "Speed", "number"),
        Column("p", "p", "p"),
        Column("remark", ""),
    ]
    rows = [
        ["δ", (1.5, -0.004, 12.3456), 0.049996, "=1"],
        ["b", Marked(2, "*"), 1e-9, ""],
        ["c", np.nan, 1, ""],
    ]
    table = Table("speeds σ", "Speeds.", columns, rows)
    assert table.texts() == [
        ["δ", "1.50 [0.00, 12.35]", "0.0499"],
        ["b", "2.00*", "< 0.0001"],
        ["c", "–", "1.0000"],
    ]
    assert r"\label{tab:speeds}" in table.latex() and r"\delta" in table.latex()
    assert list(csv.reader(io.StringIO(table.file("csv"))))[:3] == [
        ["\ufeffname", "speed", "speed_low", "speed_high", "p", "remark"],
        ["δ", "1.5", "-0.004", "12.3456", "0.049996", "'=1"],
        ["b", "2", "", "", "1e-09", ""],
    ]


def test_a_table_in_several_floats_loses_no_cell():
    columns = [Column("name", "Name"), *(Column(f"c{k}", f"C{k}", "count") for k in range(20))]
    rows = [[f"Row {row}", *range(20 * row, 20 * row + 20)] for row in range(49)]
    latex = Table("large", "Large.", columns, rows).latex()
    assert latex.count(r"\begin{table*}") >= 4 and latex.count(r"\label") == 1
    assert sorted(map(int, re.findall(r"\$(\d+)\$", latex))) == list(range(20 * 49))


def test_a_panel_s_name_is_text_and_not_markup():
    name = "mass <1 & grip >2"
    figure = style.with_meta(style.empty("Time", "Speed", "Nothing yet."), panel=name)
    assert lab.figures.caption(figure).startswith(name)
    assert f">{name}<" in unescape(figure_file(figure, "svg").decode())

"""Figures for a paper, as the site serves them."""

import json
import re
from urllib.parse import unquote

import pytest

from experiments_app import lab
from experiments_app.models import Answer
from experiments_app.reading.family import family_tree
from experiments_app.reading.for_analysis import results_of
from tests.support.definitions import grippers, walkers
from tests.support.work import finished


@pytest.fixture
def gripped(owner):
    return finished(grippers({"name": "σ ≥ 1"}, {"name": "B"}, name="Grip", generations=5), owner)


def saving(client, experiment, figure, suffix="pdf", **where):
    body = {"figure": figure, "suffix": suffix, **where}
    return client.post(f"{experiment.get_absolute_url()}figure", body, "application/json")


def file_name(response):
    return unquote(re.search(r"(?:\"|'')([^\"]+)", response["Content-Disposition"])[1])


def test_a_files_name_says_what_it_shows_and_its_latex_includes_that_name(signed_in, gripped):
    results, run = results_of(gripped), gripped.runs.first()
    curves, finals = (
        draw(results, "modularity") for draw in (lab.figures.curves, lab.figures.finals)
    )
    pdf = saving(signed_in, gripped, curves, chart="curves", run=run.pk, columns=2)
    assert pdf.getvalue().startswith(b"%PDF")
    assert file_name(pdf) == "grip-σ-1-1-curves-modularity-against-generation-2col.pdf"
    tex = saving(signed_in, gripped, curves, "tex", chart="curves", run=run.pk, columns=2)
    assert f"{{{file_name(pdf)}}}" in tex.getvalue().decode()
    numbers = saving(signed_in, gripped, finals, "csv", chart="finals")
    assert file_name(numbers) == "grip-finals-modularity.csv"
    assert numbers.getvalue().startswith("\ufeffseries".encode())


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"suffix": "gif"}, ".pdf, .svg"),
        ({"columns": 3}, "`columns`"),
        ({"figure": {}}, "not one of Evosite's figures"),
        ({"figure": {"data": [{"x": [1], "y": [1, 2]}], "layout": {}}}, "could not be saved"),
    ],
)
def test_a_bad_request_is_told_its_cause(signed_in, gripped, changes, cause):
    response = saving(signed_in, gripped, **{"figure": {"data": [], "layout": {}}} | changes)
    assert response.status_code == 400 and cause in response.json()["error"]


def test_grippers_have_a_gallery_but_no_gait_or_family(signed_in, gripped):
    base, run = gripped.get_absolute_url(), gripped.runs.first()
    page = re.search(
        r'<script id="page"[^>]*>(.*?)</script>', signed_in.get(f"{base}gallery/").text
    )
    figure = json.loads(page[1])["figure"]
    assert len(figure["layout"]["images"]) == 2
    assert saving(signed_in, gripped, figure, "svg").getvalue().count(b"<path") > 40
    robot = f"{base}runs/{run.pk}/robots/{run.champion}/"
    assert "Filmstrip" not in signed_in.get(robot).text
    assert signed_in.get(f"{robot}filmstrip").status_code == 404
    assert "Family tree" not in signed_in.get(f"{base}runs/{run.pk}/").text


def test_a_walker_has_the_filmstrip_and_the_tree_that_a_notebook_draws(signed_in, owner):
    experiment = finished(definition := walkers(trial_seconds=2), owner)
    run, results = experiment.runs.get(), lab.run(definition)
    address = f"{experiment.get_absolute_url()}runs/{run.pk}/robots/{run.champion}/filmstrip"
    assert signed_in.get(address, {"start": 0.5, "end": ""}).json() == json.loads(
        json.dumps(results.champions()[0].filmstrip(0.5))
    )
    assert "numbers of seconds" in signed_in.get(address, {"start": "nan"}).json()["error"]
    assert "from 0 to 2 s" in signed_in.get(address, {"start": 2, "end": 1}).json()["error"]
    Answer.objects.all().delete()
    assert signed_in.get(address).status_code == 404
    drawn = family_tree(run), lab.figures.family_tree(results, run.condition.name, 1)
    site, notebook = ([(each["x"], each["y"]) for each in tree["data"]] for tree in drawn)
    assert site == notebook

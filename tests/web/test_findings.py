import csv
import io
import json
import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from operator import attrgetter, is_

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from experiments_app.execution.launch import grow, launch
from experiments_app.findings.compute import Query, findings_of
from experiments_app.lab.analysis.figures import View
from experiments_app.models import Experiment, Membership, Role, ShareLink
from tests.support.definitions import grippers, walkers
from tests.support.people import bearer
from tests.support.work import drain, finished

HOSTILE = '=<script>alert("x")</script> & 5%'
WHOLE_PAPER = {"paper": "all"}
TWO = ({"name": "Plain"}, {"name": "Careful", "third_objective": "conservatism"})


@pytest.fixture
def experiment(owner):
    return finished(grippers(*TWO, replicates=4, generations=200), owner)


@pytest.fixture
def stranger(django_user_model):
    return django_user_model.objects.create_user("stranger")


def address(experiment, name=""):
    return f"{experiment.get_absolute_url()}findings/{name}"


def page_data(response):
    return json.loads(re.search(r'<script id="page"[^>]*>(.*?)</script>', response.text, re.S)[1])


def table(response):
    return list(csv.DictReader(io.StringIO(response.getvalue().decode())))


def test_the_page_has_a_results_section(signed_in, experiment):
    response = signed_in.get(address(experiment))
    assert '<p class="answer">' in response.text and "4 / 4" in response.text
    assert "4 independent runs of each condition" in response.text
    assert page_data(response)["isLive"] is False


def test_the_paper_shows_only_where_it_can_be_tested_or_is_asked_for(signed_in, experiment):
    parts = ("claim-G4", "Figure 7", "where the paper has")
    plain, whole = (signed_in.get(address(experiment), view).text for view in ({}, WHOLE_PAPER))
    assert "differ from it in generations" in plain and not any(part in plain for part in parts)
    assert all(part in whole for part in parts)

    for condition in experiment.conditions.all():
        condition.values |= {"generations": 1_000_000}
        condition.save()
    Experiment.lock(experiment.pk)
    fitting = signed_in.get(address(experiment)).text
    assert plain.count("<figure") < fitting.count("<figure") < whole.count("<figure")
    assert "of its claims cannot be tested" in fitting and "claim-G1" not in fitting


def test_every_download_on_the_page_has_content(signed_in, experiment):
    page = signed_in.get(address(experiment), WHOLE_PAPER)
    links = re.findall(r'href="([^"]+)" data-file', page.text)
    links += [address(experiment, f"{name}.csv") for name in page_data(page)["charts"]]
    assert len(links) > 10
    for link in links:
        assert signed_in.get(link).getvalue().count(b"\n") > 1, link
    assert signed_in.get(address(experiment, "other.csv")).status_code == 404


def test_the_address_chooses_the_view(signed_in, experiment):
    view = {"metric": "modularity", "x": "real_time", "band": "mean", "single_runs": "on"}
    rows = table(
        signed_in.get(
            address(experiment, "curves.csv"), view | {"robot_hours": 24, "trial_seconds": 0}
        )
    )
    assert {row["quantity"] for row in rows} == {"run", "mean", "95% low", "95% high"}
    assert rows[0]["Real-world time (days)"] == "100"  # generation 0 builds 100 robots
    assert float(rows[0]["Modularity"]) > 0


@pytest.mark.parametrize(
    ("wrong", "field"),
    [({"metric": "nope"}, "Metric"), ({"robot_hours": "nan"}, "Hours"), ({"others": "x"}, "Other")],
)
def test_a_wrong_address_is_named_and_downloads_nothing(signed_in, owner, wrong, field):
    experiment = launch(grippers(), owner)
    assert re.search(f'role="alert">{field}', signed_in.get(address(experiment), wrong).text)
    refusal = signed_in.get(address(experiment, "tests.csv"), wrong)
    assert refusal.status_code == 400 and refusal.text.startswith(field)


def test_findings_follow_the_experiment_from_queued_to_grown(signed_in, owner):
    experiment = launch(grippers(*TWO, generations=200), owner)
    response = signed_in.get(address(experiment))
    assert "1 unfinished" in response.text and page_data(response)["isLive"]
    drain()
    assert "Too few runs: a single run" in signed_in.get(address(experiment)).text
    grow(experiment, experiment.conditions.all(), replicates=2)
    drain()
    assert "with 3 and 3, no outcome" in signed_in.get(address(experiment)).text


def test_a_failed_run_is_counted_but_not_tested(signed_in, experiment):
    experiment.runs.filter(pk=experiment.runs.first().pk).update(status="failed")
    Experiment.lock(experiment.pk)
    first, second = table(signed_in.get(address(experiment, "summary.csv")))
    assert (first["n"], first["left_out"], second["n"]) == ("3", "1 failed", "4")


def test_a_cancelled_experiment_shows_the_curves_it_has(signed_in, experiment):
    experiment.runs.update(status="cancelled")
    Experiment.lock(experiment.pk)
    curves = page_data(signed_in.get(address(experiment)))["charts"]["curves"]
    assert curves["data"][-1]["name"] == "Careful (4 cancelled runs)"


def test_unlike_scales_offer_a_common_metric(signed_in, owner):
    simple = {"name": "Table", "controller": "simple"}
    experiment = finished(grippers(TWO[0], simple, replicates=4, generations=50), owner)
    text = signed_in.get(address(experiment)).text
    assert "Not tested: different scales." in text and "is higher" not in text
    offered = re.search(r'href="([^"]+)">Compare by conservatism', text)[1]
    assert "different scales" not in signed_in.get(address(experiment) + offered).text
    path = f"/api/experiments/{experiment.pk}/statistics"
    answer = signed_in.get(path, headers=bearer(owner)).json()
    assert (answer["tests"][0]["p"], answer["common_metric"]) == (None, "conservatism")
    assert "0 to 60" in answer["cautions"][0] and "0 to 60" in answer["conditions"][0]["scale"]


def test_replicates_of_another_version_stand_apart(signed_in, experiment):
    experiment.runs.filter(replicate=1).update(software={"grasping": "0"})
    Experiment.lock(experiment.pk)
    assert "come from versions 0 (2 runs) and" in signed_in.get(address(experiment)).text
    rows = table(signed_in.get(address(experiment, "summary.csv")))
    assert [row["n"] for row in rows] == ["1", "1", "3", "3"]


def test_views_of_one_experiment_share_what_does_not_depend_on_them(experiment):
    first, other_axis, other_metric = (
        findings_of(experiment, Query(metric, View(x)))
        for metric, x in (("grasping", "trials"), ("grasping", "robots"), ("modularity", "trials"))
    )
    with ThreadPoolExecutor(2) as pool:
        assert is_(*pool.map(attrgetter("tests"), (first, other_axis)))
    assert first.paper is other_metric.paper and first.tests is not other_metric.tests
    assert first.curves != other_axis.curves


def test_conditions_of_another_experiment_are_compared_while_they_are_shared(
    signed_in, experiment, owner, stranger
):
    other = finished(grippers(name="Theirs", replicates=2, generations=200), stranger)
    chosen = {"others": other.conditions.get().pk}
    membership = Membership.objects.create(experiment=other, user=owner, role=Role.VIEWER)
    response = signed_in.get(address(experiment), chosen)
    assert "Default (Theirs)" in response.text and "share a seed" in response.text
    assert set(page_data(response)["runBases"].values()) == {other.get_absolute_url()}
    assert len(table(signed_in.get(address(experiment, "tests.csv"), chosen))) == 3

    membership.delete()
    response = signed_in.get(address(experiment), chosen)
    assert "Theirs" not in response.text and "not open to you" in response.text


def test_another_study_is_not_offered_for_comparison(signed_in, owner):
    experiment, other = launch(grippers(), owner), launch(walkers(name="Legs"), owner)
    response = signed_in.get(address(experiment), {"others": other.conditions.get().pk})
    assert "Legs" not in response.text


def test_a_blind_link_shows_findings_but_no_name_and_no_other_experiment(signed_in, owner):
    experiment = finished(grippers(name="Secret", generations=200), owner)
    other = launch(replace(grippers(name="Private"), seed=2), owner)
    base = ShareLink.objects.create(experiment=experiment, blind=True).get_absolute_url()
    response = signed_in.get(
        f"{base}findings/", WHOLE_PAPER | {"others": other.conditions.get().pk}
    )
    text = response.text + signed_in.get(f"{base}findings/gallery").text
    text += signed_in.get(f"{base}findings/finals.csv").headers["Content-Disposition"]
    assert "G1" in text and not re.search("secret|private|/experiments/", text, re.I)


@pytest.mark.parametrize("name", ["", "gallery", "tests.csv"])
def test_a_stranger_finds_nothing(client, owner, stranger, name):
    client.force_login(stranger)
    assert client.get(address(launch(grippers(), owner), name)).status_code == 404


def test_names_stay_text(signed_in, owner):
    experiment = finished(grippers({"name": HOSTILE}, TWO[1], generations=200), owner)
    for name in ("", "gallery"):
        text = signed_in.get(address(experiment, name)).text
        assert "&lt;script&gt;alert" in text and "<script>alert" not in text
    assert table(signed_in.get(address(experiment, "tests.csv")))[0]["first"] == f"'{HOSTILE}"


def test_the_gallery_has_different_bodies_with_the_champion_first(signed_in, owner):
    experiment = finished(walkers(), owner)
    text = signed_in.get(address(experiment, "gallery")).text
    assert int(re.search(r"/robots/(\d+)/", text)[1]) == experiment.runs.get().champion
    pictures = re.findall(r"<svg.*?</svg>", text)
    assert len(pictures) == len(set(pictures)) == 3


def test_more_runs_make_more_gallery_pages_but_no_more_queries(signed_in, owner):
    def queries(experiment):
        with CaptureQueriesContext(connection) as made:
            for name in ("", "gallery"):
                signed_in.get(address(experiment, name))
        return len(made)

    few, more = (finished(grippers(*TWO, replicates=n, generations=50), owner) for n in (2, 7))
    assert queries(few) == queries(more)
    assert "Runs 13–14 of 14" in signed_in.get(address(more, "gallery"), {"gallery": 2}).text

"""Unlike scales, and runs of different versions."""

from dataclasses import replace
from math import isnan

import pytest

from experiments_app.lab.analysis import basis, figures, reports, tables
from experiments_app.lab.analysis.runs import find_metric
from experiments_app.lab.analysis.statistics import groups, pairwise
from experiments_app.lab.analysis.verdicts import Verdict, judge
from tests.lab.analysis.made_up import condition, ending, experiment, run, walkers


def made_by(version, *speeds, numpy="2.9.0"):
    software = {"locomotion": version, "numpy": numpy}
    return [replace(each, software=software) for each in ending(*speeds, key="speed_mean")]


def notes(figure):
    return figure["layout"]["title"]["text"].replace("<br>", " ")


def tasks(*names):
    return experiment(
        "locomotion",
        *(
            condition(
                "locomotion",
                f"{task} {k}",
                [run(fitness_mean=[10 * k + r], speed_mean=[r]) for r in range(6)],
                task=task,
            )
            for k, task in enumerate(names)
        ),
    )


def test_unlike_scales_get_no_test_and_do_not_enlarge_the_correction():
    results = tasks("any", "any", "forward")
    metric = find_metric(results, "fitness_mean")
    like, *unlike = tests = pairwise(among := groups(results, metric))
    assert (like.family, like.mark) == (1, "**")
    for test in unlike:
        assert isnan(test.p) and isnan(test.effect.value)
        assert test.reading == "Not tested: different scales."
    assert reports.tests_latex(metric, among, tests).count("not tested: different scales") == 2
    assert [mark["text"] for mark in figures.finals(results, metric)["layout"]["annotations"]] == [
        "**"
    ]
    for draw in (figures.curves, figures.finals):
        assert "different scales" in notes(draw(results, metric))
    assert basis.common_metric(results, metric).key == "speed_mean"
    assert not any(test.unlike for test in pairwise(groups(results, "speed_mean")))


def test_each_scale_has_its_own_highest_box_and_a_lone_one_has_none():
    figure = figures.finals(tasks(*["any"] * 4, *["forward"] * 2, "target"), "fitness_mean")
    assert [mark["x"] for mark in figure["layout"]["annotations"] if mark["text"] == "▲"] == [3, 5]


@pytest.fixture
def upgraded():
    alone = made_by("1", 1, 2, 3, 4, 5, 6) + made_by("2", 50, 51)
    return walkers(alone, made_by("1", 7, 8, 9, 10, 11, 12) + made_by("2", 0, 0.5))


def test_versions_of_a_study_are_neither_pooled_nor_tested_against_each_other(upgraded):
    among = groups(upgraded, "speed_mean")
    names = ["B (version 1)", "A (version 1)", "B (version 2)", "A (version 2)"]
    assert [(group.name, group.n) for group in among] == list(zip(names, [6, 6, 2, 2], strict=True))
    tested = [(test.first.name, test.second.name) for test in pairwise(among) if not isnan(test.p)]
    assert tested == [tuple(names[:2]), tuple(names[2:])]
    lines = figures.curves(upgraded, "speed_mean")["data"][-4:]
    assert [line["y"][-1] for line in lines] == [9.5, 3.5, 0.25, 50.5]
    assert "version 1 (12 runs) and 2 (4 runs)" in reports.methods(upgraded)
    assert tables.runs_table(upgraded)["software"].value_counts().to_dict() == {
        "locomotion 1; numpy 2.9.0": 12,
        "locomotion 2; numpy 2.9.0": 4,
    }


def test_claims_are_judged_within_one_version(upgraded):
    (finding,) = judge(upgraded)[0].findings
    assert finding.verdict == Verdict.REPRODUCED and "n = 6 and 6" in finding.reason
    (finding,) = judge(walkers(made_by("1", 1, 2, 3, 4), made_by("2", 5, 6, 7, 8)))[0].findings
    assert finding.reason == "The conditions also differ in: Version of the study."


def test_versions_of_a_package_are_pooled_and_named_everywhere():
    results = walkers(
        made_by("1", 1, 2, 3) + made_by("1", 4, numpy="2.10.0"), made_by("1", 5, 6, 7, 8)
    )
    metric = find_metric(results, "speed_mean")
    (test,) = pairwise(among := groups(results, metric))
    assert test.reading == "B is higher. The runs differ in their version of numpy."
    for text in (
        *basis.cautions(results, metric),
        notes(figures.curves(results, metric)),
        notes(figures.finals(results, metric)),
        reports.tests_latex(metric, among, [test]),
        reports.methods(results),
    ):
        assert "numpy 2.9.0 (7 runs) and 2.10.0 (1 run)" in text
    assert "numpy 2.9.0 (3 runs) and 2.10.0 (1 run)" in reports.summary_csv(metric, among)


def test_like_runs_need_no_caution():
    results = walkers(made_by("1", 1, 2), made_by("1", 3, 4))
    metric = find_metric(results, "speed_mean")
    assert not list(basis.cautions(results, metric)) and not basis.common_metric(results, metric)

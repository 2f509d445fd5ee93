import csv
import io
from dataclasses import replace

import pytest

from experiments_app.lab.analysis import notation, reports
from experiments_app.lab.analysis.statistics import groups, pairwise
from experiments_app.lab.core.results import Status
from tests.lab.analysis.made_up import SPEED, condition, ending, experiment, results, run, walkers


def compared(name):
    failed = run(Status.FAILED, speed=[1])
    among = groups(results({name: ending(5, 6, 7, 8), "B": [*ending(1, 2, 3, 4), failed]}), SPEED)
    return among, pairwise(among)


def test_the_csv_has_the_tests_numbers_in_full():
    among, tests = compared("=A")
    (row,) = csv.DictReader(io.StringIO(reports.tests_csv(SPEED, tests)))
    assert (row["first"], row["n_first"], row["u"], row["cliffs_delta"]) == ("'=A", "4", "16", "1")
    assert float(row["p_holm"]) == pytest.approx(2 / 70, abs=1e-15)
    _, second = csv.DictReader(io.StringIO(reports.summary_csv(SPEED, among)))
    assert (second["median"], second["left_out"]) == ("2.5", "1 failed")


def test_latex_escapes_names_and_owns_up_to_missing_runs():
    text = reports.tests_latex(SPEED, *compared(r"[5%] a_b & \input{x}"))
    assert r"{[}5\%{]} a\_b \& \textbackslash{}input\{x\} & B & $+1.00$ & " in text
    assert "Runs left out: 1 failed of B." in text


@pytest.mark.parametrize(
    ("p", "text"), [(0.0496, "0.0496"), (0.049996, "< 0.05"), (0.237, "0.24"), (1e-9, "< 0.0001")]
)
def test_a_p_value_is_never_rounded_across_the_threshold(p, text):
    assert notation.p_value(p) == text


def test_methods_keep_the_order_of_each_conditions_sentences():
    made = walkers([], [])
    text = reports.methods(made).lower()
    for each in made.conditions:
        places = [
            text.index(part) for part in made.study.methods(each.settings).lower().split(". ")
        ]
        assert places == sorted(places)


def test_methods_give_what_is_shared_once_with_the_seed_and_versions():
    done = replace(run(grasping=[1]), software={"grasping": "1", "numba": "0.99"})
    text = reports.methods(
        experiment(
            "grasping",
            condition("grasping", "A", [done, done]),
            condition("grasping", "B", [done, run(Status.FAILED, grasping=[1])], population=50),
        )
    )
    assert text.count("Segment lengths were evolved") == 1
    for part in (
        "In “B”, a population of 50",
        "2 independent runs of each condition",
        "1 failed of “B”",
        "the experiment's seed, 1,",
        "grasping study version 1 and numba 0.99",
    ):
        assert part in text

"""Finding the factors of a design, testing them, and saying what they did."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from experiments_app import lab
from experiments_app.lab.analysis import anova, answer, statistics
from experiments_app.lab.analysis.crossing import factors_of
from experiments_app.lab.analysis.effects import TOO_FEW, effects
from experiments_app.lab.core.results import Status
from tests.lab.analysis import made_up, null_designs
from tests.lab.analysis.designs import SPEED, design, eight

EXAMPLE = Path(__file__).parents[2] / "data/factor_example.csv"


def said(results, metric=SPEED):
    groups = statistics.groups(results, metric)
    found = answer.in_words(effects(results, metric), groups, statistics.readable_tests(groups))
    return " ".join(found)


def with_runs(results, runs_by_place):
    conditions = [
        replace(each, runs=runs_by_place.get(place, each.runs))
        for place, each in enumerate(results.conditions)
    ]
    return replace(results, conditions=conditions)


@pytest.mark.parametrize("shape", [(2, 2, 2), (3, 2)])
@pytest.mark.parametrize("noise", ["skewed", "tied", "two values"])
def test_an_effect_that_is_not_there_is_seldom_found(shape, noise):
    for sizes, effect in product(null_designs.SIZES, null_designs.EFFECTS):
        cells = null_designs.cells(shape, sizes, noise, effect, repeats=2_000)
        for name, term in null_designs.TERMS.items():
            share = null_designs.share_significant(
                anova.p_value(cells, anova.contrasts(shape, term))
            )
            assert share <= 0.07, (sizes, effect, name)


def test_a_worked_example_agrees_with_r():
    """car::Anova(lm(speed ~ terrain * learning_trials), type = 3), with contr.sum."""
    speeds = pd.read_csv(EXAMPLE).groupby(["terrain", "learning_trials"])["speed"]
    table = design(
        lambda settings: speeds.get_group((settings.terrain, settings.learning_trials)),
        terrain=["flat", "tilted", "rough"],
        learning_trials=[0, 30],
    ).effects(SPEED)
    assert table["term"].tolist() == ["terrain", "learning_trials", "terrain × learning_trials"]
    assert table["f"].tolist() == pytest.approx([12.687738178, 29.633158455, 4.165177488])
    assert table["effect_size"].tolist() == pytest.approx([0.46667134, 0.50539932, 0.22315231])
    assert (table["p"] >= [1.100085e-04, 7.396927e-06, 2.569627e-02]).all()


def test_p_agrees_with_the_examples_that_the_r_package_gfd_publishes():
    """Its vignette prints each cell's mean and variance, and the p of the ANOVA-type statistic."""
    pizza = zip(
        [19, 17.5, 17.5, 15, 19.5, 18, 21.5, 18.5], [2, 0.5, 4.5, 2, 0.5, 2, 0.5, 0.5], strict=True
    )
    table = eight(lambda _: (cell := next(pizza))[0] + np.sqrt(cell[1] / 2) * np.array([-1, 1]))
    assert table.effects(SPEED)["p"].tolist() == pytest.approx(
        [0.02121110, 0.57625702, 0.02121110, 0.05122842, 0.84984482, 0.36598284, 0.84984482]
    )
    flatworms = anova.Cells(
        np.array([0.4190947, 0.2290862, 0.1942443, 2.0494375, 4.1819078, 0.6782063]),
        np.array([0.4615290, 0.3148830, 0.0729142, 4.0647606, 35.6801853, 0.1910970]),
        np.full(6, 6),
    )
    sites = np.vstack([anova.contrasts((2, 3), term) for term in ((1,), (0, 1))])
    assert anova.unequal_variances(flatworms, sites) == pytest.approx(0.29278958)


def test_two_levels_get_the_more_cautious_of_scipys_two_t_tests():
    values = {0: [1, 2, 2, 3, 2, 1, 2], 30: [2, 9, 5]}
    (term,) = effects(
        design(lambda s: values[s.learning_trials], learning_trials=[0, 30]), SPEED
    ).terms
    tests = [stats.ttest_ind(values[30], values[0], equal_var=each) for each in (True, False)]
    cautious = max(tests, key=lambda test: test.pvalue)
    assert (term.p, *term.difference[1:]) == pytest.approx(
        (cautious.pvalue, *cautious.confidence_interval())
    )


def test_an_interaction_is_a_departure_from_adding_up():
    def interaction(combine):
        def speeds(settings):
            return combine(settings.friction, settings.population) + np.array([0, 0.1, 0.2, 0.9])

        return effects(design(speeds, friction=[0.5, 2], population=[2, 20]), SPEED).terms[-1]

    assert interaction(np.add).p == pytest.approx(1)
    assert interaction(np.multiply).matters
    assert interaction(np.multiply).difference.value == pytest.approx(1.5 * 18)


def test_the_answer_names_what_mattered_and_what_did_not():
    text = said(eight())
    assert text.startswith("Learning trials mattered for mean speed. It averaged 3.98 cm/s")
    assert text.endswith("No significant effect of terrain or sensor feedback was found.")
    assert said(eight(lambda _: [1, 2, 4])).startswith("No factor had a significant effect")


def test_runs_that_all_tie_within_their_conditions_are_tested_all_the_same():
    found = effects(eight(lambda settings: [0.1 + bool(settings.learning_trials)] * 3), SPEED)
    assert [term.term for term in found.terms if term.matters] == ["learning_trials"]
    assert [term.p for term in effects(eight(lambda _: [0.1] * 3), SPEED).terms] == pytest.approx(
        [1] * 7
    )


def test_too_few_runs_are_not_tested():
    waiting = [made_up.run(Status.RUNNING, **{SPEED: [0]})]
    single = made_up.ending(1, key=SPEED)
    assert not effects(with_runs(eight(), {0: single}), SPEED).obstacle
    for results in (with_runs(eight(), {0: waiting}), with_runs(eight(), {0: single, 1: single})):
        with pytest.warns(UserWarning, match=TOO_FEW):
            assert results.effects(SPEED)["p"].isna().tolist() == [True] * 7
        assert said(results) == "There are too few runs to say what matters for mean speed."


def test_a_metric_that_some_level_lacks_is_tested_among_the_others():
    found = effects(eight(lambda s: [1, 2, 4] if s.learning_trials else [np.nan] * 3), SPEED)
    assert [term.term for term in found.terms] == ["terrain", "feedback", "terrain × feedback"]
    assert "leaves out 4 conditions" in found.note
    assert "lack of values in 1 condition" in effects(with_runs(eight(), {3: []}), SPEED).obstacle


def test_unlike_scales_are_not_averaged():
    results = design(task=["any", "forward"], learning_trials=[0, 30])
    fitness = {place: made_up.ending(1, 2, 3, key="fitness_mean") for place in range(4)}
    assert "different scales" in effects(with_runs(results, fitness), "fitness_mean").obstacle
    with pytest.raises(lab.InputError, match="different scales"):
        lab.figures.interaction(with_runs(results, fitness), "fitness_mean")


def rows(*settings):
    return [{"name": f"Row {place}"} | each for place, each in enumerate(settings)]


ROUGH, LEARNING = {"terrain": "rough", "bump_height": 4}, {"learning_trials": 5, "learner": "revde"}


@pytest.mark.parametrize(
    ("conditions", "factors", "expected"),
    [
        (rows({}, LEARNING, ROUGH, ROUGH | LEARNING), {}, ["terrain", "learning_trials"]),
        (rows({}, LEARNING, ROUGH), {}, []),
        (rows({}, {}), {}, []),
        (rows({}, ROUGH | LEARNING), {}, []),
        (
            rows({}, LEARNING, ROUGH),
            {"feedback": [True, False]},
            ["learning_trials+terrain", "feedback"],
        ),
        (
            [],
            {"learning_trials": [0, 5], "learner": ["cma-es", "revde"]},
            ["learning_trials", "learner"],
        ),
        (
            [],
            {"kit": ["robogen", "revolve2"], "friction": [1], "population": [4, 8]},
            ["kit", "population"],
        ),
    ],
)
def test_crossed_settings_are_factors_however_they_were_entered(conditions, factors, expected):
    assert [each.key for each in factors_of(design(None, conditions, **factors))] == expected


def test_levels_are_spelt_as_their_names_are():
    encoding, terrain = factors_of(
        design(None, encoding=["lsystem", "cppn", "tree"], terrain=["flat", "rough"])
    )
    assert (encoding.names, terrain.names) == (("L-system", "CPPN", "tree"), ("flat", "rough"))
    assert encoding.phrase(1) == "CPPN encoding"


def test_a_factor_says_what_else_changed_with_it():
    results = design(lambda s: np.arange(4) + 9 * (s.kit == "robogen"), kit=["robogen", "revolve2"])
    assert "Changing kit also changed " in said(results) and "controller" in said(results)


def test_the_methods_describe_a_design_once():
    text = lab.reports.methods(eight())
    assert "terrain (flat, rough), sensor feedback (on, off) and learning trials (0, 30)" in text
    assert "on flat ground or rough ground (bumps" in text and "“" not in text
    assert text.count("A trial lasted") == text.count("With learning trials 30, each new") == 1
    sweep = lab.reports.methods(design(lambda _: [1], population=list(range(2, 102))))
    assert "A population of 2 to 101 evolved" in sweep and len(sweep) < len(text)


def test_a_sweep_is_drawn_as_a_response_curve_of_cell_means():
    def speeds(settings):
        return [settings.population] * 2 if settings.feedback else [0] * 6

    figure = lab.figures.interaction(design(speeds, population=[400, 4, 40]), SPEED)
    assert (figure["data"][0]["x"], figure["layout"]["xaxis"]["type"]) == ([4, 40, 400], "log")
    results = design(
        speeds, population=[4, 8, 6], feedback=[True, False], terrain=["flat", "rough"]
    )
    flat, _ = lab.figures.interaction(results, SPEED, along="population", colour="terrain")["data"]
    assert (flat["name"], flat["y"]) == ("flat", [2, 3, 4])


def test_of_many_conditions_each_meets_the_highest_and_no_p_is_understated():
    results = made_up.results(
        {f"C{k}": made_up.ending(*(k + np.arange(12) / 2)) for k in range(22)}
    )
    groups = statistics.groups(results, "speed")
    shown = statistics.readable_tests(groups)
    exact = {
        test.first.name: test for test in statistics.pairwise(groups) if test.second is groups[-1]
    }
    assert len(shown) == 21 and {test.family for test in shown} == {231}
    assert all(test.p_holm >= exact[test.second.name].p_holm for test in shown)
    assert said(results, "speed").startswith("“C21” ended highest in speed, at a median of 23.8")


@pytest.mark.parametrize(
    ("conditions", "text"),
    [
        ({"A": []}, "No run has finished"),
        ({"A": [2]}, "Speed ended at 2 cm/s."),
        ({"A": [1, 2], "B": [3, 4]}, "too few runs to compare speed: it takes 4 of each"),
        ({"A": [1, 3, 5, 7], "B": [2, 4, 6, 8]}, "No significant difference in speed"),
        ({"A": [1, 2, 3, 4], "B": [5, 6, 7, 8]}, "significantly above “A” (2.5 cm/s, p = 0.029)."),
    ],
)
def test_without_factors_the_answer_compares_conditions(conditions, text):
    made = made_up.results({name: made_up.ending(*values) for name, values in conditions.items()})
    assert text in said(made, "speed")

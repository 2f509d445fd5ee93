from math import isnan, sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import stats

from experiments_app.lab.analysis import statistics
from experiments_app.lab.analysis.runs import aligned
from experiments_app.lab.analysis.statistics import Group, groups, holm, pairwise
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.core.results import History, RunResult, Status
from tests.lab.analysis.made_up import ending, many, results, run

quick = settings(max_examples=40, deadline=None, derandomize=True)
samples = st.lists(st.integers(0, 12), min_size=5, max_size=12)


def compared(first, second):
    (test,) = pairwise(groups(results({"A": ending(*first), "B": ending(*second)}), "speed"))
    return test


def test_groups_that_do_not_overlap_get_the_exact_p():
    test = compared([5, 6, 7, 8], [1, 2, 3, 4])
    assert (test.u, test.effect.value) == (16, 1)
    assert test.p == pytest.approx(2 / 70)  # 2 of the 70 ways to split 8 ranks
    assert (test.mark, test.reading) == ("*", "A is higher.")


def test_ties_share_ranks():
    test = compared([1, 2, 2, 3, 3], [2, 3, 4, 4, 5])
    assert test.u == 4  # A's ranks are 1, 3, 3, 6, 6, so U = 19 - 15
    assert test.effect.value == pytest.approx(2 * 4 / 25 - 1)


def test_identical_values_give_p_of_1_and_an_interval_that_stays_wide():
    test = compared([60] * 5, [60] * 5)
    assert (test.p, test.effect.value, test.reading) == (1, 0, "Every run has the same value.")
    assert test.effect.low < -0.5 and test.effect.high > 0.5


def test_one_replicate_has_no_interval_and_no_significance():
    test = compared([100], range(60))
    assert test.first.mean.value == 100 and isnan(test.first.mean.low)
    assert test.mark == "too few runs" and "single run" in test.reading


def test_three_tied_runs_a_side_are_too_few_whatever_the_approximation_says():
    assert stats.mannwhitneyu([2, 2, 2], [1, 1, 1]).pvalue < 0.05
    test = compared([2, 2, 2], [1, 1, 1])
    assert test.p == pytest.approx(0.1)
    assert (
        test.reading
        == "Too few runs: with 3 and 3, no outcome can reach p < 0.05. It takes 4 a side."
    )


@pytest.mark.parametrize("sizes", [(2, 7), (2, 8), (3, 4), (3, 5), (4, 4), (9, 2), (9, 9)])
def test_runs_are_enough_exactly_when_complete_separation_is_significant(sizes):
    test = compared(range(100, 100 + sizes[0]), range(sizes[1]))
    assert test.testable == (test.p < 0.05)


def test_only_finished_runs_count_and_the_others_are_named():
    others = [run(status, speed=[0, 99]) for status in Status if status != Status.FINISHED]
    group = Group.of("A", [*ending(1, 2, 6), *others, run(speed=[1, None])], "speed")
    assert group.values.tolist() == [1, 2, 6]
    assert group.left_out == "3 unfinished, 1 failed, 1 cancelled, 1 without a value"
    assert group.median == (2, 1.5, 4)
    half = 4.302653 * sqrt(7 / 3)
    assert group.mean == pytest.approx((3, 3 - half, 3 + half))


def test_a_condition_with_no_finished_run_is_not_tested_or_corrected_for():
    made = results({"A": ending(1, 2), "B": [run(Status.FAILED, speed=[1])], "C": ending(3, 4)})
    (test,) = pairwise(groups(made, "speed"))
    assert (test.second.name, test.family) == ("C", 1)


def test_holm_matches_a_worked_example():
    corrected = holm(np.array([0.01, 0.04, 0.03, 0.005, 0.9]))
    assert corrected == pytest.approx([0.04, 0.09, 0.09, 0.025, 0.9])


def separated(*sizes):
    made = {str(k): ending(*range(100 * k, 100 * k + size)) for k, size in enumerate(sizes)}
    return pairwise(groups(results(made), "speed"))


def test_significance_lost_to_the_correction_is_said():
    made = results({"A": ending(1, 2, 3, 4, 7), "B": ending(5, 6, 8, 9, 10), "C": ending(*[6] * 5)})
    test = pairwise(groups(made, "speed"))[0]
    assert test.p == pytest.approx(8 / 252)
    assert (test.mark, test.reading) == ("n.s.", "Significant only before correcting for 3 tests.")


def test_runs_that_the_correction_makes_too_few_are_called_so():
    assert {(test.mark, test.reading) for test in separated(*[5] * 8)} == {
        (
            "too few runs",
            "Too few runs: with 5 and 5, no outcome can reach p < 0.05 after correcting for 28 "
            "tests. It takes 7 a side.",
        )
    }


@pytest.mark.parametrize("conditions", [2, 3, 8, 30])
def test_the_replicates_needed_are_just_enough(conditions):
    needed = statistics.replicates_needed(conditions)
    assert all("*" in test.mark for test in separated(*[needed] * conditions))
    assert not any(test.p_holm < 0.05 for test in separated(*[needed - 1] * conditions))


def test_a_small_pair_is_testable_if_larger_ones_can_clear_the_way():
    assert [test.mark for test in separated(4, 4, 30)] == ["*", "***", "***"]


def test_a_significant_p_that_only_ties_allow_is_not_called_too_few():
    test = compared([3] * 3, [2] * 4)
    assert (test.p, test.mark) == (pytest.approx(1 / 35), "*")
    assert "no untied outcome" in compared([5, 6, 7], [1, 2, 3, 4]).reading


@quick
@given(st.lists(samples, min_size=2, max_size=4))
def test_the_effect_is_the_balance_of_wins_and_lies_in_its_interval(values):
    made = results({str(index): ending(*each) for index, each in enumerate(values)})
    for test in pairwise(groups(made, "speed")):
        wins = np.sign(test.first.values[:, None] - test.second.values)
        assert test.effect.value == pytest.approx(wins.mean())
        assert -1 <= test.effect.low <= test.effect.value <= test.effect.high <= 1


def test_the_effects_interval_covers_the_true_effect_about_95_times_in_100():
    random, true = np.random.default_rng(1), 2 * stats.norm.cdf(1 / sqrt(2)) - 1
    pairs = [
        (Group("A", (), random.normal(1, 1, 10)), Group("B", (), random.normal(0, 1, 10)))
        for _ in range(1000)
    ]
    covered = [test.effect.low <= true <= test.effect.high for test in statistics.compare(pairs)]
    assert 0.93 < np.mean(covered) < 0.98


@quick
@given(arrays(float, (6, 3), elements=st.floats(-9, 9) | st.just(np.nan)))
def test_quartiles_skip_undefined_values_as_numpy_does(table):
    table[0] = 1
    expected = np.nanpercentile(table, [25, 50, 75], axis=0)
    assert np.array(statistics.quartiles(table)) == pytest.approx(expected)


def test_an_unknown_metric_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match="speed, size"):
        groups(results({"A": []}), "sped")


@pytest.mark.parametrize(("conditions", "needed"), [(1, 1), (2, 4), (3, 5), (8, 7), (100, 11)])
def test_more_conditions_need_more_replicates(conditions, needed):
    assert statistics.replicates_needed(conditions) == needed


def test_results_and_their_tests_print_in_a_line():
    found = many(2, 30, 200)
    (test,) = pairwise(groups(found, "speed"))
    condition = found.conditions[0]
    for each in (found, condition, condition.runs[0], condition.runs[0].history, test.first, test):
        assert len(repr(each)) < 120
    assert "Holm p" in repr(test)


@quick
@given(st.lists(st.sampled_from([(0, 1, 2), (0, 2, 4), (0, 1), (3,)]), min_size=1, max_size=6))
def test_runs_are_aligned_by_generation_however_each_was_sampled(samplings):
    wanted, runs = [0, 2, 3], []
    for place, sampled in enumerate(samplings):
        rows = np.array([(each, 10 * place + each) for each in sampled], float)
        runs.append(RunResult(place + 1, 1, Status.FINISHED, History(("generation", "x"), rows)))
    expected = [
        [10 * place + each if each in sampled else np.nan for each in wanted]
        for place, sampled in enumerate(samplings)
    ]
    np.testing.assert_array_equal(aligned(runs, "x", np.array(wanted, float)), expected)

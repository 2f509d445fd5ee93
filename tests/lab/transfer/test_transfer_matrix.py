"""A matrix's statistics and sentences, on made-up speeds."""

import numpy as np
import pytest

from experiments_app.lab.analysis.rank_tests import signed_rank
from experiments_app.lab.analysis.transfer import reports, words
from experiments_app.lab.analysis.transfer.paired import median_interval, paired_tests
from experiments_app.lab.core.transferring import AS_EVOLVED
from tests.lab.transfer.made_up_tests import matrix

SPEEDS = np.arange(1.0, 11)


def test_p_agrees_with_an_independent_count_for_any_zeros_and_ties():
    rng = np.random.default_rng(0)
    sets = [rng.normal(0.3, 1, size) for size in (6, 7, 7, 20, 20, 80)]
    sets += [np.array([0, 0, 1, 1, 1, -1, 2, 2, 3.0]), np.zeros(8), np.array([0.0] * 7 + [1])]
    expected = [signed_rank(each)[1] for each in sets]
    assert [test.p for test in paired_tests(sets)] == pytest.approx(expected)


def test_a_matrix_of_no_effect_seldom_has_a_star():
    rng = np.random.default_rng(1)

    def has_star():
        # Skewed speeds. A row's cells share their trial as evolved, and the pooled row them all.
        own = rng.lognormal(size=(3, 1, 12)) * rng.lognormal(0, 0.5, size=(3, 4, 12))
        changes = own[:, 1:] - own[:, :1]
        cells = [*changes.reshape(9, 12), *changes.transpose(1, 0, 2).reshape(3, 36)]
        return any(test.is_significant for test in paired_tests(cells))

    assert np.mean([has_star() for _ in range(300)]) <= 0.06


def test_the_median_s_interval_is_that_of_the_sign_test():
    assert median_interval(SPEEDS) == (5.5, 2, 9)
    assert median_interval(SPEEDS[:6]) == (3.5, 1, 6)
    assert np.isnan(median_interval(SPEEDS[:5]).low)


def test_many_hinges_or_seeds_add_no_evidence():
    found = matrix({"A": {AS_EVOLVED: [2, 3, 4], "Damaged": [[1.0, 0.5] * 20] * 3}})
    (cell,) = found.changed_cells
    assert (cell.n, cell.median, words.reading(cell)) == (3, 0.75, "Too few champions to tell.")
    assert "no change can be significant; that takes about 6" in words.summary(found)


def test_the_diagonal_is_not_tested_and_the_rest_is_corrected():
    found = matrix(
        {
            "A": {AS_EVOLVED: SPEEDS, "a": "home", "b": SPEEDS / 2, "c": SPEEDS * 1.2},
            "B": {AS_EVOLVED: SPEEDS, "a": SPEEDS / 4, "b": "home", "c": SPEEDS * 1.3},
        }
    )
    # Of the pooled cells, only "c" is a comparison of its own.
    assert found.family == 5
    a, _, pooled = found.rows
    assert a.cells[1].is_home
    assert np.isnan(a.cells[1].test.p)
    assert a.cells[2].test[:2] == pytest.approx((2 / 2**10, 4 * 2 / 2**10))
    assert (pooled.cells[2].test, pooled.cells[3].n) == (a.cells[2].test, 20)
    assert words.summary(found) == (
        "The champions' speed falls on “a” (−75%) and “b” (−50%), and rises on “c” (+25%). "
        "By condition, speed falls significantly in 2 of 4 changed cells, and rises in 2. "
        "The largest change is for “B” tested on “a”: −75% (medians 5.5 and 1.38 cm/s, "
        "Holm p = 0.0078)."
    )
    assert reports.matrix_table(found).texts()[0][2:5] == ["5.50", "5.50", "2.75**"]


def test_small_conditions_cost_the_pooled_row_no_power():
    row = {AS_EVOLVED: SPEEDS[:2], "Ice": SPEEDS[:2] / 2}
    found = matrix({f"C{place}": row for place in range(100)})
    assert found.family == 1
    assert words.summary(found) == (
        "The champions' speed falls on “Ice” (−50%). "
        "To tell for single conditions takes about 12 champions each."
    )


def test_unlike_fitnesses_are_not_pooled_and_negative_ones_have_no_share():
    row = {AS_EVOLVED: -SPEEDS, "Ice": -SPEEDS - 1}
    found = matrix({"A": row, "All champions": row}, {"A": {"task": "forward"}}, key="fitness")
    assert found.pooled_row is None
    assert "unlike scales" in words.caveats(found)[0]
    assert words.change(found.rows[1].cells[1]) == "−1"
    assert "falls significantly in 2 of 2" in words.summary(found)


def test_nothing_is_tested_while_champions_are_still_coming():
    found = matrix({"A": {AS_EVOLVED: SPEEDS, "Ice": SPEEDS / 2}}, is_final=False)
    assert (found.family, words.summary(found), found.rows[0].cells[1].share) == (0, "", -0.5)

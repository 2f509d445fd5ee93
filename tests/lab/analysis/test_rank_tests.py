from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments_app.lab.analysis.rank_tests import rank_sum, signed_rank
from tests.lab.analysis.brute_force import KINDS, counted_p, listed_p, listed_signed_p

quick = settings(max_examples=60, deadline=None, derandomize=True)
samples = st.lists(st.sampled_from([0, 1, 2, 2.5, 60, np.inf]), min_size=1, max_size=7)


def p_of(first, second):
    return rank_sum(np.array(first, dtype=float), np.array(second, dtype=float))[1]


@pytest.mark.parametrize(
    ("first", "second", "p"),
    [
        ([60] * 6, [60, 60, 40, 40, 40, 40], 56 / 924),
        ([2, 3], [2] * 30, 0.0625),
        ([2, 3], [2] * 300, 2 / 302),
        ([60] * 100, [60] * 97 + [2] * 3, 2 * comb(100, 3) / comb(200, 3)),
        (range(100), range(100, 200), 2 / comb(200, 100)),
        ([7] * 50, [7] * 60, 1),
    ],
)
def test_known_cases_get_their_exact_p(first, second, p):
    assert p_of(first, second) == p_of(second, first) == pytest.approx(p, rel=1e-4, abs=0)


@quick
@given(samples, samples)
def test_p_is_the_share_of_all_splits_that_are_as_extreme(first, second):
    assert p_of(first, second) == pytest.approx(listed_p(first, second))
    assert counted_p(first, second) == pytest.approx(listed_p(first, second))


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_many_runs_get_the_p_of_a_plain_count(kind):
    random = np.random.default_rng(1)
    for sizes in [(2, 31), (8, 25), (8, 100), (17, 17), (9, 45), (30, 31)] * 4:
        first, second = (kind(random, size) for size in sizes)
        assert p_of(first, second) == pytest.approx(counted_p(first, second), rel=1e-4, abs=0)


def test_a_hundred_grippers_a_side_get_the_p_of_a_plain_count():
    first = [2] * 30 + [3] * 8 + [17, 41] + [60] * 60
    second = [2] * 44 + [3] * 9 + [25] + [60] * 46
    assert p_of(first, second) == pytest.approx(counted_p(first, second), rel=1e-4)


@pytest.mark.parametrize("passed", [1_001, 1_050, 1_300])
def test_thousands_of_runs_with_two_values_get_the_hypergeometric_p(passed):
    first, second = np.arange(2_000) < passed, np.arange(2_000) < 2_000 - passed
    ways = sum(comb(2_000, k) ** 2 for k in range(passed, 2_001))
    assert p_of(first, second) == pytest.approx(2 * ways / comb(4_000, 2_000), rel=1e-4, abs=0)


def test_a_p_too_small_for_a_float_is_not_zero():
    assert 0 < p_of(range(1_000), range(1_000, 2_000)) < 1e-300


@quick
@given(st.lists(st.integers(-3, 4), min_size=1, max_size=11).filter(any))
def test_a_change_within_runs_gets_the_share_of_all_signs_that_are_as_extreme(gains):
    assert signed_rank(np.array(gains, dtype=float))[1] == pytest.approx(listed_signed_p(gains))


def test_equal_changes_make_a_sign_test_and_none_make_no_difference():
    direction, p = signed_rank(np.array([1.0] * 20 + [-1.0] * 40))
    assert direction < 0
    assert p == pytest.approx(2 * sum(comb(60, k) for k in range(21)) / 2**60)
    assert signed_rank(np.zeros(6)) == (0, 1)

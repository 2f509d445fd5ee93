import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments_app.lab.core.maps import Axis, Grid
from experiments_app.lab.core.records import Metric
from experiments_app.lab.search.selections.selection import Entrant

SHARE = Axis.over(Metric("x", "X"), 0, 1, 10, is_count=False)
COUNT = Axis.over(Metric("y", "Y"), 1, 20, 10, is_count=True)
GRID = Grid(SHARE, COUNT)


def robot(score, x=0.5, y=3):
    return Entrant(0, score, 0, {"x": x, "y": y})


def test_a_value_on_an_edge_is_in_the_bin_that_starts_there():
    assert [SHARE.bin_of({"x": tenths / 10}) for tenths in range(11)] == [*range(10), 9]


@pytest.mark.parametrize(
    ("high", "labels"),
    [(3, ["1", "2", "3"]), (8, ["1–2", "3–4", "5–6", "7–8"]), (9, ["1–3", "4–6", "7–9"])],
)
def test_each_bin_of_a_count_holds_as_many_whole_values(high, labels):
    assert Axis.over(COUNT.metric, 1, high, 4, is_count=True).labels([]) == labels


def test_the_outer_bins_take_what_lies_beyond_and_say_so():
    beyond = [robot(1, -1e308, 0), robot(1, 1e308, 21)]
    assert GRID.elites(beyond) == {(0, 0): 0, (9, 9): 1}
    assert [axis.labels(beyond)[::9] for axis in GRID] == [["< 0.1", "≥ 0.9"], ["≤ 2", "≥ 19"]]
    assert SHARE.ticks(beyond) == ["≤ 0", "0.2", "0.4", "0.6", "0.8", "≥ 1"]
    within = [robot(1, 1, 20)]
    assert [axis.labels(within)[-1] for axis in GRID] == ["0.9–1", "19–20"]


def test_a_cell_holds_the_first_of_its_fittest_and_nothing_undefined():
    robots = [robot(None), robot(-2), robot(-1), robot(-1), robot(9, x=None), robot(9, y=None)]
    assert GRID.elites(robots) == {(5, 1): 2}


def test_a_negative_cell_counts_as_covered_and_adds_nothing():
    robots = [robot(2), robot(1), robot(-5, y=9), robot(0.5, y=12)]
    assert GRID.measures(robots) == {"map_coverage": 0.03, "qd_score": 2.5}


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.builds(robot, st.floats(-9, 9), st.floats(-1, 2), st.integers(0, 5))))
def test_one_more_robot_never_lowers_a_measure(robots):
    before, after = GRID.measures(robots[:-1]), GRID.measures(robots)
    assert all(after[key] >= before[key] for key in before)

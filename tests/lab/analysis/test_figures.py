import csv
import io
import json

import numpy as np
import plotly.graph_objects as go
import pytest

from experiments_app.lab.analysis.figures import colour, curves, figure_csv, finals, scatter
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.core.records import Individual
from experiments_app.lab.core.results import History, RunResult, Status
from tests.lab.analysis.made_up import SIZE, SPEED, ending, many, results, run

HOSTILE = '=<a href="x">A</a> %{y} $x$ &lt;'


def valid(figure):
    go.Figure(json.loads(json.dumps(figure, allow_nan=False)))
    return figure


def traces(figure, quantity):
    return [trace for trace in figure["data"] if trace["meta"]["quantity"] == quantity]


def notes(figure):
    return figure["layout"]["title"]["text"].replace("<br>", " ")


def marks(figure):
    return [annotation["text"] for annotation in figure["layout"]["annotations"]]


def three():
    return [run(speed=[0, k, 2 * k]) for k in (1, 2, 6)]


def test_a_curve_is_the_median_in_a_band_of_quartiles():
    figure = valid(curves(results({"A": three()}), "speed"))
    assert [trace["y"] for trace in figure["data"]] == [[0, 1.5, 3], [0, 4, 8], [0, 2, 4]]
    assert figure["layout"]["yaxis"]["title"]["text"] == "Speed (cm/s)"


def test_a_curve_can_be_the_mean_in_its_95_percent_interval():
    low, high, mean = valid(curves(results({"A": three()}), SPEED, band="mean"))["data"]
    assert (low["y"][1], mean["y"][1], high["y"][1]) == pytest.approx((-3.57241, 3, 9.57241))


@pytest.mark.parametrize(
    ("x", "expected"),
    [("robots", [10, 20, 30]), ("trials", [20, 40, 60]), ("real_time", [1.5, 3, 4.5])],
)
def test_curves_go_against_what_runs_have_spent(x, expected):
    # A generation is 10 robots at 2.4 h and 20 trials at 0.6 h.
    figure = curves(results({"A": three()}), "speed", x=x, robot_hours=2.4, trial_seconds=2160)
    assert traces(figure, "median")[0]["x"] == expected


def test_runs_that_have_not_finished_never_move_the_band_and_are_counted():
    others = [run(s, speed=[50, 50]) for s in (Status.RUNNING, Status.FAILED, Status.CANCELLED)]
    figure = valid(curves(results({"A": three() + others}), "speed"))
    assert traces(figure, "median")[0]["y"] == [0, 2, 4]
    assert traces(figure, "median")[0]["name"] == "A (3 runs)"
    assert traces(figure, "unfinished run")[0]["y"] == [50, 50, None] * 3
    assert "Dotted: 1 unfinished, 1 failed, 1 cancelled runs." in notes(figure)


@pytest.mark.parametrize("status", [Status.CANCELLED, Status.FAILED])
def test_runs_that_stopped_short_show_the_curves_they_have(status):
    runs = [run(status, speed=[1, 1]), run(status, speed=[3, 3, 9, 9])]
    runs.append(RunResult(3, 9, status, History()))
    figure = valid(curves(results({"A": runs}, generations=1_000), "speed"))
    (median,) = traces(figure, "median")
    assert (median["y"], median["name"]) == ([2, 2], f"A (2 {status} runs)")
    assert traces(figure, "unfinished run")[0]["y"] == [1, 1, None, 3, 3, 9, 9, None]
    assert figure["layout"]["xaxis"]["range"][1] < 4
    assert f"Runs not shown: 1 {status}." in notes(figure)


def test_before_any_run_finishes_the_band_stops_where_the_slowest_run_is():
    runs = [run(Status.RUNNING, speed=[1, 1]), run(Status.PAUSED, speed=[3, 3, 9, 9])]
    (median,) = traces(curves(results({"A": runs}), "speed"), "median")
    assert (median["y"], median["name"]) == ([2, 2], "A (2 unfinished runs)")


def test_the_points_of_a_sole_run_open_its_champions():
    only = run(Status.RUNNING, speed=[1, 2])
    (line,) = valid(curves(results({"A": [only]}), "speed"))["data"]
    assert line["customdata"] == [[only.id, 100], [only.id, 101]]


def test_single_runs_open_their_run():
    runs = three()
    (thin,) = traces(valid(curves(results({"A": runs}), "speed", single_runs=True)), "run")
    ends = dict(zip((opens[0] for opens in thin["customdata"][2::4]), thin["y"][2::4], strict=True))
    assert ends == {runs[0].id: 2, runs[1].id: 4, runs[2].id: 12}


def test_one_sample_is_a_visible_point_on_a_linear_axis():
    runs = [run(Status.RUNNING, speed=[1]) for _ in range(2)]
    figure = valid(curves(results({"A": runs}, logarithmic=True, generations=10**6), "speed"))
    assert "markers" in traces(figure, "median")[0]["mode"]
    assert figure["layout"]["xaxis"]["type"] == "linear"


@pytest.mark.parametrize("draw", [curves, finals])
def test_a_figure_with_nothing_to_show_says_so(draw):
    figure = valid(draw(results({"A": [RunResult(1, 1, Status.QUEUED, History())]}), "speed"))
    assert figure["data"] == [] and marks(figure)[0].startswith("No ")


def test_a_condition_keeps_its_colour_when_an_earlier_one_has_nothing_to_show():
    made = results({"A": [], "B": three()})
    assert traces(curves(made, "speed"), "median")[0]["line"]["color"] == colour(1)
    assert traces(finals(made, "speed"), "box")[0]["line"]["color"] == colour(1)


def test_an_unknown_axis_is_refused():
    with pytest.raises(InputError, match="x: should be one of generation"):
        curves(results({"A": three()}), "speed", x="years")


@pytest.mark.parametrize(("conditions", "replicates"), [(7, 100), (7, 1000), (60, 2)])
def test_figures_stay_small_and_keep_the_last_generation(conditions, replicates):
    made = many(conditions, replicates, 10**6)
    figure = curves(made, "speed", single_runs=True)
    assert figure["layout"]["xaxis"]["type"] == "log"
    assert {trace["x"][-1] for trace in traces(figure, "median")} == {999_999}
    assert (f"of {conditions * replicates:,} runs" in notes(figure)) == (replicates > 2)
    for each in (figure, finals(made, "speed")):
        assert len(json.dumps(each, separators=",:")) < 350_000


def test_a_box_has_tukeys_whiskers_and_a_point_that_opens_each_run():
    runs = ending(1, 2, 3, 4, 100)
    box, points = valid(finals(results({"A": runs}), "speed"))["data"]
    keys = ("lowerfence", "q1", "median", "q3", "upperfence")
    assert [box[key] for key in keys] == [[1], [2], [3], [4], [4]]
    assert (points["y"], points["customdata"]) == ([1, 2, 3, 4, 100], [[r.id] for r in runs])


def test_brackets_mark_each_pair():
    low, high = range(10), range(20, 30)
    made = results({"A": ending(*low), "B": ending(*high), "C": ending(*high)})
    assert marks(valid(finals(made, "speed"))) == ["***", "n.s.", "***"]


def test_many_boxes_are_marked_against_the_highest():
    starts = {"A": 0, "B": 40, "C": 41, "D": 0, "E": 20}
    made = results({name: ending(*range(k, k + 12)) for name, k in starts.items()})
    labels = valid(finals(made, "speed"))["layout"]["annotations"]
    assert {a["x"]: a["text"] for a in labels} == {0: "***", 1: "n.s.", 2: "▲", 3: "***", 4: "***"}


def test_boxes_say_when_runs_are_too_few_or_left_out():
    made = results({"A": ending(1, 2), "B": [*ending(3, 4), run(Status.FAILED, speed=[9])]})
    assert notes(finals(made, "speed")) == (
        "Too few runs to test for a difference: it takes 4 of each. Runs not shown: 1 failed."
    )


@pytest.mark.parametrize("draw", [curves, finals])
def test_a_conditions_name_is_never_markup_and_comes_back_whole_in_csv(draw):
    figure = draw(results({HOSTILE: three()}), "speed")
    text = json.dumps(figure)
    assert "<a" not in text and "%{y}" not in text and "$" not in text
    rows = list(csv.DictReader(io.StringIO(figure_csv(figure))))
    assert {row["series"] for row in rows} == {f"'{HOSTILE}"}


def test_a_figures_csv_has_the_numbers_that_are_drawn():
    runs = three()
    lines = figure_csv(curves(results({"A": runs}), "speed", single_runs=True)).splitlines()
    assert lines[0] == "series,quantity,run_id,Generation,Speed (cm/s),condition,replicate"
    drawn = {"A,median,,2,4,,", "A,lower quartile,,1,1.5,,", f"A,run,{runs[2].id},2,12,A,1"}
    assert drawn < set(lines)
    lines = figure_csv(finals(results({"A": runs}), "speed")).splitlines()
    assert {"A,upper quartile,,8,,", f"A,final value,{runs[0].id},2,A,1"} < set(lines)


def robot(number, speed, size):
    return Individual(number, 0, {}, speed, {"speed": speed, "size": size})


def test_a_population_opens_its_robots_and_counts_those_without_values():
    robots = [robot(4, 1.5, 3), robot(5, None, 9), robot(6, 2.5, 7)]
    figure = valid(scatter(robots, SIZE, SPEED, run_id=8, colour=SPEED, champion=6))
    assert [trace["customdata"] for trace in figure["data"]] == [[[8, 4], [8, 6]], [[8, 6]]]
    assert "Robots without both values: 1." in notes(figure)


def test_a_huge_population_is_thinned_but_keeps_its_outliers():
    values = np.random.default_rng(1).random((30_000, 2))
    values[[12_345, 7]] = (9, 9), (5, 5)
    robots = [robot(number, *row) for number, row in enumerate(values.tolist())]
    figure = scatter(robots, SIZE, SPEED, run_id=1)
    assert len(json.dumps(figure)) < 150_000
    assert {12_345, 7} < {number for _, number in figure["data"][0]["customdata"]}


def test_no_robots_is_said():
    assert marks(valid(scatter([], SIZE, SPEED, run_id=1))) == ["No robots yet."]

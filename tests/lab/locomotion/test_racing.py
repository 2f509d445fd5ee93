import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments_app.lab.physics.trial import Simulator
from experiments_app.lab.search.racing import Raced, bars_after
from tests.lab.locomotion.runs import evolve, run

RACING = {"body": "gecko", "population": 2, "generations": 1, "learning_trials": 30, "racing": True}
SCORE = st.floats(-50, 50)
TRIALS = st.lists(
    st.builds(Raced, st.tuples(SCORE, SCORE), SCORE)
    | st.builds(Raced, st.lists(SCORE, max_size=2), st.none())
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(TRIALS, st.lists(SCORE, min_size=1, max_size=2))
def test_a_stopped_trial_never_beats_the_best_that_finished(earlier, splits):
    bars = bars_after(earlier)
    if splits[-1] < bars.at_splits[len(splits) - 1]:
        assert bars.score_of_stopped(splits) < max(t.score for t in earlier if t.score is not None)


def test_nothing_is_stopped_until_some_trials_have_finished():
    failed, finished = Raced((), None), Raced((1, 1), 1)
    assert bars_after([failed] * 9 + [finished] * 2).at_splits == (-math.inf, -math.inf)
    assert bars_after([finished] * 3).at_splits == (1, 1)


def test_it_simulates_less_on_the_same_budget(monkeypatch):
    lengths, simulate = [], Simulator.run

    def noting(*arguments, **options):
        lengths.append((trial := simulate(*arguments, **options)).seconds)
        return trial

    monkeypatch.setattr(Simulator, "run", noting)
    evolve(**RACING, trial_seconds=3)
    assert len(lengths) == 2 * 31
    assert set(lengths) == {1, 2, 3}
    assert sum(lengths) < 0.8 * 3 * len(lengths)


@pytest.mark.parametrize("more", [{}, {"learner": "revde", "task": "waypoints", "kit": "revolve2"}])
def test_the_score_that_is_kept_is_of_a_whole_trial_wherever_the_work_is_cut(more, monkeypatch):
    whole = run(**RACING, **more)
    for robot in whole.robots:
        assert whole.ask(robot, "replay")["fitness"] == robot.score
    monkeypatch.setattr("experiments_app.lab.search.learning.Learning.can_resume", lambda *_: False)
    assert evolve(deadline=0, **RACING, **more).robots == whole.robots

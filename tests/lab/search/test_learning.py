import numpy as np
import pytest

from experiments_app.lab.search.learning import Learner, trials_spent


def learner(budget, dimensions=3):
    return Learner([1.0] * dimensions, 0.5, budget, np.random.default_rng(7))


def finished(pupil, score=lambda x: -float(np.sum((x - 3) ** 2))):
    while not pupil.done:
        pupil.tell(score(pupil.candidate))
    return pupil


def test_it_finds_the_top_of_a_hill():
    pupil = finished(learner(400))
    assert pupil.best_candidate == pytest.approx([3, 3, 3], abs=0.01)
    assert pupil.scores[pupil.best_trial] == max(pupil.scores) == pupil.curve[-1].best


@pytest.mark.parametrize(("dimensions", "trials"), [(3, 105), (24, 104), (90, 102)])
def test_it_runs_whole_generations(dimensions, trials):
    assert len(finished(learner(100, dimensions)).scores) == trials_spent(dimensions, 100) == trials


def test_it_resumes_exactly_from_its_scores():
    whole, resumed = finished(learner(60)), learner(60)
    for score in whole.scores[:17]:
        resumed.tell(score)
    assert finished(resumed).scores == whole.scores


def test_failed_trials_rank_last():
    pupil = finished(learner(300), lambda x: None if x[0] > 1.5 else float(x[0] - 100))
    assert None in pupil.scores
    assert 1.49 < pupil.best_candidate[0] <= 1.5


@pytest.mark.parametrize("score", [None, 0.0])
def test_it_is_silent_and_leaves_no_trace(score, tmp_path, monkeypatch, capfd, recwarn):
    monkeypatch.chdir(tmp_path)
    np.random.seed(1)
    finished(learner(100), lambda _: score)
    assert np.random.random() == np.random.RandomState(1).random()
    assert capfd.readouterr() == ("", "")
    assert not [*tmp_path.iterdir(), *recwarn]

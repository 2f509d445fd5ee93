import numpy as np
import pytest

from experiments_app.lab.search.learners.cma_es import CmaEs
from experiments_app.lab.search.learners.learner import Space
from experiments_app.lab.search.learning import Learning


def learner(budget, dimensions=3, seed=7, **options):
    space = Space([1.0] * dimensions, [1] * dimensions, [10] * dimensions, budget)
    return Learning(CmaEs(), space, np.random.default_rng(seed), **options)


def scores(pupil):
    return [score for _, score in pupil.tried]


def finished(pupil, score=lambda x: -float(np.sum(np.subtract(x, 3) ** 2))):
    """The candidates that it tries."""
    tried = []
    while not pupil.done:
        tried.append(pupil.ask())
        pupil.tell(tried[-1], score(tried[-1]))
    return tried


def test_it_finds_the_top_of_a_hill():
    tried = finished(pupil := learner(400))
    assert tried[pupil.best_trial] == pytest.approx([3, 3, 3], abs=0.01)
    assert scores(pupil)[pupil.best_trial] == max(scores(pupil)) == pupil.curve[-1].best


@pytest.mark.parametrize("dimensions", [3, 12, 15, 90])
@pytest.mark.parametrize("budget", [1, 12, 100])
def test_it_spends_exactly_its_budget(dimensions, budget):
    assert len(finished(pupil := learner(budget, dimensions))) == pupil.curve[-1].trials == budget


def test_it_resumes_exactly_from_its_candidates_and_scores():
    tried, resumed = finished(whole := learner(60)), learner(60)
    for candidate, score in zip(tried[:17], scores(whole), strict=False):
        resumed.tell(candidate, score)
    assert finished(resumed) == tried[17:]


def test_it_learns_from_the_candidates_that_it_is_told_not_from_its_own():
    tried, resumed = finished(whole := learner(210)), learner(211, seed=8)
    for candidate, score in zip(tried, scores(whole), strict=True):
        resumed.tell(candidate, score)
    assert resumed.ask() == pytest.approx([3, 3, 3], abs=0.3)


def test_a_score_to_beat_stands_until_it_is_beaten():
    finished(pupil := learner(30, score_to_beat=1.0))
    assert (pupil.best_trial, pupil.curve[-1].best) == (None, 1.0)


def test_failed_trials_rank_last():
    tried = finished(pupil := learner(300), lambda x: None if x[0] > 1.5 else float(x[0] - 100))
    assert None in scores(pupil)
    assert 1.49 < tried[pupil.best_trial][0] <= 1.5


@pytest.mark.parametrize("score", [None, 0.0])
def test_it_is_silent_and_leaves_no_trace(score, tmp_path, monkeypatch, capfd, recwarn):
    monkeypatch.chdir(tmp_path)
    np.random.seed(1)
    finished(learner(100), lambda _: score)
    assert np.random.random() == np.random.RandomState(1).random()
    assert capfd.readouterr() == ("", "")
    assert not [*tmp_path.iterdir(), *recwarn]

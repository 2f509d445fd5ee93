import numpy as np
import pytest

from experiments_app.lab.search.learners import revde
from experiments_app.lab.search.learners.learner import LEARNERS, Space
from experiments_app.lab.search.learning import Learning

START = [1.0, 1.0, 1.0]


def hill(candidate):
    return -float(np.sum(np.subtract(candidate, 2) ** 2))


def learned(name, budget, landscape=hill, seed=7):
    space = Space(START, [-5] * 3, [10] * 3, budget)
    pupil = Learning(LEARNERS.load(name)(), space, np.random.default_rng(seed))
    while not pupil.done:
        pupil.tell(pupil.ask(), landscape(pupil.ask()))
    return pupil


@pytest.mark.parametrize("name", ["revde", "random"])
@pytest.mark.parametrize("budget", [1, 9, 10, 11, 41, 280])
def test_a_budget_is_spent_exactly_and_a_longer_one_begins_alike(name, budget):
    pupil = learned(name, budget)
    assert len(pupil.tried) == pupil.curve[-1].trials == budget
    assert pupil.tried == learned(name, 300).tried[:budget]


def test_revde_starts_with_the_inherited_gait_and_nine_noisy_copies():
    firsts = np.array([[x for x, _ in learned("revde", 10, seed=s).tried] for s in range(40)])
    assert (firsts[:, 0] == START).all()
    assert (firsts[:, 1:].mean(), firsts[:, 1:].std()) == pytest.approx((1, 0.5), abs=0.04)


def test_a_round_of_revde_transforms_triples_of_the_ten_best(monkeypatch):
    monkeypatch.setattr(revde, "CROSSOVER", 1)
    tried = learned("revde", 70).tried
    best = sorted(each for each, _ in sorted(tried[:40], key=lambda it: -it[1])[:10])
    y1, y2, y3 = np.array([each for each, _ in tried[40:]]).reshape(3, 10, 3)
    x3 = y3 - (y1 - y2) / 2  # it is reversible
    x2 = y2 - (x3 - y1) / 2
    x1 = y1 - (x2 - x3) / 2
    for population in (x1, x2, x3):
        assert np.array(sorted(population.tolist())) == pytest.approx(np.array(best))
    assert not np.allclose(x1, x2) and not np.allclose(x2, x3)


def test_each_round_of_revde_is_better_than_the_last():
    scores = np.array(
        [[score for _, score in learned("revde", 280, seed=s).tried] for s in range(9)]
    )
    rounds = scores[:, 10:].reshape(9, 9, 30).mean(axis=(0, 2))
    assert (np.diff(rounds) > 0).all() and rounds[-1] > hill(START) / 3


def test_random_search_fills_the_ranges():
    values = np.array([each for each, _ in learned("random", 500).tried])
    assert -5 <= values.min() < -4.9 and 9.9 < values.max() <= 10

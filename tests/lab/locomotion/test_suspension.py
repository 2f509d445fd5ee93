"""A long trial is put aside at the deadline, and goes on with the same result."""

import math

import pytest

from experiments_app.lab.locomotion.study import STUDY
from experiments_app.lab.physics import suspension
from tests.lab.locomotion.runs import evolve, finish, run, stored
from tests.lab.physics.bodies import each_engine

SPIDER = {"body": "spider", "population": 2, "generations": 1, "trial_seconds": 1}


@pytest.fixture(autouse=True)
def every_trial_is_long(monkeypatch):
    monkeypatch.setattr(suspension, "UNDISTURBED_SECONDS", 0)
    monkeypatch.setattr(suspension, "_aside", {})


@each_engine
@pytest.mark.parametrize("changes", [{"terrain": "rough"}, {"learning_trials": 2}])
def test_stopping_at_every_tick_changes_no_run(engine, changes):
    settings = SPIDER | changes | {"engine": engine}
    assert evolve(deadline=0, **settings).steps == evolve(**settings).steps
    assert not suspension._aside


@pytest.mark.parametrize("kind", ["replay", "check"])
def test_a_question_stops_within_a_trial_and_another_worker_can_take_it_over(kind):
    result = run(**SPIDER)
    job = STUDY.question(result.settings, 1, result.champion, kind, {})
    outcome = STUDY.work(job.payload, deadline=0)
    assert (outcome.done, outcome.is_mid_trial) == (False, True)
    whole = finish(job, deadline=0)
    STUDY.work(job.payload, deadline=0)
    suspension._aside.clear()
    assert stored(STUDY.work(stored(outcome.data), math.inf).data) == whole == finish(job)


def test_trials_run_to_their_end_while_too_many_are_aside(monkeypatch):
    monkeypatch.setattr(suspension, "MOST_ASIDE", 1)
    result = run(**SPIDER)
    first, second = (STUDY.question(result.settings, 1, r, "replay", {}) for r in result.robots)
    assert not STUDY.work(first.payload, deadline=0).done
    assert STUDY.work(second.payload, deadline=0).done

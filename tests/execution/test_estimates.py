"""Estimates follow what runs have taken on this site."""

import pytest
from django.db import transaction

from experiments_app.execution import estimates, plans, transfers
from experiments_app.execution.estimates import Estimates
from experiments_app.execution.launch import launch
from experiments_app.execution.progress import progress_of
from experiments_app.execution.quota import seconds_needed
from experiments_app.forms.estimate import time_estimate
from experiments_app.lab.core.words import duration
from experiments_app.models import Pace
from tests.support.definitions import grippers, walkers
from tests.support.work import finished

pytestmark = pytest.mark.django_db

LONG = {"population": 100, "offspring": 50, "generations": 30, "trial_seconds": 30}


def took(*ratios, **settings):
    """As if runs had finished, each in so many times its study's estimate."""
    definition = walkers(**LONG | settings)
    experiment = launch(definition, None)
    for ratio in ratios:
        experiment.runs.update(status="finished", cpu_seconds=ratio * definition.estimate())
        with transaction.atomic():
            estimates.learn_from(experiment.runs.get())
    experiment.delete()


def correction(**settings):
    definition = walkers(**LONG | settings)
    return pytest.approx(Estimates().of_definition(definition) / definition.estimate())


@pytest.mark.parametrize(
    ("ratios", "learned"),
    [
        ((), 1),
        ((1.3,), 1.3),
        ((15,), 1.5),
        ((0.1,), 1 / 1.5),
        ((3, 3), 3),
        ((1.1, 15), 1.1),
        ((2, 15, 2), 2),
        ((2, 2, 2, 2, 2, 0.5, 0.5, 0.5), 0.5),
        ((1e9, 1e9, 1e9), 20),
    ],
)
def test_runs_that_agree_correct_it_and_an_odd_one_hardly_does(ratios, learned):
    took(*ratios)
    assert correction() == learned


def test_the_nearest_kind_of_run_decides():
    took(2, 2, 2)
    assert correction(encoding="tree") == 2 and correction(terrain="rough") == 2
    took(*[4] * 20, terrain="rough")
    assert correction() == 2 and correction(encoding="tree") == 2
    assert correction(terrain="rough", encoding="tree") == 4
    assert Estimates().of_definition(grippers()) == grippers().estimate()


def test_a_worker_notes_a_finished_run_unless_it_was_brief(monkeypatch):
    finished(grippers())
    assert not Pace.objects.exists()
    monkeypatch.setattr(estimates, "BRIEFEST_SECONDS", 0)
    monkeypatch.setattr(estimates, "MOST_BY_ALL", 1e9)
    run = finished(grippers()).runs.get()
    assert Pace.objects.get().ratios == pytest.approx([run.cpu_seconds / grippers().estimate()])


def test_every_cost_that_the_site_shows_or_enforces_is_corrected():
    tested, waiting = finished(walkers(generations=1)), launch(walkers(**LONG), None)

    def costs():
        return [
            *progress_of(waiting).run_cost.values(),
            seconds_needed(experiment=waiting),
            plans.change(waiting, waiting.conditions.all(), 2, None).cpu_seconds,
            transfers.plan(tested, {"friction": [0.5]}).cpu_seconds,
        ]

    before = costs()
    took(3, 3, 3)
    assert all(before) and costs() == pytest.approx([3 * cost for cost in before])
    assert duration(3 * walkers(**LONG).estimate()) in time_estimate(walkers(**LONG))


def test_the_model_knows_the_ground_and_how_many_children_are_new():
    def cost(**settings):
        return walkers(**LONG | settings).estimate()

    assert cost(terrain="rough") > 2.4 * cost() and cost(terrain="rough", bump_height=0) == cost()
    assert cost(selection="elitist") < cost() < cost(selection="map-elites")
    spiders = cost(body="spider")
    assert spiders > 0.9 * cost(body="spider", mutation_rate=1)
    assert spiders > 5 * cost(body="spider", mutation_rate=0, crossover_rate=0)

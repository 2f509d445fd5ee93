"""Transfer tests on the queue."""

from datetime import timedelta

import pytest
from django.utils import timezone

from experiments_app import lab
from experiments_app.execution import control, transfers
from experiments_app.execution.claim import claim
from experiments_app.execution.commit import Cost, commit
from experiments_app.execution.compute import compute
from experiments_app.execution.launch import grow, launch, take_back
from experiments_app.execution.worker import MAX_ATTEMPTS, Worker
from experiments_app.lab import catalog
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.physics import suspension
from experiments_app.models import Answer, Job
from experiments_app.models.transfers import Transfer, TransferEntry
from experiments_app.reading.transfers import StoredTest
from tests.support.definitions import grippers, walkers
from tests.support.work import drain, finished, sweep_all, work_until

pytestmark = pytest.mark.django_db

SPIDERS = {"body": "spider", "population": 2, "generations": 1, "trial_seconds": 1}
ASKED = {"terrain": ["flat", "rough"], "friction": [0.5]}


@pytest.fixture(autouse=True)
def no_trust_checks(monkeypatch):
    """They would take longer than all the rest."""
    monkeypatch.setattr(type(catalog.study("locomotion")), "final_questions", ())


@pytest.fixture
def experiment(owner):
    return finished(walkers(replicates=2, **SPIDERS), owner)


def status(transfer):
    return StoredTest(transfer).progress.status


def test_twenty_champions_on_three_terrains_give_the_stored_speeds_on_the_diagonal(owner):
    terrains = {"flat": 7, "tilted": 7, "rough": 6}
    conditions = ({"name": t, "terrain": t, "replicates": n} for t, n in terrains.items())
    definition = walkers(*conditions, population=3, offspring=2, generations=2, trial_seconds=2)
    experiment = finished(definition, owner)
    answers = Answer.objects.count()
    transfer = transfers.start(experiment, {"terrain": list(terrains)})
    drain()

    stored = {
        (run.condition.name, run.replicate): run.individuals.get(number=run.champion).metrics
        for run in experiment.runs.all()
    }
    test, compared = StoredTest(transfer), 0
    for place, row in enumerate(test.matrix().own_rows, 1):
        for column, cell in enumerate(row.cells[1:], 1):
            speeds = [stored[row.name, pair.champion.replicate]["speed"] for pair in cell.pairs]
            is_equal = [pair.after for pair in cell.pairs] == speeds
            assert is_equal == cell.is_home == (column == place)
            compared += len(speeds) * is_equal
    assert (compared, test.progress.summary) == (20, "20 champions tested")
    assert Answer.objects.count() == answers  # no replay is stored until someone opens it


def test_a_long_trial_yields_and_a_lost_worker_changes_nothing(experiment, monkeypatch):
    expected = lab.run(walkers(replicates=2, **SPIDERS)).transfer(**ASKED).result
    monkeypatch.setattr(suspension, "UNDISTURBED_SECONDS", 0)
    monkeypatch.setattr(suspension, "_aside", {})
    transfer, worker = transfers.start(experiment, ASKED), Worker()
    assert status(transfer) == "queued"
    with monkeypatch.context() as hurried:
        hurried.setattr("experiments_app.execution.compute.SLICE_SECONDS", 0)
        work_until(lambda: Job.objects.filter(fraction__gt=0, worker=worker.name).exists())
    progress = StoredTest(transfer).progress
    assert progress.status == "running"
    assert 0 < progress.fraction < 0.5

    lost = claim(Job.objects.all(), worker.name)
    late = compute(lost)
    suspension._aside.clear()
    Job.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    drain()
    commit(lost, late, Cost(1, 1))
    assert StoredTest(transfer).result == expected


def test_cancelling_keeps_what_is_done_and_resuming_does_the_rest(experiment):
    transfer = transfers.start(experiment, ASKED)
    work_until(transfer.entries.filter(state="tested").exists)
    held = claim(Job.objects.all(), "slow")
    outcome = compute(held)
    transfers.cancel(transfer)
    commit(held, outcome, Cost(1, 1))
    progress = StoredTest(transfer).progress
    assert (progress.status, progress.summary) == ("cancelled", "1 of 2 champions tested")
    transfers.resume(transfer)
    transfers.resume(transfer)
    assert Job.objects.count() == 1
    drain()
    assert status(transfer) == "finished"


def test_a_champion_that_kills_its_workers_fails_alone(experiment):
    transfer = transfers.start(experiment, ASKED)
    Job.objects.filter(run__replicate=1).update(attempts=MAX_ATTEMPTS)
    drain()
    assert list(transfer.entries.values_list("state", flat=True)) == ["failed", "tested"]
    assert status(transfer) == "failed"
    assert {run.status for run in experiment.runs.all()} == {"finished"}
    assert "workers in a row" in StoredTest(transfer).result.champions[0].note
    assert "workers" not in StoredTest(transfer, is_blind=True).result.champions[0].note
    transfers.resume(transfer)
    drain()
    assert status(transfer) == "finished"


def test_it_counts_against_the_queue_limit_and_takes_turns(experiment, settings):
    settings.QUEUE_LIMIT_HOURS = 1.5 * transfers.plan(experiment, ASKED).cpu_seconds / 3600
    transfers.start(experiment, ASKED)
    with pytest.raises(InputError, match="this site allows each user"):
        transfers.start(experiment, ASKED)
    assert Transfer.objects.count() == 1
    other = launch(grippers(), None)
    assert claim(Job.objects.all(), "a").experiment == other


def test_runs_of_other_versions_are_tested_with_today_s(experiment):
    today = experiment.runs.first().software
    experiment.runs.update(software=today | {"locomotion": "0"})
    transfer = transfers.start(experiment, ASKED)
    Job.objects.update(software='{"locomotion":"0"}')  # an upgrade while it waits
    Worker().heartbeat.beat()
    assert "needs locomotion 0" in StoredTest(transfer).warnings()[0]
    transfers.cancel(transfer)
    transfers.resume(transfer)
    drain()
    assert [each.software for each in StoredTest(transfer).result.champions] == [today, today]


def test_results_outlast_growing_and_shortening(owner):
    experiment = finished(walkers(**SPIDERS | {"offspring": 8}), owner)
    first = transfers.start(experiment, ASKED)
    grow(experiment, experiment.conditions.all(), replicates=1, generations=3)
    drain()
    assert status(first) == "finished"
    assert "2 runs have now another champion" in StoredTest(first).outdated()

    second = transfers.start(experiment, ASKED)
    drain()
    before, waiting = StoredTest(second).result, transfers.start(experiment, ASKED)
    take_back(experiment)
    sweep_all()
    drain()
    assert StoredTest(first).outdated() == ""
    assert StoredTest(second).result == before
    for entry in second.entries.all():
        with pytest.raises(InputError, match="removed when its experiment was shortened"):
            transfers.replay(entry, 1, asker="me", per_minute=9)
    transfers.resume(waiting)
    assert {entry.state for entry in waiting.entries.all()} == {"left out"}


def test_deleting_a_test_or_its_experiment_leaves_nothing(experiment):
    transfers.delete(transfers.start(experiment, ASKED))
    assert not Job.objects.exists()
    transfers.start(experiment, ASKED)
    control.cancel(experiment, experiment.runs.all())
    assert Job.objects.count() == 2
    control.delete(experiment)
    drain()
    assert not (Job.objects.exists() or Transfer.objects.exists() or TransferEntry.objects.exists())

import threading
from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from experiments_app.execution import control
from experiments_app.execution.claim import claim
from experiments_app.execution.commit import Cost, commit
from experiments_app.execution.compute import compute
from experiments_app.execution.launch import launch
from experiments_app.execution.worker import MAX_ATTEMPTS, Worker
from experiments_app.lab.physics import suspension
from experiments_app.models import Checkpoint, Job
from tests.support.definitions import grippers, walkers
from tests.support.work import drain, finished, results_text

pytestmark = pytest.mark.django_db
COST = Cost(1, 1)


def take(worker="a"):
    return claim(Job.objects.all(), worker)


def let_leases_lapse():
    Job.objects.exclude(lease=None).update(lease_until=timezone.now() - timedelta(seconds=1))


def test_a_leased_job_is_nobody_else_s_until_its_lease_lapses():
    launch(grippers(), None)
    job = take()
    assert take("b") is None
    let_leases_lapse()
    assert take("b") == job


@pytest.mark.parametrize("ending", ["signs off", "falls silent"])
def test_half_a_trial_is_kept_for_its_worker_for_as_long_as_that_lives(ending, monkeypatch):
    monkeypatch.setattr(suspension, "UNDISTURBED_SECONDS", 0)
    monkeypatch.setattr("experiments_app.execution.compute.SLICE_SECONDS", 0)
    monkeypatch.setattr(suspension, "_aside", {})
    launch(walkers(body="spider"), None)
    worker = Worker()
    worker.work_once()
    worker.work_once()
    reserved = Job.objects.reserved_for(worker.name)
    job = reserved.get()
    reserved.update(lease_until=timezone.now() - timedelta(seconds=1))
    worker.heartbeat.beat()
    assert job in Job.objects.claimable(worker.name)
    assert job not in Job.objects.claimable("another")
    if ending == "signs off":
        worker.finish()
    else:
        reserved.update(lease_until=timezone.now() - timedelta(seconds=1))
    assert take("another") == job


def test_a_worker_that_lost_its_lease_commits_nothing():
    launch(grippers(), None)
    slow = take()
    result = compute(slow)
    let_leases_lapse()
    take("b")
    commit(slow, result, COST)
    assert not Checkpoint.objects.exists()


def test_committing_twice_counts_once():
    experiment = launch(grippers(), None)
    job = take()
    result = compute(job)
    commit(job, result, COST)
    commit(job, result, COST)
    assert (experiment.runs.get().cpu_seconds, Job.objects.count()) == (1, 1)


def test_work_in_hand_is_kept_through_a_pause_and_dropped_by_a_deletion():
    paused, deleted = launch(grippers(), None), launch(grippers(), None)
    jobs = [take(), take()]
    results = [compute(job) for job in jobs]
    control.pause(paused, paused.runs.all())
    control.delete(deleted)
    for job, result in zip(jobs, results, strict=True):
        commit(job, result, COST)
    assert Checkpoint.objects.get().run.status == "paused"
    assert take() is None


def test_a_job_that_keeps_killing_workers_fails_its_run_which_can_be_retried():
    expected = results_text(finished(grippers()))
    experiment = launch(grippers(), None)
    Worker().work_once()
    for _ in range(MAX_ATTEMPTS):
        take()
        let_leases_lapse()
    drain()
    run = experiment.runs.get()
    assert run.status == "failed"
    assert "workers in a row died" in run.error
    control.retry(experiment, experiment.runs.all())
    drain()
    assert results_text(experiment) == expected


def test_an_error_fails_its_run_with_the_cause_and_spares_the_others():
    experiment = launch(grippers(replicates=2), None)
    Worker().work_once()
    Job.objects.filter(kind="work").update(data={})
    drain()
    broken, sound = experiment.runs.all()
    assert (broken.status, sound.status) == ("failed", "finished")
    assert broken.error.startswith("KeyError")


@pytest.mark.django_db(transaction=True)
def test_workers_that_race_give_the_result_of_one():
    definition = walkers(replicates=3, population=12)
    expected = results_text(finished(definition))
    experiment = launch(definition, None)

    def work():
        while experiment.jobs.exists():
            drain()
        connection.close()

    threads = [threading.Thread(target=work) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results_text(experiment) == expected

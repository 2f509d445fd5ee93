"""Runs carried through the database give what the plain loop gives."""

import numpy as np
import pytest
from django.utils import timezone

from experiments_app.exchange import export
from experiments_app.execution import control
from experiments_app.execution.command_line import close, launch_or_continue
from experiments_app.execution.launch import grow, launch
from experiments_app.execution.worker import Worker
from experiments_app.lab import runner
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.files.export.write import table_csv
from experiments_app.models import Experiment, Individual, Job, WorkerStatus
from experiments_app.reading.for_analysis import results_of
from experiments_app.reading.status import status_json
from tests.support.definitions import founded_grippers, grippers, walkers
from tests.support.work import drain, finished, results_text, tables, work_until

pytestmark = pytest.mark.django_db


def work(jobs):
    worker = Worker()
    for _ in range(jobs):
        assert worker.work_once()


def statuses(experiment):
    return dict(experiment.runs.values_list("condition__name", "status"))


def notices(experiment, runs=None):
    status = status_json(experiment, runs or experiment.runs.all(), blind=False)
    return " ".join(text for _, text in status["notices"])


def test_an_export_has_each_robot_once_wherever_its_pages_end(monkeypatch):
    definition = walkers(replicates=2, trial_seconds=1)  # 14 robots a run
    experiment = finished(definition)
    expected = "".join(table_csv(runner.run(definition), "individuals.csv"))
    for size in (1, 5, 7, 14, 15):
        monkeypatch.setattr(export, "PAGE", size)
        assert tables(experiment)["individuals.csv"] == expected


@pytest.mark.parametrize("definition", [walkers(replicates=2), founded_grippers(replicates=2)])
def test_stored_samples_equal_the_plain_runner_s(definition):
    stored, plain = results_of(finished(definition)), runner.run(definition)
    for ours, theirs in zip(stored.conditions, plain.conditions, strict=True):
        for run, expected in zip(ours.runs, theirs.runs, strict=True):
            assert (run.status, run.seed, run.trials) == (
                "finished",
                expected.seed,
                expected.trials,
            )
            np.testing.assert_array_equal(run.history.values, expected.history.values)
    assert not Job.objects.exists()


def test_a_walker_s_champion_is_recorded_and_checked():
    run = finished(walkers()).runs.get()
    answers = {answer.kind: answer.data for answer in run.answers.filter(number=run.champion)}
    assert answers["replay"]["speed"] == Individual.find(run.pk, run.champion).metrics["speed"]
    assert answers["check"]["verdict"]
    assert run.individuals.exclude(died=None).count() == run.robots - 6


def test_progress_shows_within_a_generation():
    run = launch(walkers(learning_trials=100, trial_seconds=10), None).runs.get()
    seen = set()
    while run.generations == 0 and len(seen) < 3:
        work(1)
        run.refresh_from_db()
        seen.add(run.progress)
    assert len(seen) == 3
    assert run.generations == 0


def test_pause_holds_a_run_and_resume_finishes_it_unchanged():
    expected = results_text(finished(walkers()))
    experiment = launch(walkers(), None)
    work(3)
    control.pause(experiment, experiment.runs.all())
    drain()
    assert statuses(experiment) == {"Default": "paused"}
    assert experiment.runs.get().generations < 3
    control.resume(experiment, experiment.runs.all())
    drain()
    assert results_text(experiment) == expected


def test_a_cancelled_run_stops_and_can_be_retried_unchanged():
    expected = results_text(finished(walkers()))
    experiment = launch(walkers(), None)
    work(4)
    control.cancel(experiment, experiment.runs.all())
    drain()
    assert statuses(experiment) == {"Default": "cancelled"}
    control.retry(experiment, experiment.runs.all())
    drain()
    assert results_text(experiment) == expected


def test_a_dependent_run_waits_and_says_when_its_source_is_cancelled():
    experiment = launch(founded_grippers(), None)
    assert not Job.objects.filter(run__condition__name="Fixed").exists()
    control.cancel(experiment, experiment.runs.filter(condition__name="Simple"))
    assert statuses(experiment) == {"Fixed": "cancelled", "Simple": "cancelled"}
    assert "champion of a run that was cancelled" in notices(experiment)
    control.retry(experiment, experiment.runs.filter(condition__name="Fixed"))
    drain()
    assert set(statuses(experiment).values()) == {"finished"}


def test_a_run_paused_while_it_waits_stays_paused_when_its_source_finishes():
    experiment = launch(founded_grippers(), None)
    control.pause(experiment, experiment.runs.filter(condition__name="Fixed"))
    drain()
    assert statuses(experiment) == {"Fixed": "paused", "Simple": "finished"}
    control.resume(experiment, experiment.runs.all())
    drain()
    assert statuses(experiment)["Fixed"] == "finished"


@pytest.mark.parametrize(
    ("make", "short", "long"),
    [(walkers, 2, 4), (grippers, 1, 50), (grippers, 110, 2000), (grippers, 1201, 1300)],
)
def test_growing_equals_having_asked_at_the_start(make, short, long):
    experiment = finished(make(generations=short, replicates=2))
    grow(experiment, experiment.conditions.all(), replicates=1, generations=long)
    drain()
    assert results_text(experiment) == results_text(finished(make(generations=long, replicates=3)))


def test_a_run_can_be_extended_while_it_runs():
    experiment = launch(grippers(generations=1500), None)
    work(2)
    grow(experiment, experiment.conditions.all(), generations=2500)
    drain()
    assert results_text(experiment) == results_text(finished(grippers(generations=2500)))


def test_a_condition_whose_champions_founded_others_cannot_be_extended():
    experiment = finished(founded_grippers())
    before = experiment.definition()
    with pytest.raises(InputError, match="“Simple” cannot be extended"):
        grow(experiment, experiment.conditions.all(), generations=9000)
    assert experiment.definition() == before


def test_a_stranded_run_says_why_and_runs_afresh():
    expected = results_text(finished(grippers()))
    experiment = launch(grippers(), None)
    work(2)
    experiment.runs.update(software={"grasping": "0"})
    experiment.jobs.update(software='{"grasping":"0"}')
    drain()
    assert statuses(experiment) == {"Default": "running"}
    assert "needs grasping 0" in notices(experiment)
    control.run_afresh(experiment, experiment.runs.all())
    drain()
    assert results_text(experiment) == expected


def test_the_command_line_continues_only_what_it_left_unfinished():
    first = launch_or_continue(grippers())
    assert launch_or_continue(grippers()) == first
    assert launch_or_continue(grippers(generations=10)) != first
    drain()
    assert launch_or_continue(grippers()) == first  # finished, but not exported
    close(first)
    assert launch_or_continue(grippers()) != first


def test_after_an_upgrade_the_command_line_starts_again_only_when_told_to():
    first = launch_or_continue(grippers())
    first.runs.update(software={"grasping": "1", "numpy": "1.0.1"})
    Experiment.objects.update(command_line_key="as an older version spelled it")
    with pytest.raises(InputError, match=r"needs numpy 1\.0\.1.*--afresh"):
        launch_or_continue(grippers())
    assert Experiment.objects.count() == 1
    second = launch_or_continue(grippers(), afresh=True)
    assert statuses(first) == {"Default": "cancelled"}
    assert launch_or_continue(grippers()) == second != first


def test_the_command_line_retries_a_failed_run_instead_of_starting_again():
    first = launch_or_continue(grippers(replicates=2))
    work(1)
    Job.objects.filter(kind="work").update(data={})
    drain()
    assert launch_or_continue(grippers(replicates=2)) == first
    drain()
    assert set(first.runs.values_list("status", flat=True)) == {"finished"}


def test_pausing_a_founder_pauses_the_run_that_waits_for_it():
    experiment = launch(founded_grippers(), None)
    founder = experiment.runs.filter(condition__name="Simple")
    control.pause(experiment, founder)
    assert set(statuses(experiment).values()) == {"paused"}
    control.resume(experiment, founder)
    drain()
    assert set(statuses(experiment).values()) == {"finished"}


def test_an_export_is_the_same_however_many_runs_are_read_at_once(monkeypatch):
    experiment = launch(grippers(replicates=5), None)
    work_until(lambda: experiment.runs.filter(status="finished").count() == 3)
    together = tables(experiment)
    monkeypatch.setattr("experiments_app.models.results.RUNS_AT_ONCE", 2)
    assert tables(experiment) == together
    assert {line.split(",")[1] for line in together["samples.csv"].splitlines()[1:]} == {*"123"}


def connect_worker(**fields):
    WorkerStatus.objects.create(name="elsewhere", seen=timezone.now(), **fields)


def test_a_generation_is_cut_only_for_the_workers_that_its_run_can_expect():
    def opening_jobs(rivals=0, is_dedicated=False, replicates=1):
        Job.objects.all().delete()
        experiment = launch(walkers(population=8, trial_seconds=60, replicates=replicates), None)
        for _ in range(rivals):
            launch(grippers(), None)
        WorkerStatus.objects.update(dedicated_to=experiment.pk if is_dedicated else None)
        assert Worker(experiment.pk).work_once()
        return experiment.jobs.filter(kind="work").count()

    for name in "abc":
        WorkerStatus.objects.create(name=name, seen=timezone.now())
    assert opening_jobs() >= 3
    assert opening_jobs(replicates=3) == opening_jobs(rivals=2) == 1
    assert opening_jobs(rivals=2, is_dedicated=True) == opening_jobs()


def test_a_run_that_an_older_worker_still_serves_is_not_run_afresh():
    experiment = launch(grippers(), None)
    work(2)
    experiment.runs.update(software={"grasping": "0"})
    connect_worker()
    control.run_afresh(experiment, experiment.runs.all())
    assert experiment.runs.get().generations > 0


def test_a_run_that_every_worker_declines_says_so_and_promises_no_time():
    experiment = launch(grippers(), None)
    connect_worker(declined={experiment.jobs.get().software: "needs grasping 1, but has 0"})
    status = status_json(experiment, experiment.runs.all(), blind=False)
    assert "needs grasping 1, but has 0" in notices(experiment)
    assert "left" not in status["summary"]


def test_a_champion_is_recorded_only_by_the_run_s_own_versions():
    experiment = launch(walkers(), None)
    while not experiment.jobs.filter(kind="question").exists():
        work(1)
    assert experiment.jobs.values("software").distinct().count() == 1

"""Storing what a job computed, all or nothing, and only if its lease still holds."""

import logging
from collections import defaultdict
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F

from ..lab.core import records
from ..lab.core.results import Status
from ..models import Answer, Checkpoint, Experiment, Individual, Job, Run, Samples
from . import (
    assignments,
    claim,
    control,
    endings,
    estimates,
    fairness,
    lifecycle,
    questions,
    transfers,
)
from .compute import Advance

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Failure:
    cause: str


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float


@transaction.atomic
def commit(job: Job, result: records.Outcome | Advance | Failure, cost: Cost) -> Job | None:
    """Returns the job that follows directly from this one, already leased to the same worker."""
    Experiment.lock(job.experiment_id, **fairness.charge(cost.seconds))
    if not claim.release(job, attempts=0):
        return None
    if assignments.charge(job, cost.cpu_seconds):
        experiment = job.run.condition.experiment
        control.pause(experiment, experiment.runs.all())
        experiment.jobs.filter(kind=Job.Kind.TRANSFER).delete()
    if isinstance(result, records.Outcome) and result.is_mid_trial:
        claim.reserve(job)
    if job.kind == Job.Kind.QUESTION:
        assert not isinstance(result, Advance)
        _store_answer(job, result, cost)
        return None
    if job.kind == Job.Kind.TRANSFER:
        assert not isinstance(result, Advance)
        transfers.store(job, result.cause if isinstance(result, Failure) else result)
        return None

    run = job.run
    # It may have been paused meanwhile, or changed in memory by a commit that was rolled back.
    run.refresh_from_db(fields=["status", "progress", "champion"])
    if isinstance(result, Failure):
        lifecycle.fail(run, result.cause)
        return None
    changes: records.Json = {"cpu_seconds": F("cpu_seconds") + cost.cpu_seconds}
    if run.status == Status.QUEUED:
        changes["status"] = Status.RUNNING
    if isinstance(result, Advance):
        _store_advance(run, result, changes)
        return None
    return _store_work(job, result, changes)


def _store_answer(job: Job, result: records.Outcome | Failure, cost: Cost) -> None:
    this = Job.objects.filter(pk=job.pk)
    if isinstance(result, records.Outcome) and this.filter(answer__asked_by="").exists():
        # Recording and checking its champions is part of what a run costs.
        Run.objects.filter(pk=job.run_id).update(
            cpu_seconds=F("cpu_seconds") + cost.cpu_seconds,
            trial_seconds=F("trial_seconds") + result.trial_seconds,
        )
    if isinstance(result, records.Outcome) and not result.done:
        this.update(data=result.data, rank=Job.BEFORE_RUNS)
        return
    answer = {"error": result.cause} if isinstance(result, Failure) else {"data": result.data}
    Answer.objects.filter(jobs=job).update(**answer)
    this.delete()


def _store_work(job: Job, outcome: records.Outcome, changes: records.Json) -> Job | None:
    run = job.run
    ready = run.status != Status.PAUSED
    Job.objects.filter(pk=job.pk).update(
        data=outcome.data,
        fraction=outcome.fraction,
        done=outcome.done,
        ready=ready and not outcome.done,
    )
    Run.objects.filter(pk=run.pk).update(
        progress=F("progress") + job.share * (outcome.fraction - job.fraction),
        trial_seconds=F("trial_seconds") + outcome.trial_seconds,
        **changes,
    )
    if not outcome.done or run.jobs.filter(kind=Job.Kind.WORK, done=False).exists():
        return None
    lease = claim.new_lease(job.worker)
    advance = lifecycle.new_job(run, Job.Kind.ADVANCE, attempts=1, **lease)
    advance.save()
    return claim.with_run(advance)


def _store_advance(run: Run, advance: Advance, changes: records.Json) -> None:
    if advance.jobs and not advance.step:
        endings.move_on(run)
    front = {"front": advance.step.front} if advance.step else {}
    if not Checkpoint.objects.filter(run=run).update(state=advance.state, **front):
        Checkpoint.objects.create(run=run, state=advance.state, **front)
    if advance.step:
        changes = changes | _store_step(run, advance.step)
    if not advance.jobs:
        changes = changes | {"status": Status.FINISHED, "progress": 1.0}
    Run.objects.filter(pk=run.pk).update(step=F("step") + 1, **changes)

    run.jobs.of_evolution().delete()
    Job.objects.bulk_create(
        lifecycle.new_job(run, Job.Kind.WORK, data=job.payload, share=job.share)
        for job in advance.jobs
    )
    if not advance.jobs:
        _wrap_up(run)


def _store_step(run: Run, step: records.Step) -> records.Json:
    """Store a step's robots and samples, and return the changes to its run."""
    study = run.condition.experiment.study
    robots = [Individual.holding(run.pk, robot) for robot in step.individuals]
    Individual.objects.bulk_create(robots, ignore_conflicts=True)  # a champion may come back
    by_generation = defaultdict(list)
    for number, generation in step.deaths.items():
        by_generation[generation].append(number)
    for generation, numbers in by_generation.items():
        run.individuals.filter(number__in=numbers).update(died=generation)

    run.progress = step.progress
    counters = ("progress", "generations", "robots", "trials", "simulations")
    changes = {name: getattr(step, name) for name in counters}
    if step.samples:
        Samples.holding(run.pk, Samples.history_of(run.pk).extended(step.samples)).save()
        changes["headline"] = step.samples[-1].metrics[study.headline(run.condition.settings)[0]]
    if step.champion != run.champion and (champion := Individual.find(run.pk, step.champion)):
        run.champion = champion.number
        changes |= {"champion": champion.number, "score": champion.score}
        questions.ask_unprompted(run, champion, study.champion_questions)
    return changes


def _wrap_up(run: Run) -> None:
    study = run.condition.experiment.study
    endings.drop_unsampled_champions(run)
    if champion := Individual.find(run.pk, run.champion):
        questions.ask_unprompted(run, champion, study.final_questions)
    lifecycle.release_dependents(run)
    estimates.learn_from(run)
    logger.info("experiment %d: run %d finished", run.experiment_id, run.pk)

"""Doing a leased job. This reads the database but never writes, and holds no transaction."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..lab.core import records
from ..lab.core.jobs import SLICE_SECONDS
from ..lab.core.study import Study
from ..models import Checkpoint, Individual, Job, Run, WorkerStatus
from ..models.experiments import ACTIVE
from . import transfers


@dataclass(frozen=True)
class Advance:
    """A run's next state and the work that follows from it. An opening has no step."""

    state: records.Json
    jobs: Sequence[records.Job]
    step: records.Step | None = None


def compute(job: Job) -> records.Outcome | Advance:
    run = job.run
    study = run.condition.experiment.study
    if job.kind == Job.Kind.OPEN:
        state = _opening_state(study, run)
        return Advance(state, study.jobs_for(state, _workers_for(run)))
    if job.kind == Job.Kind.ADVANCE:
        done = run.jobs.filter(kind=Job.Kind.WORK).order_by("id")
        results: list[Any] = list(done.values_list("data", flat=True))
        step = study.absorb(_stored_state(run), results)
        return Advance(step.state, study.jobs_for(step.state, _workers_for(run)), step)
    deadline = time.monotonic() + SLICE_SECONDS
    if job.kind == Job.Kind.TRANSFER:
        return transfers.compute(job, deadline)
    return study.work(job.data, deadline)


def _workers_for(run: Run) -> int:
    """Its share of them. A worker that has other runs to turn to never waits for this one."""
    serving = WorkerStatus.objects.serving(run.condition.experiment)
    dedications = list(serving.values_list("dedicated_to", flat=True))
    if (workers := len(dedications)) <= 1:
        return 1
    shared = dedications.count(None)
    queued = Job.objects.filter(ready=True).values("experiment").distinct()[:workers].count()
    of_experiment = workers - shared + shared / (queued or 1)
    active = Run.objects.filter(experiment=run.experiment_id, status__in=ACTIVE).order_by()
    return math.ceil(of_experiment / (active[:workers].count() or 1))


def _stored_state(run: Run) -> records.Json:
    return Checkpoint.objects.filter(run=run).values_list("state", flat=True).first() or {}


def _opening_state(study: Study[Any], run: Run) -> records.Json:
    settings = run.condition.settings
    if state := _stored_state(run):
        return study.extend(state, settings.generations)
    founder = Individual.find(run.source.pk, run.source.champion) if run.source else None
    return study.start(settings, run.seed, founder)

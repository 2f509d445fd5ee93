"""How runs enter and leave the queue. Callers hold the experiment's lock, from `changing`."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from ..lab.core.errors import InputError
from ..lab.core.results import Status
from ..models import Experiment, Job, Run
from ..models.experiments import UNFINISHED
from ..models.fields import encode
from . import assignments
from .wake import wake_on_commit

logger = logging.getLogger(__name__)


@contextmanager
def changing(experiment: Experiment, **changes: Any) -> Iterator[None]:
    with transaction.atomic():
        if not Experiment.lock(experiment.pk, **changes):
            raise InputError("The experiment has been deleted.")
        with assignments.within_rules(experiment):
            yield
        wake_on_commit()


def new_job(run: Run, kind: Job.Kind, **fields: Any) -> Job:
    """An unsaved job. The runs of one replicate keep pace, and go before the next replicate's."""
    return Job(
        experiment_id=run.experiment_id,
        run=run,
        kind=kind,
        software=encode(run.software),
        rank=run.replicate + run.progress,
        ready=run.status != Status.PAUSED,
        **fields,
    )


def pinned(runs: QuerySet[Run]) -> QuerySet[Run]:
    """The same runs, even after a change to what selected them."""
    return Run.objects.filter(pk__in=list(runs.values_list("pk", flat=True)))


def reactivate(runs: QuerySet[Run]) -> None:
    runs.filter(generations=0).update(status=Status.QUEUED, error="")
    runs.exclude(generations=0).update(status=Status.RUNNING, error="")


def enqueue(runs: QuerySet[Run]) -> None:
    """Let these runs go on from their checkpoints, once they have a founder and are rewound."""
    Job.objects.filter(run__in=runs).of_evolution().delete()
    startable = runs.filter(Q(source=None) | Q(source__status=Status.FINISHED), rewinding=False)
    Job.objects.bulk_create(new_job(run, Job.Kind.OPEN) for run in startable)


def release_dependents(source: Run) -> None:
    enqueue(source.dependents.filter(status__in=UNFINISHED))


def stop(runs: QuerySet[Run], status: Status, cause: str = "") -> None:
    """End runs early, and with them the runs that wait for their champions."""
    ended = pinned(runs.filter(status__in=UNFINISHED))
    Job.objects.filter(run__in=ended).of_evolution().delete()
    ended.update(status=status, error=cause)
    how = "failed" if status == Status.FAILED else "was cancelled"
    Run.objects.filter(source__in=ended, status__in=UNFINISHED).update(
        status=status, error=f"It waits for the champion of a run that {how}."
    )


def fail(run: Run, cause: str) -> None:
    logger.error("experiment %d: run %d failed: %s", run.experiment_id, run.pk, cause)
    stop(Run.objects.filter(pk=run.pk), Status.FAILED, cause)

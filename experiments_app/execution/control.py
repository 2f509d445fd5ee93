"""What an owner does to runs: pause, resume, cancel, retry, run afresh and delete."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import orjson
from django.db import transaction
from django.db.models import F, Q, QuerySet

from ..lab import catalog
from ..lab.results import Status
from ..models import Answer, Checkpoint, Experiment, Individual, Job, Run, Samples
from ..models.experiments import ACTIVE, UNFINISHED
from . import lifecycle, versions
from .quota import within_limit
from .wake import wake_on_commit

Runs = QuerySet[Run]


@contextmanager
def _changing(experiment: Experiment) -> Iterator[None]:
    with transaction.atomic():
        Experiment.lock(experiment.pk)
        yield
        wake_on_commit()


def _with_relatives(experiment: Experiment, runs: Runs, *statuses: Status) -> Runs:
    """Those of the runs, their founders and their dependents that have one of the statuses."""
    related = Q(pk__in=runs) | Q(source__in=runs) | Q(pk__in=runs.values("source"))
    return lifecycle.pinned(experiment.runs.filter(related, status__in=statuses))


def pause(experiment: Experiment, runs: Runs) -> None:
    """A job that a worker holds still commits, so no work is lost."""
    with _changing(experiment):
        # Those that wait for these runs' champions would otherwise seem to be on their way.
        related = experiment.runs.filter(
            Q(pk__in=runs) | Q(source__in=runs.filter(status__in=UNFINISHED))
        )
        active = lifecycle.pinned(related.filter(status__in=ACTIVE))
        Job.objects.filter(run__in=active).of_evolution().update(ready=False)
        active.update(status=Status.PAUSED)


def resume(experiment: Experiment, runs: Runs) -> None:
    with _changing(experiment):
        paused = _with_relatives(experiment, runs, Status.PAUSED)
        Job.objects.filter(run__in=paused, done=False).update(ready=True)
        lifecycle.reactivate(paused)


def cancel(experiment: Experiment, runs: Runs) -> None:
    with _changing(experiment):
        lifecycle.stop(runs, Status.CANCELLED)


def retry(experiment: Experiment, runs: Runs) -> None:
    """Go on with failed and cancelled runs from their last finished step."""
    with within_limit(experiment.owner_id), _changing(experiment):
        stopped = _with_relatives(experiment, runs, Status.FAILED, Status.CANCELLED)
        lifecycle.reactivate(stopped)
        lifecycle.enqueue(stopped)


def run_afresh(experiment: Experiment, runs: Runs) -> None:
    """Start stranded runs again from generation 0, with the versions installed now."""
    with within_limit(experiment.owner_id), _changing(experiment):
        stranded = map(orjson.loads, versions.stranded(experiment, runs))
        again = lifecycle.pinned(runs.filter(status__in=UNFINISHED, software__in=list(stranded)))
        for results in (Answer, Individual, Samples, Checkpoint):
            results.objects.filter(run__in=again).delete()
        counters = ("progress", "generations", "robots", "trials", "simulations")
        again.update(
            status=Status.QUEUED,
            step=F("step") + 1,
            **dict.fromkeys((*counters, "cpu_seconds", "trial_seconds"), 0),
            **dict.fromkeys(("champion", "score", "headline"), None),
        )
        for condition in experiment.conditions.all():
            software = catalog.software(experiment.study, condition.settings)
            again.filter(condition=condition).update(software=software)
        lifecycle.enqueue(again)


ACTIONS: dict[str, Callable[[Experiment, Runs], None]] = {
    "pause": pause,
    "resume": resume,
    "cancel": cancel,
    "retry": retry,
    "afresh": run_afresh,
}


def delete(experiment: Experiment) -> None:
    with _changing(experiment):
        # By table, since Django would first load every answer and its trajectory.
        experiment.jobs.all().delete()
        Answer.objects.filter(run__experiment=experiment).only("pk").delete()
        experiment.delete()

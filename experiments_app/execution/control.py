"""What an owner does to runs: pause, resume, cancel, retry, run afresh and delete."""

from collections.abc import Callable

import orjson
from django.db import transaction
from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Now

from ..lab import catalog
from ..lab.core.results import Status
from ..models import Experiment, Job, Run
from ..models.experiments import ACTIVE, UNFINISHED
from . import endings, lifecycle, versions
from .lifecycle import changing
from .quota import within_limit

Runs = QuerySet[Run]


def _with_relatives(experiment: Experiment, runs: Runs, *statuses: Status) -> Runs:
    """Those of the runs, their founders and their dependents that have one of the statuses."""
    related = Q(pk__in=runs) | Q(source__in=runs) | Q(pk__in=runs.values("source"))
    return lifecycle.pinned(experiment.runs.filter(related, status__in=statuses))


def pause(experiment: Experiment, runs: Runs) -> None:
    """A job that a worker holds still commits, so no work is lost."""
    with changing(experiment):
        # Those that wait for these runs' champions would otherwise seem to be on their way.
        related = experiment.runs.filter(
            Q(pk__in=runs) | Q(source__in=runs.filter(status__in=UNFINISHED))
        )
        active = lifecycle.pinned(related.filter(status__in=ACTIVE))
        Job.objects.filter(run__in=active).of_evolution().update(ready=False)
        active.update(status=Status.PAUSED)


def resume(experiment: Experiment, runs: Runs) -> None:
    with changing(experiment):
        paused = _with_relatives(experiment, runs, Status.PAUSED)
        Job.objects.filter(run__in=paused, done=False).update(ready=True)
        lifecycle.reactivate(paused)


def cancel(experiment: Experiment, runs: Runs) -> None:
    with changing(experiment):
        lifecycle.stop(runs, Status.CANCELLED)


def retry(experiment: Experiment, runs: Runs) -> None:
    """Go on with failed and cancelled runs from their last finished step."""
    with within_limit(experiment.owner_id), changing(experiment):
        stopped = _with_relatives(experiment, runs, Status.FAILED, Status.CANCELLED)
        lifecycle.reactivate(stopped)
        lifecycle.enqueue(stopped)


def run_afresh(experiment: Experiment, runs: Runs) -> None:
    """Start stranded runs again from generation 0, with the versions installed now."""
    with within_limit(experiment.owner_id), changing(experiment, edition=F("edition") + 1):
        stranded = map(orjson.loads, versions.stranded(experiment, runs))
        again = lifecycle.pinned(runs.filter(status__in=UNFINISHED, software__in=list(stranded)))
        endings.rewind(again, Value(0))
        again.update(status=Status.QUEUED)
        for condition in experiment.conditions.all():
            software = catalog.software(experiment.study, condition.settings)
            again.filter(condition=condition).update(software=software)


ACTIONS: dict[str, Callable[[Experiment, Runs], None]] = {
    "pause": pause,
    "resume": resume,
    "cancel": cancel,
    "retry": retry,
    "afresh": run_afresh,
}


def delete(experiment: Experiment) -> None:
    """It is gone at once, however large. `sweep` then removes its rows."""
    with transaction.atomic():
        Experiment.lock(experiment.pk)
        Experiment.with_hidden.filter(pk=experiment.pk).update(discard_at=Now(), owner=None)
        for rows in (experiment.jobs, experiment.links, experiment.memberships):
            rows.all().delete()
        experiment.runs.filter(status__in=UNFINISHED).update(status=Status.CANCELLED)

"""A run is continued only by the versions that began it. `software` is those versions as JSON."""

from functools import cache

import orjson
from django.db.models import QuerySet

from ..lab import catalog
from ..models import Experiment, Job, Run, WorkerStatus
from ..models.experiments import UNFINISHED
from ..models.fields import encode


@cache
def objection(software: str) -> str:
    """Why this process cannot do a job that needs these versions; "" if it can."""
    for name, needed in orjson.loads(software).items():
        installed = catalog.installed_version(name)
        if installed != needed:
            return f"needs {name} {needed}, but has {installed or 'none'}"
    return ""


def declined_here() -> dict[str, str]:
    """This process's objections to what is in the queue."""
    wanted = Job.objects.filter(ready=True).values_list("software", flat=True).distinct()
    return {software: objection(software) for software in wanted if objection(software)}


def software_of(runs: QuerySet[Run]) -> list[str]:
    return [encode(each) for each in runs.order_by().values_list("software", flat=True).distinct()]


def stranded(experiment: Experiment, runs: QuerySet[Run]) -> dict[str, str]:
    """The software of unfinished runs that neither this site nor any worker has, and why."""
    workers = WorkerStatus.objects.serving(experiment)
    return {
        software: objection(software)
        for software in software_of(runs.filter(status__in=UNFINISHED))
        if objection(software) and all(software in worker.declined for worker in workers)
    }


def for_questions(run: Run) -> str:
    """The run's own versions or, after an upgrade, today's, so that its robots can be tried."""
    if not objection(encode(run.software)):
        return encode(run.software)
    return encode(catalog.software(run.condition.experiment.study, run.condition.settings))

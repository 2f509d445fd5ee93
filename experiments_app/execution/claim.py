"""Taking a job under a lease."""

import uuid
from functools import cache
from typing import Any

import orjson
from django.conf import settings
from django.db.models import F
from django.db.models.functions import Now

from ..lab import catalog
from ..models import Experiment, Job
from ..models.work import JobQuerySet
from . import fairness

# Workers that look at once race for the same first jobs, so each tries a few.
TRIES = 8


@cache
def objection(software: str) -> str:
    """Why this process cannot do a job that needs these versions; "" if it can."""
    for name, needed in orjson.loads(software).items():
        installed = catalog.installed_version(name)
        if installed != needed:
            return f"needs {name} {needed}, but has {installed or 'none'}"
    return ""


def declined_software() -> dict[str, str]:
    wanted = Job.objects.filter(ready=True).values_list("software", flat=True).distinct()
    return {software: objection(software) for software in wanted if objection(software)}


def new_lease(worker: str) -> dict[str, Any]:
    return {"lease": uuid.uuid4(), "lease_until": Now() + settings.LEASE, "worker": worker}


def claim(jobs: JobQuerySet, worker: str) -> Job | None:
    """Lease the job whose turn it is, of those that `jobs` selects."""
    while candidates := _candidates(jobs.claimable()):
        for pk in candidates:
            lease = new_lease(worker)
            if Job.objects.claimable().filter(pk=pk).update(attempts=F("attempts") + 1, **lease):
                return leased(pk, lease["lease"])
    return None


def leased(pk: int, lease: uuid.UUID | None) -> Job | None:
    mine = Job.objects.filter(pk=pk, lease=lease)
    return mine.select_related("run__condition__experiment").first()


def _candidates(claimable: JobQuerySet) -> list[int]:
    in_order = claimable.order_by("rank", "id").values_list("pk", flat=True)
    contenders = Experiment.objects.filter(pk__in=claimable.values("experiment")).order_by()
    rows = contenders.values_list("pk", "owner", "usage", "usage_at")
    if not rows:
        return []
    turns = fairness.in_turn([fairness.Contender(*row) for row in rows])
    # An awaited question's first slice jumps the queue; a rate limit keeps that fair.
    awaited = len(turns) > 1 and list(
        in_order.filter(experiment__in=turns, rank=Job.AWAITED)[:TRIES]
    )
    return awaited or list(in_order.filter(experiment=turns[0])[:TRIES])


def renew(job: Job) -> None:
    Job.objects.filter(pk=job.pk, lease=job.lease).update(lease_until=Now() + settings.LEASE)


def give_back(job: Job) -> None:
    Job.objects.filter(pk=job.pk, lease=job.lease).update(
        lease=None, lease_until=None, worker="", attempts=F("attempts") - 1
    )

"""Taking a job under a lease."""

import uuid
from typing import Any

from django.conf import settings
from django.db.models import F
from django.db.models.functions import Now

from ..models import Experiment, Job
from ..models.work import JobQuerySet
from . import fairness

# Workers that look at once race for the same first jobs, so each tries a few.
TRIES = 8


def new_lease(worker: str) -> dict[str, Any]:
    return {"lease": uuid.uuid4(), "lease_until": Now() + settings.LEASE, "worker": worker}


def claim(jobs: JobQuerySet, worker: str) -> Job | None:
    """Lease the job whose turn it is, of those that `jobs` selects."""
    while candidates := _candidates(jobs.claimable(worker)):
        for pk in candidates:
            lease = new_lease(worker)
            free = Job.objects.claimable(worker).filter(pk=pk)
            if free.update(attempts=F("attempts") + 1, **lease):
                return with_run(Job(pk=pk, lease=lease["lease"]))
    return None


def with_run(job: Job) -> Job | None:
    """A job that has just been leased, with all that computing it needs."""
    return Job.objects.still_leased(job).select_related("run__condition__experiment").first()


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


def renew(job: Job) -> bool:
    return bool(Job.objects.still_leased(job).update(lease_until=Now() + settings.LEASE))


def reserve(job: Job) -> None:
    """Keep a job that has just been committed for the same worker, for as long as that lives."""
    Job.objects.filter(pk=job.pk).update(worker=job.worker, lease_until=Now() + settings.LEASE)


def renew_reservations(worker: str) -> None:
    _change_reservations(worker, lease_until=Now() + settings.LEASE)


def drop_reservations(worker: str) -> None:
    _change_reservations(worker, lease_until=None, worker="")


def _change_reservations(holder: str, **changes: Any) -> None:
    reserved = Job.objects.reserved_for(holder)
    # One at a time: without the experiment's lock, two rows at once could deadlock with a pause.
    for pk in list(reserved.values_list("pk", flat=True)):
        reserved.filter(pk=pk).update(**changes)


def release(job: Job, attempts: int) -> bool:
    """End a lease, and say whether it still held."""
    mine = Job.objects.still_leased(job)
    return bool(mine.update(lease=None, lease_until=None, worker="", attempts=attempts))


def give_back(job: Job) -> None:
    """Release a job that was not attempted after all."""
    release(job, job.attempts - 1)

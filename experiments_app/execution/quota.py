"""The optional limit on the work that one user has queued."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Sum

from ..lab.core.errors import InputError
from ..lab.core.parts import naming_plug_ins
from ..lab.core.words import duration
from ..models import Condition, Job
from ..models.experiments import UNFINISHED
from .estimates import Estimates


def queued_seconds(owner_id: int) -> float:
    """The CPU time that a user's work still need. Paused ones count, so resuming is always free."""
    return seconds_needed(experiment__owner=owner_id)


def seconds_needed(**lookups: object) -> float:
    """By the unfinished runs and transfer tests of the experiments that `lookups` lead to."""
    conditions = Condition.objects.filter(**lookups, runs__status__in=UNFINISHED)
    waiting = conditions.annotate(left=Sum(1 - F("runs__progress"))).prefetch_related("experiment")
    testing = Job.objects.filter(**lookups, kind=Job.Kind.TRANSFER)
    tests = testing.aggregate(left=Sum(F("entry__estimate") * (1 - F("fraction")), default=0.0))
    estimates = Estimates()
    return sum(each.left * _estimate(each, estimates) for each in waiting) + tests["left"]


def _estimate(condition: Condition, estimates: Estimates) -> float:
    try:
        with naming_plug_ins():
            return estimates.of_run(condition.experiment.study, condition.settings)
    except InputError:  # a plug-in that fails must not keep its user from launching anything else
        return 0


@contextmanager
def within_limit(owner_id: int | None) -> Iterator[None]:
    """A transaction that is undone if it adds work beyond the limit. Enter it before any lock."""
    limit = settings.QUEUE_LIMIT_HOURS * 3600
    with transaction.atomic():
        if not limit or owner_id is None:
            yield
            return
        # Two requests at once must not both fit into the same room.
        owner = User.objects.select_for_update(no_key=True).get(pk=owner_id)
        before = queued_seconds(owner_id)
        yield
        if (after := queued_seconds(owner_id)) > max(limit, before):
            raise InputError(
                f"That would give {owner} about {duration(after)} of queued CPU time, and this "
                f"site allows each user {duration(limit)}. Ask for less, or let other runs finish "
                "or cancel them."
            )

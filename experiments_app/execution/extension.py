"""Making a condition longer or shorter, with the same result as if asked for at the start."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from ..lab.core.results import Status
from ..lab.core.sampling import on_grid
from ..models import Condition, Ending, Run
from ..models.experiments import UNFINISHED
from . import endings, lifecycle


def overshot(condition: Condition, generations: int) -> QuerySet[Run]:
    """The runs that cannot end after `generations` without going back."""
    if generations >= condition.settings.generations:
        return condition.runs.none()
    if not on_grid(generations - 1):  # one that stands there has not taken the last sample
        return condition.runs.filter(generations__gte=generations)
    ended_there = Ending.objects.filter(run=OuterRef("pk"), generations=generations)
    return condition.runs.filter(
        Q(generations__gt=generations) | Q(Exists(ended_there), generations=generations)
    )


def revived(condition: Condition, generations: int) -> QuerySet[Run]:
    """The runs at rest that a new length sets going."""
    if generations > condition.settings.generations:
        return condition.runs.filter(status=Status.FINISHED)
    if generations == condition.settings.generations:
        return condition.runs.none()
    # An extension that was cancelled for being too long goes on to the length now wanted.
    extended = Q(Exists(Ending.objects.filter(run=OuterRef("pk"))), status=Status.CANCELLED)
    at_rest = condition.runs.exclude(status__in=UNFINISHED)
    return at_rest.filter(Q(generations__gte=generations) | extended)


def set_length(condition: Condition, generations: int) -> None:
    """For a caller that holds the experiment's lock."""
    before, runs = condition.settings.generations, condition.runs.all()
    going_back = lifecycle.pinned(overshot(condition, generations))
    going_on = lifecycle.pinned(revived(condition, generations))
    condition.values = condition.values | {"generations": generations}
    condition.save(update_fields=["values"])

    if generations > before:
        endings.note(going_on)
        runs.update(progress=F("progress") * before / generations, step=F("step") + 1)
    else:
        runs.update(progress=F("generations") / float(generations), step=F("step") + 1)
        endings.rewind(going_back, endings.latest_within(generations))
    lifecycle.reactivate(going_on)
    lifecycle.enqueue(runs.filter(status__in=UNFINISHED))

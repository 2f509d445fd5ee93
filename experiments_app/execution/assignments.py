"""What holds an attempt to its assignment: the settings that may change, and the CPU budget.

Work is refused beforehand if its estimate does not fit. Since estimates err, workers also meter
what they spend, and pause an attempt whose budget has run out.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import F, Q, QuerySet

from ..lab.core.errors import InputError
from ..lab.core.study import CHECK, REPLAY
from ..lab.core.words import duration, listed
from ..lab.definition import Definition
from ..models import Allowance, Answer, Assignment, Experiment, Job
from ..models.experiments import ACTIVE
from .quota import seconds_needed

# A job yields within two seconds. Beyond this, its worker was loading or compiling code.
MOST_CHARGED_SECONDS = 5
SHOWING = (REPLAY, CHECK)  # the questions that are never refused
SPENT = "The CPU budget for this assignment is used up. A lead of the group can raise it."


def allowance_of(experiment_id: int) -> Allowance | None:
    """None for an experiment that is no attempt."""
    return Allowance.objects.filter(attempts=experiment_id).select_related("assignment").first()


def promised_seconds(allowance: Allowance) -> float:
    """What this person's unfinished attempts still need."""
    return seconds_needed(experiment__attempt__allowance=allowance) if allowance.pk else 0


def require_room(allowance: Allowance, seconds: float, promised: float) -> None:
    """Refuse `seconds` of new work that would not fit beside what is already `promised`."""
    if not allowance.seconds_left:
        raise InputError(SPENT)
    if promised + seconds > allowance.seconds_left:
        rivals = f", of which unfinished runs need {duration(promised)}" if promised else ""
        raise InputError(
            f"That needs about {duration(seconds)} of CPU time, and the assignment's budget has "
            f"{duration(allowance.seconds_left)} left{rivals}."
        )


@contextmanager
def within_rules(experiment: Experiment) -> Iterator[None]:
    """Refuse a change that the assignment forbids. It belongs within a transaction, to undo it."""
    if not (allowance := allowance_of(experiment.pk)):
        yield
        return
    active = experiment.runs.filter(status__in=ACTIVE)
    design, promised, going = _design(experiment), promised_seconds(allowance), active.count()
    yield
    require_changeable(allowance.assignment, design, _design(experiment))
    if (added := promised_seconds(allowance) - promised) > 1e-6:
        require_room(allowance, added, promised)
    elif active.count() > going and not allowance.seconds_left:
        raise InputError(SPENT)


def _design(experiment: Experiment) -> Definition:
    return Experiment.objects.get(pk=experiment.pk).definition()


def require_changeable(assignment: Assignment, before: Definition, after: Definition) -> None:
    if len(before.conditions) != len(after.conditions):
        raise InputError(f"The assignment “{assignment}” fixes the conditions.")
    changed = set[str]()
    for old, new in zip(before.conditions, after.conditions, strict=True):
        changed |= {key for key, value in new.settings if value != getattr(old.settings, key)}
        changed |= {"replicates"} if new.replicates != old.replicates else set()
    if fixed := sorted(changed - {*assignment.changeable}):
        raise InputError(f"The assignment “{assignment}” fixes the {listed(fixed)}.")


def require_time(experiment: Experiment, asker: str, kind: str = "") -> None:
    """Refuse a new question about an attempt's robot, once its budget is used up."""
    allowance = allowance_of(experiment.pk)
    if not allowance or allowance.seconds_left or kind in SHOWING:
        return
    if asker not in _leads(allowance):
        raise InputError(SPENT)


def charge(job: Job, cpu_seconds: float) -> bool:
    """Count a job against its attempt's budget, and say whether that is now used up."""
    if not (allowance := allowance_of(job.experiment_id)):
        return False
    if job.answer_id and _free_answers(allowance).filter(pk=job.answer_id).exists():
        return False
    seconds = min(cpu_seconds, MOST_CHARGED_SECONDS)
    Allowance.objects.filter(pk=allowance.pk).update(spent_seconds=F("spent_seconds") + seconds)
    if allowance.seconds_left > seconds:
        return False
    others = Job.objects.filter(experiment=job.experiment_id, lease=None).exclude(pk=job.pk)
    waiting = others.exclude(answer=None).exclude(answer__in=_free_answers(allowance))
    Answer.objects.filter(jobs__in=waiting).update(error=SPENT)
    waiting.delete()
    return True


def _free_answers(allowance: Allowance) -> QuerySet[Answer]:
    """Watching and checking a robot cost its owner nothing, and nor does what a lead tries."""
    return Answer.objects.filter(Q(kind__in=SHOWING) | Q(asked_by__in=["", *_leads(allowance)]))


def _leads(allowance: Allowance) -> list[str]:
    return [Answer.asker(lead.user_id) for lead in allowance.assignment.group.leads()]

"""Starting an experiment from an assignment."""

from django.db import transaction

from ..lab.core.errors import InputError
from ..lab.definition import Definition
from ..models import Allowance, Assignment, Experiment, Member
from .assignments import promised_seconds, require_room
from .estimates import Estimates
from .launch import launch

MAX_ATTEMPTS = 50  # of one person at one assignment


def allowance_for(member: Member, assignment: Assignment) -> Allowance:
    """An unsaved one, before their first attempt."""
    found = assignment.allowances.filter(user=member.user_id).first()
    return found or Allowance(assignment=assignment, user_id=member.user_id)


def require_fit(member: Member, assignment: Assignment, definition: Definition) -> None:
    if assignment.attempts().filter(member=member).count() >= MAX_ATTEMPTS:
        raise InputError(f"You have {MAX_ATTEMPTS} attempts already. Delete one first.")
    allowance = allowance_for(member, assignment)
    require_room(allowance, Estimates().of_definition(definition), promised_seconds(allowance))


@transaction.atomic
def launch_attempt(member: Member, assignment: Assignment, definition: Definition) -> Experiment:
    # The lock keeps two launches from fitting into the same room, and a lead from editing it now.
    stored = Assignment.objects.select_for_update(no_key=True).filter(pk=assignment.pk).first()
    if not stored or stored.start != assignment.start:
        raise InputError("The assignment has just been changed. Try again.")
    if not Member.objects.filter(pk=member.pk).exists():
        raise InputError("You are no longer in this group.")
    require_fit(member, assignment, definition)
    experiment = launch(definition, member.user)
    allowance, _ = assignment.allowances.get_or_create(user=member.user)
    allowance.attempts.create(experiment=experiment, member=member)
    return experiment

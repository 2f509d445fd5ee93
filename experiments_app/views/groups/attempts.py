"""A member launches an attempt at an assignment."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from ...access import needs_member
from ...execution.attempts import allowance_for, launch_attempt, require_fit
from ...execution.estimates import Estimates
from ...forms.assignments import AttemptForm, changeable_in
from ...forms.estimate import estimate_of
from ...lab.core.errors import InputError
from ...lab.core.records import Json
from ...lab.core.words import duration
from ...models import Assignment, Member
from ..responses import json_response
from .assignments import assignment_of


@require_http_methods(["GET", "HEAD", "POST"])
@needs_member()
def attempt(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponse:
    assignment, is_sent = assignment_of(member, assignment_id), request.method == "POST"
    if is_sent:
        form = AttemptForm.sent(assignment, request.POST.dict())
        try:
            if form.definition:
                return redirect(launch_attempt(member, assignment, form.definition))
        except InputError as error:
            form.refuse(error)
    else:
        form = _next_attempt(member, assignment)
    context = {
        "group": member.group,
        "assignment": assignment,
        "form": form,
        "problems": form.problems if is_sent else [],
        "page": {"estimate": _estimate(member, assignment, form)},
    }
    return render(request, "groups/attempt.html", context, status=400 if is_sent else 200)


def _next_attempt(member: Member, assignment: Assignment) -> AttemptForm:
    """It begins where their last one left off."""
    earlier = assignment.attempts().filter(member=member).order_by("pk")
    last = earlier.last()
    changes = changeable_in(assignment, last.experiment.definition()) if last else {}
    return AttemptForm(assignment, f"Attempt {earlier.count() + 1} at {assignment}", changes)


@require_POST
@needs_member()
def estimate(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponse:
    assignment = assignment_of(member, assignment_id)
    form = AttemptForm.sent(assignment, request.POST.dict())
    return json_response(_estimate(member, assignment, form))


def _estimate(member: Member, assignment: Assignment, form: AttemptForm) -> Json:
    """In CPU time, as the budget is. With a class on the workers, the clock says little."""
    found = estimate_of(form)
    if not form.definition:
        return found
    try:
        require_fit(member, assignment, form.definition)
    except InputError as error:
        return found | {"problems": [str(error)]}
    left = duration(allowance_for(member, assignment).seconds_left)
    cost = f"about {duration(Estimates().of_definition(form.definition))} of CPU"
    return found | {"time": cost, "alternatives": [f"Your budget has {left} left."], "advice": ""}

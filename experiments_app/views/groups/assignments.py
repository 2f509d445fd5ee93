"""A lead sets, edits and deletes an assignment."""

from math import ceil

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from ...access import needs_member, require
from ...execution.estimates import Estimates
from ...forms.assignments import AssignmentForm
from ...lab import catalog
from ...lab.definition import Definition
from ...models import Assignment, Member, Role

MAX_ASSIGNMENTS = 200
PROPOSED_ATTEMPTS = 5  # that the budget first offered would pay for


def assignment_of(member: Member, assignment_id: int) -> Assignment:
    return get_object_or_404(member.group.assignments, pk=assignment_id)


@require_http_methods(["GET", "HEAD", "POST"])
@needs_member(lead=True)
def new(request: HttpRequest, member: Member) -> HttpResponse:
    if member.group.assignments.count() >= MAX_ASSIGNMENTS:
        messages.error(request, f"A group has at most {MAX_ASSIGNMENTS} assignments.")
        return redirect(member.group)
    start = _starting_point(member, request.GET.get("from", ""))
    assignment = Assignment(
        group=member.group,
        name=start.name[:150],
        start=start.to_dict(),
        budget_seconds=60 * ceil(PROPOSED_ATTEMPTS * Estimates().of_definition(start) / 60),
    )
    return _form_page(request, assignment)


def _starting_point(member: Member, source: str) -> Definition:
    """`source` is a preset's key or an experiment's id."""
    presets = catalog.presets()
    if not source or source in presets:
        return Definition.from_preset(source or next(iter(presets)))
    if not source.isdecimal() or len(source) > 18:
        raise Http404
    return require(Role.VIEWER, member.user, experiment_id=int(source)).definition()


@require_http_methods(["GET", "HEAD", "POST"])
@needs_member(lead=True)
def edit(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponse:
    if request.method != "POST":
        return _form_page(request, assignment_of(member, assignment_id))
    with transaction.atomic():  # so that no first attempt comes between the check and the change
        locked = member.group.assignments.select_for_update(no_key=True)
        return _form_page(request, get_object_or_404(locked, pk=assignment_id))


def _form_page(request: HttpRequest, assignment: Assignment) -> HttpResponse:
    form = AssignmentForm(request.POST or None, assignment)
    if form.is_valid():
        return redirect(form.save())
    context = {"group": assignment.group, "assignment": assignment, "form": form}
    return render(request, "groups/set.html", context, status=400 if form.errors else 200)


@require_http_methods(["GET", "HEAD", "POST"])
@needs_member(lead=True)
def delete(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponse:
    assignment = assignment_of(member, assignment_id)
    if request.method != "POST":
        return render(request, "groups/delete_assignment.html", {"assignment": assignment})
    assignment.delete()
    messages.success(request, f"Deleted “{assignment}”. Everyone keeps their own attempts.")
    return redirect(member.group)

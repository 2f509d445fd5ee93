"""An assignment's pooled findings, on the page that an experiment has for its own."""

from typing import NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from ...access import find_access, needs_member
from ...findings.form import ViewForm
from ...findings.pooled import Pool
from ...guards.costly import costly
from ...models import Assignment, Member, Run
from ..figures import saved
from ..findings import file_of, findings_context, findings_data
from .results import heading, open_assignment

PAGES = {"overview": "groups:assignment", "findings-file": "groups:findings-file"}


class Addresses(NamedTuple):
    """In the findings' templates, it takes the place of an experiment's `Access`."""

    assignment: Assignment

    def url(self, name: str, *arguments: object) -> str:
        return reverse(PAGES[name], args=[self.assignment.group_id, self.assignment.pk, *arguments])


@require_safe
@costly
@needs_member()
def findings(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponse:
    assignment = open_assignment(member, assignment_id)
    pool, base = Pool(assignment), assignment.get_absolute_url()
    form = ViewForm(request, pool.metrics, pool.first_metric)
    found = pool.findings(form.query())
    context = {
        "access": Addresses(assignment),
        "study": assignment.definition.study,
        "page": {"base": base, "csrf": get_token(request)}
        | findings_data(found, assignment.name, {}),
        **findings_context(found, form, base, {}),
    }
    return render(request, "groups/findings.html", heading(member, assignment) | context)


@require_safe
@costly
@needs_member()
def findings_file(
    request: HttpRequest, member: Member, assignment_id: int, name: str
) -> HttpResponseBase:
    assignment = open_assignment(member, assignment_id)
    pool = Pool(assignment)
    form = ViewForm(request, pool.metrics, pool.first_metric)
    return file_of(request, form, pool.findings, assignment.name, name)


@require_POST
@costly
@needs_member()
def figure(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponseBase:
    return saved(request, open_assignment(member, assignment_id).name, Run.objects.none())


@require_safe
@needs_member()
def run(
    request: HttpRequest, member: Member, assignment_id: int, run_id: int, number: int | None = None
) -> HttpResponse:
    """Where a click on a chart leads."""
    assignment = open_assignment(member, assignment_id)
    runs = Run.objects.filter(experiment__in=assignment.attempts().values("pk"))
    if access := find_access(member.user, get_object_or_404(runs, pk=run_id).experiment_id):
        page = access.url("run", run_id) if number is None else access.url("robot", run_id, number)
        return redirect(page)
    messages.info(request, "That run is another member's. Only they and the leads can open it.")
    return redirect("groups:findings", member.group_id, assignment_id)

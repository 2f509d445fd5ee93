"""What has come of an assignment: all of it for a lead, and for a member what they may see."""

from collections.abc import Iterator
from typing import Any

from django.core.paginator import Paginator
from django.db.models.functions import Lower
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe

from ...access import needs_member
from ...exchange.downloads import download
from ...execution.attempts import allowance_for
from ...guards.costly import costly
from ...lab.core.records import Json
from ...lab.files.spreadsheets import csv_text, for_excel
from ...models import Assignment, Member
from ...models.experiments import ACTIVE
from ...reading.looks import look_of
from ...reading.standings import Standings, portray
from .assignments import assignment_of

PAGE_SIZE = 60
COLUMNS = (
    *("member", "attempt", "status", "progress", "ranked_among", "rank", "score", "champion"),
    *("trust_check", "changes", "cpu_seconds", "budget_spent_seconds", "seed", "started", "url"),
)


def _sees_others(member: Member, assignment: Assignment) -> bool:
    return member.is_lead or assignment.has_leaderboard


def open_assignment(member: Member, assignment_id: int) -> Assignment:
    """For a page that shows everyone's results."""
    assignment = assignment_of(member, assignment_id)
    if not _sees_others(member, assignment):
        raise Http404
    return assignment


def heading(member: Member, assignment: Assignment) -> Json:
    """What "groups/assignment_heading.html" needs."""
    return {
        "member": member,
        "group": member.group,
        "assignment": assignment,
        "sees_others": _sees_others(member, assignment),
        "look": look_of(assignment.start["study"]),
    }


@require_safe
@needs_member()
def attempts(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponse:
    assignment = assignment_of(member, assignment_id)
    standings = Standings(assignment, None if _sees_others(member, assignment) else member)
    rows = [(board.title, entry) for board in standings.boards for entry in board.entries]
    if member.is_lead:
        own, listed = [], rows
    else:
        own = [(title, entry) for title, entry in rows if entry.attempt.member_id == member.pk]
        listed = [row for row in rows if row[1].rank and assignment.has_leaderboard]
    listing = Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page"))
    portray(entry for _, entry in (*own, *listing))
    context = {
        "standings": standings,
        "own": own,
        "listing": listing,
        "idle": _yet_to_start(assignment) if member.is_lead else (),
        "allowance": allowance_for(member, assignment),
        "is_busy": any(run.status in ACTIVE for run in standings.runs),
    }
    return render(request, "groups/assignment.html", heading(member, assignment) | context)


def _yet_to_start(assignment: Assignment) -> list[Member]:
    members = assignment.group.members.filter(is_lead=False).select_related("user")
    idle = members.exclude(pk__in=assignment.attempts().values("member"))
    return list(idle.order_by(Lower("user__username")))


@require_safe
@costly
@needs_member(lead=True)
def attempts_csv(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponseBase:
    assignment = assignment_of(member, assignment_id)
    rows = ([row.get(column) for column in COLUMNS] for row in _rows(request, assignment))
    return download(
        request, [for_excel(csv_text([COLUMNS, *rows]))], assignment.name, "-attempts.csv"
    )


def _rows(request: HttpRequest, assignment: Assignment) -> Iterator[dict[str, Any]]:
    spent = dict(assignment.allowances.values_list("user", "spent_seconds"))

    def person(member: Member) -> dict[str, Any]:
        return {
            "member": str(member),
            "budget_spent_seconds": round(spent.get(member.user_id, 0), 1),
        }

    for board in Standings(assignment).boards:
        portray(board.entries)
        for entry in board.entries:
            experiment = entry.attempt.experiment
            yield person(entry.attempt.member) | {
                "attempt": experiment.name,
                "status": entry.status.value,
                "progress": round(entry.fraction, 3),
                "ranked_among": board.title,
                "rank": entry.rank,
                "score": entry.score,
                "champion": entry.portrait and entry.portrait.headline,
                "trust_check": entry.verdict,
                "changes": entry.changes,
                "cpu_seconds": round(entry.cpu_seconds, 1),
                "seed": experiment.seed,
                "started": experiment.created.isoformat(timespec="seconds"),
                "url": request.build_absolute_uri(experiment.get_absolute_url()),
            }
    for member in _yet_to_start(assignment):
        yield person(member) | {"status": "not started"}

"""The race of an assignment's champions. It hands out their replays, and opens no experiment."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from ...access import needs_member
from ...lab.analysis import figures
from ...lab.core.records import Json
from ...lab.core.study import REPLAY
from ...models import Answer, Assignment, Member, Run
from ...reading.races import MOST_LANES
from ...reading.standings import Board, Entry, Standings
from ..responses import json_response
from .results import heading, open_assignment


@require_safe
@needs_member()
def race(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponse:
    context = heading(member, open_assignment(member, assignment_id))
    return render(request, "groups/race.html", context)


@require_safe
@needs_member()
def line_ups(request: HttpRequest, member: Member, assignment_id: int) -> HttpResponse:
    """One for each board of the leaderboard."""
    assignment = open_assignment(member, assignment_id)
    boards = Standings(assignment).boards
    return json_response([_line_up(member, assignment, each) for each in boards if _lanes(each)])


def _lanes(board: Board) -> list[tuple[Entry, Run]]:
    return [(each, each.best) for each in board.entries if each.rank and each.best][:MOST_LANES]


def _line_up(member: Member, assignment: Assignment, board: Board) -> Json:
    ranked = sum(bool(each.rank) for each in board.entries)
    entrants = []
    for place, (entry, run) in enumerate(_lanes(board)):
        robot = [run.pk, run.champion]
        may_open = member.is_lead or entry.attempt.member_id == member.pk
        entrants.append(
            {
                "label": str(entry.attempt.member),
                "colour": figures.colour(place),
                "source": reverse("groups:replay", args=[member.group_id, assignment.pk, *robot]),
                "address": reverse("experiment:robot", args=[run.experiment_id, *robot])
                if may_open
                else assignment.get_absolute_url(),
            }
        )
    return {
        "title": board.title or assignment.name,
        "note": f"The best {MOST_LANES} of {ranked:,} have a lane." if ranked > MOST_LANES else "",
        "entrants": entrants,
    }


@require_safe
@needs_member()
def replay(
    request: HttpRequest, member: Member, assignment_id: int, run_id: int, number: int
) -> HttpResponse:
    """Null for a champion that is yet to be recorded, or that has lost its lane meanwhile."""
    boards = Standings(open_assignment(member, assignment_id)).boards
    racing = {(run.pk, run.champion) for board in boards for _, run in _lanes(board)}
    if (run_id, number) not in racing:
        return json_response(None)
    stored = Answer.objects.filter(run=run_id, number=number, kind=REPLAY, options="{}")
    return json_response(stored.values_list("data", flat=True).first())

"""Transfer tests: asking for one at a known cost, following it, and opening its cells."""

import re
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from ..access import Access, needs
from ..exchange.downloads import download
from ..execution import transfers
from ..findings.transfer import TransferPage
from ..guards.costly import costly
from ..lab.analysis.transfer import reports
from ..lab.core.errors import InputError
from ..lab.core.records import Json
from ..lab.core.settings import StrictModel
from ..lab.transfer.plan import transferring
from ..models import Answer, Role, WorkerStatus
from ..models.transfers import Transfer
from ..reading.transfers import StoredTest
from .asking import asked
from .responses import experiment_page, json_response

TABLES = {"matrix": reports.matrix_table, "tests": reports.tests_table}
DECIMAL_COMMA = re.compile(r"-?\d+,\d+")


class WhichTrial(StrictModel):
    entry: int
    trial: int


@require_safe
@needs(Role.LINK_HOLDER)
def latest(request: HttpRequest, access: Access) -> HttpResponse:
    if transfer := access.experiment.transfers.last():
        return redirect(access.url("transfer", transfer.pk))
    if access.can_edit:
        return redirect(access.url("new-transfer"))
    return _page(request, access, "transfer/none.html")


@require_http_methods(["GET", "HEAD", "POST"])
@costly
@needs(Role.EDITOR)
def new(request: HttpRequest, access: Access) -> HttpResponse:
    experiment = access.experiment
    conditions = [each.settings for each in experiment.conditions.all()]
    offers = transferring(experiment.study).offers(conditions)
    typed = request.POST if request.method == "POST" else request.GET
    values = {o.key: _values(typed, o.key) if typed else list(o.ticked) for o in offers}
    plan, problems = None, dict[Any, str]()
    try:
        wanted = {key: each for key, each in values.items() if each}
        if request.method == "POST":
            return redirect(access.url("transfer", transfers.start(experiment, wanted).pk))
        plan = transfers.plan(experiment, wanted)
    except InputError as error:
        problems = {(path or ["other"])[0]: message for path, message in error.problems}
    workers = WorkerStatus.objects.serving(experiment).count()
    return _page(
        request,
        access,
        "transfer/new.html",
        fields=[(offer, values[offer.key], problems.pop(offer.key, "")) for offer in offers],
        problems=problems.values(),
        plan=plan,
        seconds=plan and workers > 1 and plan.cpu_seconds / min(workers, plan.champions),
    )


def _values(typed: QueryDict, key: str) -> list[str]:
    """As in "0.5 1", "0,5 1" or "1,2,3". The plan then shows how they were read."""
    words = (word.strip(",") for text in typed.getlist(key) for word in re.split(r"[\s;]", text))
    parts = ([word] if DECIMAL_COMMA.fullmatch(word) else word.split(",") for word in words)
    return [value for each in parts for value in each if value]


@require_safe
@costly
@needs(Role.LINK_HOLDER)
def transfer(request: HttpRequest, access: Access, transfer_id: int) -> HttpResponse:
    shown = _shown(request, access, transfer_id)
    data = {"replays": access.url("transfer-replay", transfer_id)}
    opened = shown.opened(request.GET.get("cell", ""))
    # Opening a cell needs nothing else of the page.
    template = "transfer/cell.html" if "only" in request.GET else "transfer/page.html"
    return _page(request, access, template, data, shown=shown, opened=opened)


@require_safe
@costly
@needs(Role.LINK_HOLDER)
def transfer_file(
    request: HttpRequest, access: Access, transfer_id: int, name: str
) -> HttpResponseBase:
    shown = _shown(request, access, transfer_id)
    if name == "figure.json":
        return json_response(shown.figure)
    kind, _, suffix = name.partition(".")
    if kind not in TABLES or suffix not in ("csv", "tex"):
        raise Http404
    table = TABLES[kind](shown.matrix)
    return download(request, [table.file(suffix)], access.name, f"-{table.name}.{suffix}")


@require_POST
@needs(Role.LINK_HOLDER)
def replay(request: HttpRequest, access: Access, transfer_id: int) -> HttpResponse:
    entries = _find(access, transfer_id).entries.all()

    def ask(kind: str, options: Json, **limit: Any) -> Answer:
        which = WhichTrial.parse(options)
        return transfers.replay(get_object_or_404(entries, pk=which.entry), which.trial, **limit)

    return asked(request, access, ask)


@require_POST
@needs(Role.EDITOR)
def act(request: HttpRequest, access: Access, transfer_id: int) -> HttpResponse:
    found, action = _find(access, transfer_id), request.POST.get("action", "")
    if action == "delete":
        transfers.delete(found)
        messages.success(request, f"Deleted test {found.number}.")
        return redirect(access.url("transfers"))
    try:
        if action not in transfers.ACTIONS:
            raise InputError("A test can be cancelled, resumed or deleted.")
        transfers.ACTIONS[action](found)
    except InputError as error:
        messages.error(request, str(error))
    return redirect(access.url("transfer", transfer_id))


def _find(access: Access, transfer_id: int) -> Transfer:
    return get_object_or_404(access.experiment.transfers, pk=transfer_id)


def _shown(request: HttpRequest, access: Access, transfer_id: int) -> TransferPage:
    test = StoredTest(_find(access, transfer_id), access.blind)
    return TransferPage(test, request.GET.get("metric", ""))


def _page(
    request: HttpRequest, access: Access, template: str, data: Json | None = None, **context: Any
) -> HttpResponse:
    tests = access.experiment.transfers.all()
    return experiment_page(request, access, template, data, tab="transfers", tests=tests, **context)

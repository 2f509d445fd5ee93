"""The editor, opened on one body or another, and the list of a user's designs."""

from collections.abc import Sequence

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from ...access import Access, needs, signed_in
from ...exchange.downloads import download
from ...models import Design, Role
from ...reading import designs
from ...reading.lookup import find_robot

UNNAMED = "My robot"
RECENT, PAGE_SIZE = 8, 24


def own_design(request: HttpRequest, design_id: int) -> Design:
    return get_object_or_404(signed_in(request).designs, pk=design_id)


@require_safe
@never_cache
def new(request: HttpRequest) -> HttpResponse:
    """Nothing is stored until it is changed."""
    unsaved = Design(name=UNNAMED)
    starts = unsaved.editor.starts()
    if (copied := request.GET.get("copy", "")).isdecimal():
        original = own_design(request, int(copied[:18]))
        unsaved.name, unsaved.document = f"{original.name[:90]} (copy)", original.document
    elif start := starts.get(request.GET.get("start") or next(iter(starts))):
        unsaved.name = start.name if request.GET.get("start") else unsaved.name
        unsaved.document = start.document
    else:
        raise Http404
    return _editor(request, unsaved)


@require_safe
@never_cache
@needs(Role.VIEWER)
def of_robot(request: HttpRequest, access: Access, run_id: int, number: int) -> HttpResponse:
    run, robot = find_robot(access, run_id, number, request.GET)
    if not (editor := access.experiment.study.editor):
        raise Http404
    document, notes = editor.of_robot(run.condition.settings, robot)
    name = f"Robot {number} of {access.name}"[:100]
    return _editor(request, Design(name=name, document=document), notes)


@require_safe
@never_cache
def design(request: HttpRequest, design_id: int) -> HttpResponse:
    return _editor(request, own_design(request, design_id))


def _editor(request: HttpRequest, shown: Design, notes: Sequence[str] = ()) -> HttpResponse:
    _, view = shown.editor.edit(shown.document, {})
    own = signed_in(request).designs
    page = {
        "base": reverse("design:new"),
        "csrf": get_token(request),
        "design": designs.design_json(shown, view),
        "notes": notes,
    }
    context = {
        "page": page,
        "design": shown,
        "recent": designs.cards(own.exclude(pk=shown.pk)[:RECENT]),
        "starts": [{"key": key, **each._asdict()} for key, each in shown.editor.starts().items()],
    }
    return render(request, "design/editor.html", context)


@require_safe
@never_cache
def saved(request: HttpRequest) -> HttpResponse:
    listing = Paginator(signed_in(request).designs.all(), PAGE_SIZE).get_page(
        request.GET.get("page")
    )
    context = {"listing": listing, "cards": designs.cards(listing)}
    return render(request, "design/saved.html", context)


@require_safe
@never_cache
def robot_file(request: HttpRequest, design_id: int) -> HttpResponseBase:
    stored = own_design(request, design_id)
    return download(request, [stored.editor.write(stored.document)], stored.name, ".json")


@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HttpRequest, design_id: int) -> HttpResponse:
    stored = own_design(request, design_id)
    if request.method != "POST":
        return render(request, "design/delete.html", designs.cards([stored])[0])
    stored.delete()
    messages.success(request, f"Deleted “{stored}”.")
    return redirect("design:saved")

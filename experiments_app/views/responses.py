"""What the views of an experiment answer with."""

from collections.abc import Iterable
from typing import Any

from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from ..access import Access
from ..lab.core.records import Json
from ..models.fields import encode
from .costly import piece_by_piece

CONTENT_TYPES = {"zip": "application/zip", "csv": "text/csv; charset=utf-8"}


def experiment_page(
    request: HttpRequest, access: Access, template: str, data: Json | None = None, **context: Any
) -> HttpResponse:
    """`context` is for the template, and `data` for its script, as `page` of page.js."""
    experiment = access.experiment
    page = {
        "base": access.url("overview"),
        "study": experiment.study_name,
        "csrf": get_token(request),
        **(data or {}),
    }
    common = {"access": access, "experiment": experiment, "study": experiment.study, "page": page}
    return render(request, template, common | context)


def json_response(data: Any, status: int = 200) -> HttpResponse:
    return HttpResponse(encode(data), "application/json", status)


def file_stem(title: str) -> str:
    return slugify(title, allow_unicode=True)[:80] or "experiment"


def download(
    request: HttpRequest, chunks: Iterable[str] | Iterable[bytes], title: str, ending: str
) -> StreamingHttpResponse:
    """A file named after `title`, sent piece by piece. `ending` is like "-runs.csv"."""
    name = file_stem(title) + ending
    return StreamingHttpResponse(
        piece_by_piece(request, chunks) if isinstance(request, ASGIRequest) else chunks,
        content_type=CONTENT_TYPES.get(ending.rpartition(".")[2], "application/octet-stream"),
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )

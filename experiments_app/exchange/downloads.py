"""Files as the pages and the API send them."""

from collections.abc import Iterable

from django.core.handlers.asgi import ASGIRequest
from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from ..access import Access
from ..guards.costly import piece_by_piece
from . import export

CONTENT_TYPES = {"zip": "application/zip", "csv": "text/csv; charset=utf-8"}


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


def exported(request: HttpRequest, access: Access, name: str) -> StreamingHttpResponse:
    """The export's zip, or one of its files."""
    files = export.files(access.experiment, access.definition(), access.blind)
    export.require_settled(access.experiment)
    if name == "export.zip":
        return download(request, export.zipped(files), access.name, ".zip")
    if name not in files:
        raise Http404
    return download(request, files[name], access.name, f"-{name}")

"""Moving an experiment to another Evosite, as an archive."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from ..access import Access, needs, signed_in
from ..exchange.archive import archive_of, import_archive
from ..exchange.downloads import download
from ..guards.costly import costly
from ..lab.core.errors import InputError
from ..lab.files.archive.format import SUFFIX
from ..models import Role
from .new import refuse_file


@require_safe
@costly
@needs(Role.VIEWER)
def archive(request: HttpRequest, access: Access) -> HttpResponseBase:
    try:
        return download(request, archive_of(access.experiment), access.name, SUFFIX)
    except InputError as error:
        messages.error(request, str(error))
        return redirect(access.url("share"))


@require_POST
def open_archive(request: HttpRequest) -> HttpResponse:
    if not (file := request.FILES.get("archive")):
        return refuse_file(request, "Choose an archive.")
    try:
        experiment = import_archive(file, signed_in(request))
    except InputError as error:
        return refuse_file(request, f"Nothing was imported. {file.name}: {error}")
    messages.success(request, "Imported. The experiment is yours, and private.")
    return redirect(experiment)

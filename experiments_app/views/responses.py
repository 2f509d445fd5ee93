"""What the views of an experiment answer with."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.templatetags.static import static

from ..access import Access
from ..lab.core.records import Json
from ..models.fields import encode
from ..reading.looks import look_of
from ..reading.status import status_json


def experiment_page(
    request: HttpRequest, access: Access, template: str, data: Json | None = None, **context: Any
) -> HttpResponse:
    """`context` is for the template, and `data` for its script, as `page` of page.js."""
    experiment, look = access.experiment, look_of(access.experiment.study_name)
    page = {
        "base": access.url("overview"),
        "scripts": static(look.scripts),
        "csrf": get_token(request),
        **(data or {}),
    }
    common = {
        "access": access,
        "experiment": experiment,
        "study": experiment.study,
        "look": look,
        "page": page,
    }
    return render(request, template, common | context)


def with_status(access: Access) -> Json:
    """The `data` of a page that shows the whole experiment's status line."""
    experiment = access.experiment
    return {"status": status_json(experiment, experiment.runs.all(), access.blind)}


def json_response(data: Any, status: int = 200) -> HttpResponse:
    return HttpResponse(encode(data), "application/json", status)

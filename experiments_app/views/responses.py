"""What the views of an experiment answer with."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render

from ..access import Access
from ..lab.core.records import Json
from ..models.fields import encode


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

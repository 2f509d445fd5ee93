"""What the editor's script asks for. Each answers in JSON, with an `error` that is fit to show."""

from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from pathlib import PurePath
from typing import Any, Self

import orjson
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from pydantic import BaseModel, Field, ValidationError

from ...access import signed_in
from ...execution import designs, questions
from ...lab.core.errors import InputError
from ...lab.core.parts import naming_plug_ins
from ...lab.core.records import Json
from ...lab.core.text_files import read_text
from ...models import Answer, Design
from ...reading.designs import design_json, sequels_json
from ..asking import answered, too_many
from ..responses import json_response
from .pages import UNNAMED, own_design

LONGEST_REQUEST = 3 * designs.MAX_DOCUMENT_LENGTH  # an edit may bring a second document


class Sent(BaseModel):
    """A design as a page has it."""

    id: int | None = Field(None, ge=1, lt=2**63)
    revision: int = 0
    name: str = Field("", max_length=100, pattern=r"^[^\x00]*$")
    document: Json
    edit: Json = Field(default_factory=dict)
    is_renamed: bool = False

    @classmethod
    def within(cls, request: HttpRequest) -> Self:
        if len(request.body) > LONGEST_REQUEST:
            raise InputError(designs.TOO_LONG)
        return cls.model_validate(orjson.loads(request.body))  # pydantic's own JSON allows NaN

    def design(self, request: HttpRequest) -> Design:
        return Design(
            pk=self.id,
            owner=signed_in(request),
            name=self.name.strip() or UNNAMED,
            revision=self.revision,
            document=self.document,
        )


def refusing(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """A refusal is an ordinary answer here, since trying things is what the page is for."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            with naming_plug_ins():
                return view(request, **arguments)
        except (ValidationError, orjson.JSONDecodeError):
            return json_response({"error": "Send JSON with a design's `document`."}, 400)
        except InputError as error:
            return json_response({"error": str(error)})
        except questions.TooManyQuestionsError as error:
            return too_many(error)

    return guarded


@require_POST
@refusing
def change(request: HttpRequest) -> HttpResponse:
    """Make an edit, and save what comes of it."""
    sent = Sent.within(request)
    design = sent.design(request)
    document, view = design.editor.edit(design.document, sent.edit)
    kept = designs.keep(design, document, design.name if sent.is_renamed else "")
    return json_response(design_json(kept, view))


@require_POST
@refusing
def read(request: HttpRequest) -> HttpResponse:
    """What a file holds. It stores nothing."""
    if not (file := request.FILES.get("file")):
        raise InputError("Choose a robot file.")
    editor, name = Design().editor, file.name or ""
    try:
        document, notes = editor.read(text := read_text(file))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    found = {"name": PurePath(name).stem[:100], "document": document, "notes": notes}
    preview = asdict(editor.preview(document))
    return json_response(found | preview | {"settings": editor.settings_for_file(text)})


@require_POST
@refusing
def try_out(request: HttpRequest) -> HttpResponse:
    design = Sent.within(request).design(request)
    return _trial_response(designs.try_out(design))


@require_safe
@never_cache
def trial(request: HttpRequest, scratch_answer_id: int) -> HttpResponse:
    own = Answer.objects.filter(run__experiment__scratch__user=signed_in(request))
    return _trial_response(get_object_or_404(own, pk=scratch_answer_id))


def _trial_response(stored: Answer) -> HttpResponse:
    return answered(stored, reverse("design:trial", args=[stored.pk]))


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@refusing
def sequels(request: HttpRequest, design_id: int) -> HttpResponse:
    design = own_design(request, design_id)
    if request.method == "POST":
        designs.launch_sequel(design, request.POST.get("kind", ""))
    return json_response({"sequels": sequels_json(design)})

"""Putting a page's question to the workers, within the visitor's limit, and answering it."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from pydantic import BaseModel, Field, ValidationError

from ..access import Access
from ..execution import questions
from ..lab.core.blind import problem_text
from ..lab.core.errors import InputError
from ..lab.core.parts import naming_plug_ins
from ..lab.core.records import Json
from ..models import Answer
from .responses import json_response


class Question(BaseModel):
    kind: str = Field(pattern=r"^[a-z-]{1,40}$")
    options: Json = Field(default_factory=dict)


def asked(request: HttpRequest, access: Access, ask: Callable[..., Answer]) -> HttpResponse:
    """`ask` takes the posted kind and options, and `asker` and `per_minute` by name."""
    if access.link:
        asker, limit = f"link {access.link.pk}", questions.QUESTIONS_A_MINUTE_BY_LINK
    else:
        asker, limit = Answer.asker(request.user.pk), questions.QUESTIONS_A_MINUTE
    try:
        question = Question.model_validate_json(request.body)
        with naming_plug_ins():
            stored = ask(question.kind, question.options, asker=asker, per_minute=limit)
    except ValidationError:
        return json_response({"error": "Send JSON with a `kind` and its `options`."}, 400)
    except InputError as error:
        return json_response({"error": problem_text(error, access.blind)}, 400)
    except questions.TooManyQuestionsError as error:
        return too_many(error)
    return answer_response(access, stored)


def too_many(error: questions.TooManyQuestionsError) -> HttpResponse:
    return json_response({"error": str(error), "retry_seconds": error.seconds}, 429)


def answer_response(access: Access, stored: Answer) -> HttpResponse:
    return answered(stored, access.url("answer", stored.pk), access.blind)


def answered(stored: Answer, poll_url: str, blind: bool = False) -> HttpResponse:
    if stored.error:
        return json_response({"error": "The trial failed." if blind else stored.error})
    if stored.data is not None:
        return json_response({"answer": stored.data})
    if questions.is_stranded(stored):
        return json_response({"error": questions.STRANDED})
    return json_response({"poll": poll_url}, 202)

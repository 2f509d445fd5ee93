"""The API as a whole: who may call it, how it refuses, and how it describes itself."""

from typing import Any

from cachetools import cached
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from ninja import NinjaAPI, Swagger
from ninja.errors import AuthenticationError, ValidationError
from ninja.openapi.schema import OpenAPISchema
from ninja.security import HttpBearer

from ..execution.questions import TooManyQuestionsError
from ..lab.core.errors import InputError, Problem
from ..models import ApiToken
from . import experiments, results, robots, transfers
from .definitions import definition_schemas

DESCRIPTION = """\
Make a token under **API tokens** in your account's menu, and send it as a bearer token in the
Authorization header. It can do what you can do. To try a call here, press **Authorize**."""


class Token(HttpBearer):
    """Sessions do not count here, so no other site can make a browser call the API."""

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := ApiToken.user_of(token.strip()):
            request.user = user
        return user


class Docs(Swagger):
    template = "api_docs.html"


class Api(NinjaAPI):
    @cached({}, key=lambda *_, **__: ())  # it is costly, open to anyone, and always the same
    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        # Only now, since importing the studies is slow.
        schema = super().get_openapi_schema(**options)
        schema["components"]["schemas"] |= definition_schemas()
        return schema


api = Api(
    title="Evosite API",
    version="1",
    description=DESCRIPTION,
    urls_namespace="api",
    auth=Token(),
    docs=Docs({"defaultModelsExpandDepth": 0, "validatorUrl": None}),
)
api.add_router("", experiments.router)
api.add_router("", results.router)
api.add_router("", robots.router)
api.add_router("", transfers.router)


def _refusal(request: HttpRequest, status: int, detail: str) -> HttpResponse:
    return api.create_response(request, {"detail": detail}, status=status)


@api.exception_handler(InputError)
def _bad_input(request: HttpRequest, error: InputError) -> HttpResponse:
    return _refusal(request, 400, str(error))


@api.exception_handler(ValidationError)
def _bad_parameters(request: HttpRequest, error: ValidationError) -> HttpResponse:
    problems = (Problem(each["loc"][-1:], each["msg"]) for each in error.errors)
    return _refusal(request, 400, str(InputError(problems)))


@api.exception_handler(AuthenticationError)
def _no_token(request: HttpRequest, error: AuthenticationError) -> HttpResponse:
    response = _refusal(request, 401, "Send a valid token, as “Authorization: Bearer …”.")
    response.headers["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(PermissionDenied)
def _forbidden(request: HttpRequest, error: PermissionDenied) -> HttpResponse:
    return _refusal(request, 403, str(error))


@api.exception_handler(TooManyQuestionsError)
def _too_many(request: HttpRequest, error: TooManyQuestionsError) -> HttpResponse:
    response = _refusal(request, 429, str(error))
    response.headers["Retry-After"] = error.seconds
    return response


@api.exception_handler(Http404)
def _not_found(request: HttpRequest, error: Http404) -> HttpResponse:
    return _refusal(request, 404, "There is no such thing, or it is not shared with you.")


urls = api.urls
for pattern in urls[0]:
    login_not_required(pattern.callback)  # type: ignore[type-var]  # tokens stand in for it

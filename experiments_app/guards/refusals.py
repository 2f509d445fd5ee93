"""Words the refusals that come from Django itself: in JSON for the API, as a page for people."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.deprecation import MiddlewareMixin

CAUSES = {
    400: "The request is malformed, or was sent to a name that this site does not know as its own.",
    404: "There is no such call. They are listed at /api/docs; none ends in a slash.",
    405: "This address takes only {allowed}.",
    500: "The fault is ours, and the server's log has its cause.",
}


def is_for_api(path: str) -> bool:
    return path.startswith(reverse("api:api-root"))


class WordRefusals(MiddlewareMixin):
    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        status = response.status_code
        if status < 400 or not isinstance(response, HttpResponse):
            return response
        if is_for_api(request.path):
            if not response["Content-Type"].startswith("application/json"):
                cause = CAUSES.get(status, HTTPStatus(status).phrase)
                detail = cause.format(allowed=response.get("Allow"))
                _rewrite(response, JsonResponse({"detail": detail}))
        elif status == HTTPStatus.METHOD_NOT_ALLOWED:
            _rewrite(response, HttpResponse(render_to_string("405.html", request=request)))
        return response


def _rewrite(response: HttpResponse, wording: HttpResponse) -> None:
    response.content = wording.content
    response["Content-Type"] = wording["Content-Type"]
    response["Content-Length"] = len(wording.content)

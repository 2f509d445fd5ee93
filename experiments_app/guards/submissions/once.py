"""A form that is sent twice acts once, and both requests get the first one's answer.

Django masks its CSRF token anew each time it renders a page. So the same token with the same fields
is a repeat, while a fresh page or an edit makes a new form.
"""

import hashlib
import json
import time
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.csrf import CSRF_TOKEN_LENGTH
from django.shortcuts import render
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin
from nacl.secret import SecretBox

from ...access import View
from ...models import Submission
from . import TOKEN_FIELD, is_from_script

# After this, or after any other form, whoever goes Back and sends it again means it.
REPEAT_TIME = timedelta(minutes=1)
RELOAD_TIME = timedelta(days=1)
WAIT_SECONDS, POLL_SECONDS = 60, 0.05
MAX_ANSWER_BYTES = 200_000  # a longer one only shows the form again


def survives_reloads(response: HttpResponse) -> HttpResponse:
    """For a page that shows a secret in answer to a form. Reloading it shows the same secret."""
    response.survives_reloads = True  # type: ignore[attr-defined]
    return response


class OncePerForm(MiddlewareMixin):
    """It comes before the session and the CSRF check, which the first request may have renewed."""

    def process_view(self, request: HttpRequest, view: View, *_: Any) -> HttpResponse | None:
        if not _is_from_page(request) or getattr(view, "csrf_exempt", False):
            return None
        form, deadline = SentForm(request), time.monotonic() + WAIT_SECONDS
        form.forget_earlier()
        while time.monotonic() < deadline:
            submission, is_first = Submission.objects.get_or_create(
                key=form.key, defaults={"expires": timezone.now() + RELOAD_TIME}
            )
            if is_first:
                request.sent_form = form  # type: ignore[attr-defined]
                return None
            if submission.answer:
                return form.recall(bytes(submission.answer))
            if not connection.in_atomic_block:
                connection.close()  # back to the pool
            time.sleep(POLL_SECONDS)
        return render(request, "unanswered.html", status=409)

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if form := getattr(request, "sent_form", None):
            form.remember(response)
        return response


def _is_from_page(request: HttpRequest) -> bool:
    """A program that sends the bare token from the cookie means each of its requests."""
    return (
        request.method == "POST"
        and settings.CSRF_COOKIE_NAME in request.COOKIES
        and not is_from_script(request)
        and len(request.POST.get(TOKEN_FIELD, "")) == CSRF_TOKEN_LENGTH
    )


class SentForm:
    def __init__(self, request: HttpRequest) -> None:
        names = (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)
        self._cookies = {name: request.COOKIES.get(name, "") for name in names}
        self._browser = _digest("browser", self._cookies[settings.CSRF_COOKIE_NAME])
        content = _content(request)
        self.key = _digest("key", content)
        # An answer may hold a secret. Opening it takes the form's token, which is stored nowhere.
        self._box = SecretBox(bytes.fromhex(_digest("secret", content)))

    def forget_earlier(self) -> None:
        superseded = Q(browser=self._browser) & ~Q(key=self.key)
        Submission.objects.filter(superseded | Q(expires__lt=timezone.now())).delete()

    def remember(self, response: HttpResponseBase) -> None:
        submission = Submission.objects.filter(key=self.key)
        is_kept = isinstance(response, HttpResponse) and len(response.content) <= MAX_ANSWER_BYTES
        if response.status_code >= 400 or not is_kept:
            submission.delete()  # nothing was done, so it may be tried again
        elif hasattr(response, "survives_reloads"):
            submission.update(answer=self._seal(response))
        else:
            expires = timezone.now() + REPEAT_TIME
            submission.update(answer=self._seal(response), browser=self._browser, expires=expires)

    def recall(self, sealed: bytes) -> HttpResponse | None:
        """The first answer, but only for the browser and the session that it was meant for."""
        answer = json.loads(self._box.decrypt(sealed))
        if self._cookies not in answer["for"]:
            return None
        body = answer["body"].encode("latin-1")
        response = HttpResponse(body, status=answer["status"], headers=answer["headers"])
        for cookie in answer["cookies"]:
            response.cookies.load(cookie)
        return response

    def _seal(self, response: Any) -> bytes:
        renewed = {
            name: response.cookies[name].value for name in self._cookies if name in response.cookies
        }
        answer = {
            "for": [self._cookies, self._cookies | renewed],
            "status": response.status_code,
            "headers": dict(response.headers),
            "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
            "body": response.content.decode("latin-1"),
        }
        return bytes(self._box.encrypt(json.dumps(answer).encode()))


def _content(request: HttpRequest) -> str:
    files = []
    for field, file in request.FILES.items():
        files.append((field, file.name, hashlib.file_digest(file, "sha256").hexdigest()))  # type: ignore[arg-type,union-attr]
        file.seek(0)  # type: ignore[union-attr]
    return json.dumps([request.get_full_path(), sorted(request.POST.lists()), files])


def _digest(purpose: str, text: str) -> str:
    return salted_hmac(f"submission {purpose}", text, algorithm="sha256").hexdigest()

"""A form that outlived its session goes back to the browser, to be confirmed after signing in.

The server keeps nothing of it, and never sends it unasked, since the account may be another one.
"""

from dataclasses import asdict, dataclass
from typing import Self
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.forms import AuthenticationForm
from django.core import signing
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin

from . import TOKEN_FIELD, is_from_script

TEMPLATE = "accounts/held.html"
ENDED = "Your session has ended. Sign in again in another tab, and go on here."
OUTDATED = "You have signed in or out since this page was opened. Reload it to go on."
NOT_KEPT = "That page was out of date, so nothing was changed. Please fill it in again."


@dataclass(frozen=True)
class HeldForm:
    address: str
    fields: list[tuple[str, str]]
    had_file: bool

    @classmethod
    def sent_in(cls, request: HttpRequest) -> Self:
        sent = ((name, value) for name, values in request.POST.lists() for value in values)
        fields = [(name, value) for name, value in sent if name != TOKEN_FIELD]
        return cls(request.get_full_path(), fields, bool(request.FILES))

    @classmethod
    def carried_by(cls, request: HttpRequest) -> Self | None:
        """The one that a sign-in form brings along."""
        try:
            return cls(**signing.loads(request.POST.get("held", ""), salt=__name__))
        except signing.BadSignature:
            return None

    @property
    def packed(self) -> str:
        return signing.dumps(asdict(self), salt=__name__, compress=True)

    @property
    def has_password(self) -> bool:
        return any("password" in name for name, _ in self.fields)


class HoldForms(MiddlewareMixin):
    """Steps in wherever a POST is sent to sign-in, since the way back would be a bare GET."""

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if request.method == "POST" and _asks_to_sign_in(response) and request.user.is_anonymous:
            return _hold(request, ENDED, instead=response)
        return response


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponseBase:
    """Signing in renews the token, which outdates the forms in other tabs."""
    own_origins = (f"{request.scheme}://{request.get_host()}", *settings.CSRF_TRUSTED_ORIGINS)
    if request.headers.get("Origin") not in own_origins:
        return render(request, "403_csrf.html", status=403)
    return _hold(request, OUTDATED, instead=redirect(request.get_full_path()))


def _asks_to_sign_in(response: HttpResponseBase) -> bool:
    target = urlsplit(response.get("Location", ""))
    return target.path in (reverse("sign-in"), reverse("admin:login")) and "next=" in target.query


def _hold(request: HttpRequest, cause: str, instead: HttpResponseBase) -> HttpResponseBase:
    if is_from_script(request):
        return JsonResponse({"error": cause}, status=403)
    if request.user.is_anonymous and request.path in (reverse("sign-out"), reverse("admin:logout")):
        return redirect("sign-in")
    held = HeldForm.carried_by(request) or HeldForm.sent_in(request)
    if held.has_password:  # which must not be written into a page
        messages.warning(request, NOT_KEPT)
        return instead
    return held_page(request, held, status=403)


def held_page(request: HttpRequest, held: HeldForm, status: int = 200) -> HttpResponse:
    context = {"held": held, "form": AuthenticationForm(request)}
    response = render(request, TEMPLATE, context, status=status)
    add_never_cache_headers(response)
    return response

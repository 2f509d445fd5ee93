"""Fetching the export of an experiment on a site."""

import re
from http import HTTPStatus
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.request import HTTPRedirectHandler, Request, build_opener

import orjson

from ..core.errors import InputError

ADDRESS = re.compile(
    r"(?P<site>https?://[^?#]+?)/"
    r"(?:(?:api/)?experiments/(?P<id>\d+)|shared/(?P<link>[\w-]+))(?:[/?#].*)?",
    re.IGNORECASE,
)
SILENT_SECONDS = 120
TOKENS = "make one under API tokens in the site's account menu"


class _NoRedirects(HTTPRedirectHandler):
    """The token is for the site that was named, and no other."""

    def redirect_request(self, *arguments: Any, **options: Any) -> None:
        return None


def is_address(source: object) -> bool:
    return isinstance(source, str) and source.strip().lower().startswith(("http://", "https://"))


def fetch_export(address: str, token: str | None) -> bytes:
    """`address` is that of any of an experiment's pages, or a share link."""
    url, headers = _request(address.strip(), (token or "").strip())
    try:
        request = Request(url, headers=headers)
        with build_opener(_NoRedirects).open(request, timeout=SILENT_SECONDS) as response:
            return bytes(response.read())
    except HTTPError as error:
        with error:
            raise InputError(_refusal(error)) from None
    except (OSError, HTTPException, ValueError) as error:
        cause = getattr(error, "reason", None) or error
        raise InputError(f"the site could not be reached, or broke off: {cause}") from None


def _request(address: str, token: str) -> tuple[str, dict[str, str]]:
    if not (parts := ADDRESS.fullmatch(address)):
        raise InputError("not an experiment's address, like https://site/experiments/7/")
    if parts["link"]:
        return f"{parts['site']}/shared/{parts['link']}/download/export.zip", {}
    if not re.fullmatch(r"[!-~]+", token):
        raise InputError(f"it takes a token, as in lab.load(address, token=…); {TOKENS}")
    export = f"{parts['site']}/api/experiments/{parts['id']}/files/export.zip"
    return export, {"Authorization": f"Bearer {token}"}


def _refusal(error: HTTPError) -> str:
    if error.code == HTTPStatus.UNAUTHORIZED:
        return f"the site does not know this token; {TOKENS}"
    if error.code == HTTPStatus.NOT_FOUND:
        return "there is no such experiment, or it is not shared with you"
    if target := error.headers.get("Location"):
        return f"the site sends no export, but leads on to {target}"
    try:
        return str(orjson.loads(error.read())["detail"])
    except (ValueError, LookupError, TypeError):
        return f"the site answered {error.code} {error.reason}"

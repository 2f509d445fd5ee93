"""Refuses an oversized request at once. Django would first spool all of it to disk."""

import json
from collections.abc import Awaitable, Callable
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings
from django.http import parse_cookie
from django.urls import reverse

from experiments_app.access import user_of_session
from experiments_app.guards.refusals import is_for_api
from experiments_app.lab.files.archive.format import MAX_UNPACKED_BYTES
from experiments_app.models import ApiToken

Application = Callable[[Any, Any, Any], Awaitable[None]]

ARCHIVE_ROUTES = ("open-archive", "api:import_experiment")


def limit_bodies(application: Application) -> Application:
    async def limited(scope: Any, receive: Any, send: Any) -> None:
        headers = {name.decode(): value.decode("latin-1") for name, value in scope["headers"]}
        size, limit = int(headers.get("content-length", 0)), settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if size > limit and await _brings_archive(scope["path"], headers):
            limit = MAX_UNPACKED_BYTES
        if "transfer-encoding" in headers:
            await _refuse(scope, send, 411, "Send the request with a Content-Length.")
        elif size > limit:
            cause = f"The limit is {limit:,} bytes; a signed-in user's archive may have 2 GB."
            await _refuse(scope, send, 413, cause)
        else:
            await application(scope, receive, send)

    return limited


@database_sync_to_async
def _brings_archive(path: str, headers: dict[str, str]) -> bool:
    if path not in map(reverse, ARCHIVE_ROUTES):
        return False
    token = headers.get("authorization", "").rpartition(" ")[2]
    cookies = parse_cookie(headers.get("cookie", ""))
    return user_of_session(cookies).is_authenticated or bool(ApiToken.user_of(token))


async def _refuse(scope: Any, send: Any, status: int, cause: str) -> None:
    kind, body = b"text/plain", cause
    if is_for_api(scope["path"]):
        kind, body = b"application/json", json.dumps({"detail": cause})
    headers = [(b"content-type", kind)]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body.encode()})

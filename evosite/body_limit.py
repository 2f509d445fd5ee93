"""Refuses an oversized request at once. Django would first spool all of it to disk."""

from collections.abc import Awaitable, Callable
from typing import Any

from django.urls import reverse

from experiments_app.archive.format import MAX_UNPACKED_BYTES

Application = Callable[[Any, Any, Any], Awaitable[None]]

MAX_BYTES = 10_000_000
ARCHIVE_ROUTES = ("open-archive", "api:import_experiment")


def limit_bodies(application: Application) -> Application:
    async def limited(scope: Any, receive: Any, send: Any) -> None:
        headers = dict(scope["headers"])
        size = int(headers.get(b"content-length", 0))
        if b"transfer-encoding" in headers:
            await _refuse(send, 411, "Send the request with a Content-Length.")
        elif size > MAX_BYTES and size > (limit := _limit(scope["path"])):
            await _refuse(send, 413, f"The request is larger than the limit of {limit:,} bytes.")
        else:
            await application(scope, receive, send)

    return limited


def _limit(path: str) -> int:
    return MAX_UNPACKED_BYTES if path in map(reverse, ARCHIVE_ROUTES) else MAX_BYTES


async def _refuse(send: Any, status: int, cause: str) -> None:
    headers = [(b"content-type", b"text/plain")]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": cause.encode()})

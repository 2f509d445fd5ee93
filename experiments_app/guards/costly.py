"""Requests that take long to answer, each in its visitor's turn. See `turns`."""

from collections.abc import AsyncIterator, Callable, Coroutine, Hashable, Iterable
from functools import partial, wraps
from typing import Any, TypeVar

from asgiref.sync import sync_to_async
from django.db import connection
from django.http import HttpRequest, HttpResponseBase

from ..access import View
from . import turns

T = TypeVar("T")


def costly(view: View) -> Callable[..., Coroutine[Any, Any, HttpResponseBase]]:
    """Put it above `needs`, so that the view sees the experiment as it is when its turn comes."""

    @wraps(view)
    async def waiting(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        who = await _in_thread(_visitor, request)
        return await turns.in_turn(who, partial(_in_thread, partial(view, request, **arguments)))

    return waiting


async def piece_by_piece(
    request: HttpRequest, chunks: Iterable[str | bytes]
) -> AsyncIterator[str | bytes]:
    """Each piece takes a turn of its own, so a slow reader holds up nothing.

    Under ASGI, Django would read a plain iterator to its end before sending anything.
    """
    who = await _in_thread(_visitor, request)
    next_chunk = partial(_in_thread, next, iter(chunks), None)
    while (chunk := await turns.in_turn(who, next_chunk)) is not None:
        yield chunk


def _visitor(request: HttpRequest) -> Hashable:
    assert request.resolver_match
    return turns.visitor(request.user.pk, request.resolver_match.kwargs.get("token"))


@sync_to_async
def _in_thread(function: Callable[..., T], *arguments: Any) -> T:
    try:
        return function(*arguments)
    finally:
        if connection.vendor == "postgresql" and not connection.in_atomic_block:
            connection.close()  # back to the pool, which a few waiting requests would drain

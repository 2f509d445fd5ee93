"""Sees a POST through to its answer, even if the browser has stopped waiting for it.

A second click drops the first request. Django would let that view run on, but cancel the
middleware, which saves the session and keeps the answer for the second click.
"""

import asyncio
from typing import Any

from .body_limit import Application


def finish_posts(application: Application) -> Application:
    async def finishing(scope: Any, receive: Any, send: Any) -> None:
        has_whole_body = False

        async def receive_only_body() -> Any:
            nonlocal has_whole_body
            if has_whole_body:
                await asyncio.Future()  # Django cancels this once it has answered
            message = await receive()
            has_whole_body = not message.get("more_body")
            return message

        await application(scope, receive_only_body if scope["method"] == "POST" else receive, send)

    return finishing

"""One page's websocket.

The page sends `{"slot": "chart", "subject": "curves", "options": {…}, "serial": 7}` to say what a
slot shows, and gets `{"slot": "chart", "serial": 7, "update": {"data": …}}` whenever that changes.
By the serial number it knows an update that was already on its way when it asked for another.
"""

import asyncio
from collections.abc import Hashable
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.db import DatabaseError
from django.http.request import split_domain_port, validate_host
from django.utils import timezone
from pydantic import BaseModel, Field, ValidationError

from ..access import Access, find_access, user_of_session
from ..guards import turns
from .hub import Listener, Topic, hub, in_own_thread
from .subjects import SUBJECTS

MAX_SLOTS = 16
BURST = 32  # messages; after these, a page is heard a few times a second
RECHECK_SECONDS = 20  # for what announces no revision, such as signing out
ACCESS_ENDED = 4403
BAD_MESSAGE = 4400

Text = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]


class Watch(BaseModel):
    slot: str = Field(pattern=r"^[a-z_]{1,20}$")
    subject: str
    options: dict[Text, Text] = Field(default_factory=dict, max_length=12)
    serial: int = Field(0, ge=0, le=2**53)


class LiveConsumer(AsyncWebsocketConsumer):
    experiment_id: int
    _visitor: Hashable

    def __init__(self) -> None:
        super().__init__()
        self._slots: dict[str, tuple[Topic, Listener]] = {}
        self._unsent: dict[str, tuple[int, str]] = {}
        self._has_unsent = asyncio.Event()
        self._in_doubt = asyncio.Event()
        self._tasks: list[asyncio.Task[None]] = []
        self._heard = 0

    async def connect(self) -> None:
        if not self._comes_from_this_site() or not (access := await self._find_access()):
            await self.close()
            return
        self._access = access
        self.experiment_id = access.experiment.pk
        await self.accept()
        hub.join(self)
        self._tasks = [asyncio.create_task(task) for task in (self._deliver(), self._guard())]

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if not self._tasks:
            return
        try:
            watch = Watch.model_validate_json(text_data or "")
        except ValidationError:
            await self._end(BAD_MESSAGE)
            return
        self._vacate(watch.slot)
        if watch.subject not in SUBJECTS or len(self._slots) >= MAX_SLOTS:
            await self._end(BAD_MESSAGE)
            return
        options = tuple(sorted(watch.options.items()))
        topic = Topic(self.experiment_id, self._access.blind, watch.subject, options)
        self._slots[watch.slot] = topic, partial(self._offer, watch)
        hub.listen(*self._slots[watch.slot], self._visitor)
        self._heard += 1
        if self._heard > BURST:
            await asyncio.sleep(0.2)

    async def __call__(self, *arguments: Any) -> None:
        try:
            await super().__call__(*arguments)
        finally:
            self._stop()

    def doubt_access(self) -> None:
        self._in_doubt.set()

    def _offer(self, watch: Watch, message: str) -> None:
        self._unsent[watch.slot] = watch.serial, message
        self._has_unsent.set()

    async def _deliver(self) -> None:
        with suppress(OSError):  # the page has gone
            while await self._has_unsent.wait():
                self._has_unsent.clear()
                while self._unsent:
                    slot = next(iter(self._unsent))
                    serial, message = self._unsent.pop(slot)
                    await self.send(f'{{"slot":"{slot}","serial":{serial},"update":{message}}}')

    async def _guard(self) -> None:
        while True:
            patience: float = RECHECK_SECONDS
            if self._access.link and (expires := self._access.link.expires):
                patience = min(patience, max((expires - timezone.now()).total_seconds(), 0.1))
            with suppress(TimeoutError):
                await asyncio.wait_for(self._in_doubt.wait(), patience)
            self._in_doubt.clear()
            with suppress(DatabaseError):  # nothing is sent while the database is away
                access = await self._find_access()
                if not access or access.blind != self._access.blind:
                    await self._end(ACCESS_ENDED)
                    return
                self._access = access

    @in_own_thread
    def _find_access(self) -> Access | None:
        user, address = user_of_session(self.scope["cookies"]), self.scope["url_route"]["kwargs"]
        self._visitor = turns.visitor(user.pk, address.get("token"))
        return find_access(user, **address)

    def _comes_from_this_site(self) -> bool:
        """Channels' own check would accept a page from any other port of an allowed host."""
        headers = {name.decode(): value.decode("latin-1") for name, value in self.scope["headers"]}
        origin, host = headers.get("origin", ""), headers.get("host", "")
        if settings.SITE_URL and origin == settings.SITE_URL:
            return True
        is_ours = validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
        return is_ours and origin == f"http://{host}"

    async def _end(self, code: int) -> None:
        self._stop()
        await self.close(code)

    def _stop(self) -> None:
        hub.leave(self)
        for slot in list(self._slots):
            self._vacate(slot)
        for task in self._tasks:
            if task is not asyncio.current_task():
                task.cancel()
        self._tasks = []

    def _vacate(self, slot: str) -> None:
        if slot in self._slots:
            hub.unlisten(*self._slots.pop(slot))
            self._unsent.pop(slot, None)

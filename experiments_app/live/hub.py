"""The poller. It notices new revisions, rebuilds the watched subjects and hands them to viewers.

A viewer always gets a subject's latest state and never a backlog, so a reconnecting page catches up
by itself and a stalled one holds one message per subject. A subject is built in the turn of one
of its viewers, and not at all if the last of them has left by then.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial
from math import inf
from typing import NamedTuple, Protocol

from channels.db import database_sync_to_async

from ..guards import turns
from ..lab.core.blind import problem_text
from ..lab.core.errors import InputError
from ..lab.core.parts import naming_plug_ins
from ..models import Experiment
from ..models.fields import encode
from .subjects import SUBJECTS, Request

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.1
REST_FACTOR = 4  # a costly subject takes at most a fifth of a core

# By default all consumers share one thread, in which a slow figure would hold up the rest.
in_own_thread = partial(database_sync_to_async, thread_sensitive=False)


Listener = Callable[[str], None]


class Topic(NamedTuple):
    experiment_id: int
    blind: bool
    subject: str
    options: tuple[tuple[str, str], ...]


class Viewer(Protocol):
    experiment_id: int

    def doubt_access(self) -> None: ...


@dataclass
class Feed:
    listeners: dict[Listener, Hashable] = field(default_factory=dict)  # with their visitors
    message: str | None = None
    revision: int = -1
    not_before: float = -inf
    not_after: float = inf
    building: asyncio.Task[None] | None = None

    def is_due(self, revision: int) -> bool:
        now = time.monotonic()
        is_stale = revision != self.revision or now > self.not_after
        return is_stale and now >= self.not_before and not self.building


class Hub:
    def __init__(self) -> None:
        self._feeds: dict[Topic, Feed] = {}
        self._viewers: set[Viewer] = set()
        self._access_revisions: dict[int, int] = {}
        self._poller: asyncio.Task[None] | None = None

    def join(self, viewer: Viewer) -> None:
        self._viewers.add(viewer)
        if not self._poller or self._poller.done():
            self._poller = asyncio.create_task(self._poll_while_watched())

    def leave(self, viewer: Viewer) -> None:
        self._viewers.discard(viewer)

    def listen(self, topic: Topic, listener: Listener, visitor: Hashable) -> None:
        is_new = topic not in self._feeds
        feed = self._feeds.setdefault(topic, Feed())
        feed.listeners[listener] = visitor
        if is_new:
            self._rebuild(topic)
        elif feed.message:
            listener(feed.message)

    def unlisten(self, topic: Topic, listener: Listener) -> None:
        feed = self._feeds[topic]
        del feed.listeners[listener]
        if not feed.listeners:
            del self._feeds[topic]
            if feed.building:
                feed.building.cancel()

    async def _poll_while_watched(self) -> None:
        while self._viewers:
            try:
                await self._poll()
            except Exception as error:  # the database may be restarting
                logger.warning("live updates are waiting: %s", error)
                await asyncio.sleep(1)
            await asyncio.sleep(POLL_SECONDS)

    async def _poll(self) -> None:
        viewers = list(self._viewers)
        revisions, access = await _read_revisions({viewer.experiment_id for viewer in viewers})
        for viewer in viewers:
            if access.get(viewer.experiment_id) != self._access_revisions.get(
                viewer.experiment_id, -1
            ):
                viewer.doubt_access()
        self._access_revisions = access
        for topic, feed in self._feeds.items():
            if topic.experiment_id in revisions and feed.is_due(revisions[topic.experiment_id]):
                self._rebuild(topic)

    def _rebuild(self, topic: Topic) -> None:
        feed = self._feeds[topic]
        feed.building = asyncio.create_task(_refresh(topic, feed))


async def _refresh(topic: Topic, feed: Feed) -> None:
    subject, started = SUBJECTS[topic.subject], time.monotonic()
    # Charts have a turn of their own, so that the status never waits for one.
    places = ((visitor, subject.is_chart) for visitor in feed.listeners.values())
    place = min(places, key=turns.is_busy)
    try:
        feed.revision, message, cpu_seconds = await turns.in_turn(place, partial(_build, topic))
        rest = max(subject.least_seconds, REST_FACTOR * cpu_seconds)
        if message and message != feed.message:
            feed.message = message
            for listener in feed.listeners:
                listener(message)
    except Exception:
        logger.exception("could not build the live subject “%s”", topic.subject)
        rest = 2
    feed.not_before, feed.not_after = started + rest, started + subject.most_seconds
    feed.building = None


@in_own_thread
def _read_revisions(ids: set[int]) -> tuple[dict[int, int], dict[int, int]]:
    rows = Experiment.objects.filter(pk__in=ids).values_list("pk", "revision", "access_revision")
    return {pk: revision for pk, revision, _ in rows}, {pk: access for pk, _, access in rows}


@in_own_thread
def _build(topic: Topic) -> tuple[int, str | None, float]:
    """The revision that was read, the message if there is one, and the CPU time it took."""
    started = time.thread_time()
    if not (experiment := Experiment.objects.filter(pk=topic.experiment_id).first()):
        return -1, None, 0
    try:
        request = Request(experiment, topic.blind, dict(topic.options))
        with naming_plug_ins():
            data = SUBJECTS[topic.subject].build(request)
        message = None if data is None else encode({"data": data})
    except InputError as error:
        message = encode({"error": problem_text(error, topic.blind)})
    # Capped, because the first build of a subject also pays for imports and compilation.
    return experiment.revision, message, min(time.thread_time() - started, 1)


hub = Hub()

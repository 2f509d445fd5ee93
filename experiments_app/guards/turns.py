"""Costly builds in the web process take turns, so that no visitor can crowd out the others.

A visitor has one build under way at a time. The rest wait on the event loop, where they hold no
thread and are dropped if cancelled: when a request is abandoned, or a page asks for something else.
"""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from typing import TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")

# A lock lasts only while a build holds it or waits for it.
_locks: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()


def visitor(user_id: int | None, link_token: str | None) -> Hashable:
    """All who hold a link are one visitor, since nothing sure tells them apart."""
    return link_token or user_id


def is_busy(who: Hashable) -> bool:
    return who in _locks and _locks[who].locked()


async def in_turn(who: Hashable, build: Callable[[], Awaitable[T]]) -> T:
    lock = _locks.setdefault(who, asyncio.Lock())
    await lock.acquire()
    # A thread cannot be stopped, so a build that has begun keeps the turn even if it is cancelled.
    building = asyncio.ensure_future(build())
    building.add_done_callback(lambda _: lock.release())
    return await asyncio.shield(building)

"""Putting a long trial aside, so that it does not hold a worker for minutes.

An engine's state cannot be stored exactly, so it stays in this process's memory. Another process
would begin the trial again, and get the same result.
"""

import time
from collections.abc import Generator, Hashable
from typing import Any, TypeVar

from cachetools import TTLCache

T = TypeVar("T")
Ticks = Generator[None, None, T]  # it can be put aside wherever it yields

UNDISTURBED_SECONDS = 2.0  # nearly every trial ends sooner
MOST_ASIDE = 32  # further trials run to their end, or they would push each other out for ever

_aside: TTLCache[Hashable, Ticks[Any]] = TTLCache(MOST_ASIDE, ttl=600)


class SuspendedError(Exception):
    """The deadline came first. Asking for the same trial again continues it."""


def finish(identity: Hashable, ticks: Ticks[T], deadline: float) -> T:
    """Run `ticks`, or the same trial that was put aside earlier, to its end or the deadline."""
    if _aside:
        ticks = _aside.pop(identity, ticks)
    deadline = max(deadline, time.monotonic() + UNDISTURBED_SECONDS)
    try:
        while time.monotonic() < deadline or len(_aside) == MOST_ASIDE:
            next(ticks)
        next(ticks)  # so that every call gets somewhere
    except StopIteration as end:
        return end.value
    _aside[identity] = ticks
    raise SuspendedError

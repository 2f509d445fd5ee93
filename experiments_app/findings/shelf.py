"""Costly parts of a page, each built once for all who ask, even if they ask at the same time."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import wraps
from operator import attrgetter
from threading import Lock, RLock
from typing import Any, TypeVar

from cachetools import LRUCache, TTLCache, cached

T = TypeVar("T")


@dataclass(frozen=True)
class Shelf:
    parts: LRUCache[Hashable, Any] = field(default_factory=lambda: LRUCache(40))
    # Its own, unlike that of Python 3.11's `cached_property`, which would hold up other pages.
    lock: RLock = field(default_factory=RLock)


@cached(TTLCache(16, ttl=300), lock=Lock())
def shelf_for(*source: Hashable) -> Shelf:
    """The one shelf for parts that are made from the same data."""
    return Shelf()


def shelved(*depends_on: str) -> Callable[[Callable[[Any], T]], Callable[[Any], T]]:
    """Keep a method's result on `self.shelf`, for each value of the named attributes."""

    def decorate(build: Callable[[Any], T]) -> Callable[[Any], T]:
        @wraps(build)
        def fetch(self: Any) -> T:
            key = (build, *(attrgetter(name)(self) for name in depends_on))
            with self.shelf.lock:
                if key not in self.shelf.parts:
                    self.shelf.parts[key] = build(self)
                return self.shelf.parts[key]

        return fetch

    return decorate

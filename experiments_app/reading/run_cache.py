"""What is costly to read of a run, kept until that run takes its next step."""

import threading
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Generic, TypeVar

from cachetools import LRUCache

from ..models import Experiment, Run

T = TypeVar("T")


class RunCache(Generic[T]):
    """Unlike `cachetools.cached`, it reads all the runs that it lacks together, in one query."""

    def __init__(self, capacity: int, size_of: Callable[[T], int] = lambda _: 1) -> None:
        self._entries: LRUCache[Hashable, tuple[int, T]] = LRUCache(
            capacity, lambda entry: size_of(entry[1])
        )
        self._lock = threading.Lock()

    def get(
        self,
        experiment: Experiment,
        runs: Iterable[Run],
        read: Callable[[set[int]], Mapping[int, T]],
    ) -> dict[int, T]:
        """By the runs' ids. `read` gets the ids of those that are missing or out of date."""
        steps = {run.pk: run.step for run in runs}
        with self._lock:
            # A restored backup can repeat ids, but not the moment of creation.
            entries = {pk: self._entries.get((experiment.created, pk)) for pk in steps}
        found = {pk: entry[1] for pk, entry in entries.items() if entry and entry[0] == steps[pk]}
        if missing := steps.keys() - found.keys():
            fresh = read(missing)
            with self._lock:
                for pk, value in fresh.items():
                    self._entries[experiment.created, pk] = steps[pk], value
            found.update(fresh)
        return found

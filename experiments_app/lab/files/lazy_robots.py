"""A file's robots, which are not read until one is asked for."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from ..core.results import Kept
from .blame import within

Entry = TypeVar("Entry")


class RobotFile(ABC, Generic[Entry]):
    """An entry is whatever leads to a robot and is quick to make."""

    def __init__(self, origin: str) -> None:
        self._origin = origin

    @abstractmethod
    def _index(self) -> Mapping[Hashable, Mapping[int, Entry]]:
        """The entries by run and number."""

    @abstractmethod
    def _read(self, entry: Entry) -> Kept: ...

    @cached_property
    def entries(self) -> Mapping[Hashable, Mapping[int, Entry]]:
        with within(self._origin):
            return self._index()

    def read(self, entry: Entry) -> Kept:
        with within(self._origin):
            return self._read(entry)

    def of_run(self, run: Hashable) -> Mapping[int, Kept]:
        return _RunRobots(self, run)


@dataclass(frozen=True, eq=False)
class _RunRobots(Mapping[int, Kept], Generic[Entry]):
    file: RobotFile[Entry]
    run: Hashable

    @property
    def _entries(self) -> Mapping[int, Entry]:
        return self.file.entries.get(self.run, {})

    def __getitem__(self, number: int) -> Kept:
        return self.file.read(self._entries[number])

    def __iter__(self) -> Iterator[int]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

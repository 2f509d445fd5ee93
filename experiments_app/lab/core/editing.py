"""What a study adds so that its robots can be designed by hand. None of it runs physics.

A design is a `document`, which only the study reads. Documents and edits come from a browser, so
any method that takes one may raise `InputError`.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Generic, NamedTuple

from .records import Individual, Json, Preview
from .settings import S


class Start(NamedTuple):
    """A body to begin with."""

    name: str
    group: str
    document: Json
    picture: str


class Opened(NamedTuple):
    document: Json
    notes: Sequence[str] = ()  # what could not be kept


class Edited(NamedTuple):
    document: Json
    view: Json  # what the study's editor draws


class Sequel(NamedTuple):
    """An experiment that starts from a design."""

    label: str
    summary: str
    settings: Json
    obstacle: str = ""  # why this design cannot have it


class Editing(ABC, Generic[S]):
    @abstractmethod
    def starts(self) -> Mapping[str, Start]:
        """By key. The first is the emptiest."""

    @abstractmethod
    def read(self, text: str) -> Opened:
        """The robot in a file of any kind that the study knows."""

    @abstractmethod
    def of_robot(self, settings: S, robot: Individual) -> Opened:
        """An evolved robot, as it was scored."""

    @abstractmethod
    def write(self, document: Json) -> str:
        """A JSON file, which `read` turns into the same document."""

    @abstractmethod
    def preview(self, document: Json) -> Preview:
        """For a list of designs."""

    @abstractmethod
    def edit(self, document: Json, edit: Json) -> Edited:
        """An empty edit only checks the document and shows it."""

    @abstractmethod
    def trial(self, document: Json) -> tuple[S, Individual]:
        """A robot whose replay shows the design. Its number tells it from other designs."""

    @abstractmethod
    def sequels(self, document: Json) -> Mapping[str, Sequel]:
        """By key."""

    @abstractmethod
    def settings_for_file(self, text: str) -> Json:
        """The changes that put a file's robot into a definition that is being typed."""

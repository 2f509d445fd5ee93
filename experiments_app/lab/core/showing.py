"""The half of the study protocol that shows single robots.

Only `evaluate` and the jobs made by `question` may run physics. Any of these may raise
`InputError`, as when the robot needs a plug-in that is no longer installed.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple

from .editing import Editing
from .errors import InputError
from .film import Film
from .records import Download, Individual, Job, Json, Metrics
from .settings import S
from .transferring import Transferring

WHAT_IF = "what-if"  # the question whose options change the robot; its answer is like a replay's


class Replayed(NamedTuple):
    """A replay as a notebook takes it."""

    metrics: Metrics
    columns: Mapping[str, Any]  # of one table: lists or arrays of equal length
    note: str = ""  # why it has no score


class Showing(ABC, Generic[S]):
    champion_questions: ClassVar[Sequence[str]] = ()  # asked of each new champion
    final_questions: ClassVar[Sequence[str]] = ()  # asked of a finished run's champion
    file_suffixes: ClassVar[Sequence[str]] = ()  # what `evaluate` reads
    robot_changes: ClassVar[Collection[str]] = ()  # the options of `WHAT_IF` that are no settings
    transfer: ClassVar[Transferring[Any] | None] = None  # if its champions can be tested so
    editor: ClassVar[Editing[Any] | None] = None  # if its robots can be designed by hand
    picture_unit: ClassVar[str] = ""  # of every `picture`'s viewBox, for a gallery's scale bar
    has_film: ClassVar[bool] = False

    @abstractmethod
    def describe(self, settings: S, robot: Individual) -> Json:
        """What the study's viewer and panels draw."""

    @abstractmethod
    def picture(self, settings: S, robot: Individual) -> str:
        """A small, self-contained SVG of the robot. It holds no text of a user's."""

    @abstractmethod
    def question(self, settings: S, seed: int, robot: Individual, kind: str, options: Json) -> Job:
        """A one-off job for `work`, such as a replay or a what-if. May raise `InputError`."""

    @abstractmethod
    def downloads(self, settings: S, robot: Individual) -> Sequence[Download]:
        """The files that `write` can make of this robot."""

    @abstractmethod
    def write(self, settings: S, robot: Individual, suffix: str) -> str:
        """The text of one of the robot's `downloads`."""

    @abstractmethod
    def evaluate(self, text: str, suffix: str, overrides: Mapping[str, Any], trial: bool) -> Json:
        """Score the robot in a file's text, under the default settings with `overrides`."""

    def reads(self, text: str, suffix: str) -> bool:
        """Whether a file is meant for its `evaluate`. The first study that says so gets it."""
        return suffix in self.file_suffixes

    def trial_keys(self, settings: S) -> Collection[str]:
        """The settings on which the replay of a given robot depends."""
        return type(settings).model_fields.keys()

    def read_replay(self, answer: Json) -> Replayed:
        """The answer to a replay or a what-if, as numbers."""
        return Replayed({k: v for k, v in answer.items() if isinstance(v, int | float)}, {})

    def film(self, settings: S, robot: Individual, replay: Json) -> Film:
        """The answer to its replay, as still pictures."""
        raise InputError("this study's robots have no gait to show")

    def sequels(self, settings: S, robot: Individual) -> Mapping[str, Json]:
        """Changes of settings, by label, that start a new experiment from this robot."""
        return {}

    def changes(self, settings: S, parent: Individual, child: Individual) -> str:
        """A few words on how a child differs from its parent."""
        return ""

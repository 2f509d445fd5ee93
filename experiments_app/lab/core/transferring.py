"""Transfer tests, which try champions under changes: what a study offers, and what is found."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, NamedTuple

from .records import Individual, Job, Json, Metrics
from .settings import S

AS_EVOLVED = "As evolved"  # the scenario with no change, against which the others are measured
NOT_YET = "not tested yet"


class Offer(NamedTuple):
    """One key of a request, as the form asks for it."""

    key: str
    label: str
    help: str
    choices: Mapping[str, str] | None = None  # to tick; without any, numbers are typed
    ticked: Sequence[str] = ()
    example: str = ""


class Scenario(NamedTuple):
    """A column of the matrix. A champion's value there is the mean over its trials."""

    label: str
    variants: Mapping[str, Json]  # changes of settings by label, such as one per terrain seed
    damages: bool = False  # each variant is tried with each of the robot's `damages`


class Transferring(ABC, Generic[S]):
    """What a study adds to offer transfer tests. None of it runs physics."""

    metrics: ClassVar[Sequence[str]]  # the robot metrics that a trial gives anew

    @abstractmethod
    def offers(self, conditions: Sequence[S]) -> Sequence[Offer]:
        """What the champions of these conditions can be tested on."""

    @abstractmethod
    def scenarios(self, conditions: Sequence[S], asked: Mapping[str, Any]) -> Sequence[Scenario]:
        """The columns that a request stands for. May raise `InputError`."""

    @abstractmethod
    def homes(self, conditions: Sequence[S]) -> Sequence[str]:
        """In a few words, what each evolved on."""

    @abstractmethod
    def unavailable(self, settings: S) -> str:
        """Why no trial with these settings can be made here; "" if one can."""

    @abstractmethod
    def packages(self, changes: Json) -> Sequence[str]:
        """The distributions that a trial needs because of these changes."""

    @abstractmethod
    def caveat(self, settings: S, changes: Json, metric: str) -> str:
        """A sentence on how a metric may mislead under these changes; "" if it does not."""

    @abstractmethod
    def damages(self, settings: S, robot: Individual) -> Mapping[str, Json]:
        """The options of a what-if for each way to damage the robot, by label."""

    @abstractmethod
    def estimate(self, settings: S, robot: Metrics) -> tuple[float, int]:
        """The CPU-seconds that one trial of a robot takes, and the number of its `damages`."""

    @abstractmethod
    def unrecorded(self, question: Job) -> Job:
        """The same replay or what-if, with only what `read_replay` needs for its metrics."""


class Trial(NamedTuple):
    scenario: str
    variant: str  # "" for a scenario's only trial
    changes: Json | None  # empty for the robot as it evolved; None if there could be no trial
    metrics: Metrics
    note: str = ""  # why a metric is missing


@dataclass(frozen=True)
class TestedChampion:
    __test__ = False  # for pytest, in plug-ins' suites too

    condition: str
    replicate: int
    number: int | None
    stored: Metrics = field(default_factory=dict)  # what its run measured
    trials: Sequence[Trial] = ()  # for every scenario, or none at all
    note: str = ""  # why it has no trials
    software: Mapping[str, str] = field(default_factory=dict)  # that made the trials


@dataclass(frozen=True)
class TransferResult:
    number: int  # within its experiment, from 1
    scenarios: Sequence[str]  # their labels, starting with `AS_EVOLVED`
    champions: Sequence[TestedChampion]  # one for each run

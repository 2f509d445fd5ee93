"""What a study hands to whoever runs it. Every `Json` survives a trip through JSON: no NaN."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]
Metrics = Mapping[str, float | None]  # None where a value is not defined


@dataclass(frozen=True, slots=True)
class Metric:
    key: str
    label: str
    unit: str = ""
    help: str = ""


@dataclass(frozen=True, slots=True)
class Individual:
    """One robot of a run."""

    number: int  # unique in its run, in order of birth
    born: int  # generation
    genome: Json
    score: float | None  # ranks the robots of one condition; None if it got no fitness
    metrics: Metrics
    parents: Sequence[int] = ()
    learned: Json | None = None
    note: str = ""  # why it has no score


@dataclass(frozen=True, slots=True)
class Sample:
    """A run's statistics at one generation."""

    generation: int
    robots: int  # built so far
    trials: int  # asked for so far
    champion: int | None  # its number
    metrics: Metrics  # the same keys in every sample of a run


@dataclass(frozen=True, slots=True)
class Job:
    """A piece of work that needs nothing but its payload."""

    payload: Json
    share: float = 0.0  # of the whole run, for progress within a step


@dataclass(frozen=True, slots=True)
class Outcome:
    """A job's result or, if the deadline came first, the payload from which to go on."""

    data: Json
    done: bool = True
    fraction: float = 1.0  # of the whole job that is now behind us
    trial_seconds: float = 0.0  # CPU time that this call spent in trials
    is_mid_trial: bool = False  # only this process can go on without repeating that trial


@dataclass(frozen=True, slots=True)
class Step:
    """A run's next state, and what to store with it. Counters are totals since the start."""

    state: Json
    progress: float  # 0 to 1
    generations: int  # completed
    robots: int
    trials: int  # what the algorithm asked for
    simulations: int  # what was computed
    champion: int | None = None  # the number of an individual of this step or an earlier one
    samples: Sequence[Sample] = ()
    individuals: Sequence[Individual] = ()  # those not handed over before
    deaths: Mapping[int, int] = field(default_factory=dict)  # number → generation
    front: Sequence[Individual] = ()  # the current Pareto front, which replaces the last


@dataclass(frozen=True, slots=True)
class Preset:
    """A ready experiment. `definition` has the keys of a definition file."""

    key: str
    title: str
    summary: str
    definition: Json
    quick: bool = False  # offered with one click on an empty home page


@dataclass(frozen=True, slots=True)
class Download:
    """A robot as a file."""

    suffix: str
    label: str


@dataclass(frozen=True, slots=True)
class Preview:
    """What a file in the settings turns into."""

    picture: str  # an SVG that holds no text of a user's
    summary: str
    warning: str = ""

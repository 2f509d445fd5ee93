"""How a study states what its paper found. `analysis.verdicts` holds results against it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from .records import Individual


class Reported(NamedTuple):
    """A value that the paper reports, with the limits that it gives, if any."""

    value: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True, eq=False)
class Arm:
    """One of the paper's conditions."""

    label: str
    # The settings by which it is recognised. True and False stand for "set" and "not set".
    marks: Mapping[str, Any]
    # The paper's values of the settings in which this arm may differ from the others.
    settings: Mapping[str, Any] = field(default_factory=dict)
    finals: Mapping[str, Reported] = field(default_factory=dict)  # by metric
    course: Mapping[str, Mapping[int, float]] = field(default_factory=dict)  # metric → generation
    founder: "Arm | None" = None  # the arm whose champions found its runs


@dataclass(frozen=True)
class Higher:
    """Runs of `arm` end higher than those of `other`."""

    metric: str
    arm: Arm
    other: Arm
    p: str = ""  # the paper's


@dataclass(frozen=True)
class Alike:
    """Runs of the two arms end no different. Such parts of a claim are corrected together."""

    metric: str
    arm: Arm
    other: Arm
    p: str = ""


@dataclass(frozen=True)
class Mean:
    """The mean over runs ends above or below a level."""

    metric: str
    arm: Arm
    side: Literal["above", "below"]
    level: float


@dataclass(frozen=True)
class Every:
    """Every run ends above a level."""

    metric: str
    arm: Arm
    level: float


@dataclass(frozen=True)
class Sooner:
    """`arm` reaches the median final value of `other` in fewer generations than `other` does."""

    metric: str
    arm: Arm
    other: Arm
    reported: str


@dataclass(frozen=True)
class Grows:
    """Runs end higher than they began."""

    metric: str
    arm: Arm


@dataclass(frozen=True)
class Slows:
    """Runs gain more per generation up to `generation` than after it."""

    metric: str
    arm: Arm
    generation: int


@dataclass(frozen=True)
class Example:
    """Some champion has a property. One example shows that, so it has no preconditions."""

    arm: Arm
    property: str  # completes "A champion of the arm …"
    holds: Callable[[Any, Individual], bool]  # of a champion, under its settings


Check = Higher | Alike | Mean | Every | Sooner | Grows | Slows | Example


@dataclass(frozen=True)
class Claim:
    key: str
    statement: str
    checks: Sequence[Check]  # each gets a verdict of its own


@dataclass(frozen=True)
class Panel:
    """One chart: curves, boxes of final values, or their means."""

    kind: Literal["curves", "boxes", "means"]
    metric: str
    arms: Sequence[Arm]
    x: str = "generation"
    overtaking: bool = False  # mark where the last arm reaches the first one's final value
    extra: tuple[Arm, str, str] | None = None  # one more series: its arm, metric and label


@dataclass(frozen=True)
class Figure:
    title: str
    panels: Sequence[Panel]


@dataclass(frozen=True)
class StandIn:
    """Under some settings, the paper's `metric` is measured `by` another."""

    metric: str
    by: str
    when: Mapping[str, Any]


@dataclass(frozen=True)
class Paper:
    citation: str
    doi: str
    replicates: int = 0
    settings: Mapping[str, Any] = field(default_factory=dict)  # others are at the study's default
    # The preconditions of its claims: an arm needs the paper's value of every setting, but may
    # have more of those in `at_least`, and any value of the `incidental` ones.
    at_least: Sequence[str] = ()
    incidental: Sequence[str] = ()
    arms: Sequence[Arm] = ()
    claims: Sequence[Claim] = ()
    figures: Sequence[Figure] = ()
    centre: Literal["mean", "quartiles"] = "quartiles"  # whether it reports means or medians
    provenance: str = ""  # what its values here are, and where they come from
    departures: Sequence[str] = ()  # those that no setting removes
    stand_ins: Sequence[StandIn] = ()

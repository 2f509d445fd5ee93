"""What an archive holds: a zip of JSON. docs/files.md describes it.

Raise `VERSION` with any change to these rows, and go on reading the older ones.
"""

import re
from collections.abc import Sequence
from dataclasses import fields
from datetime import UTC, datetime
from operator import attrgetter
from typing import Annotated, Any, Literal, Self

import numpy as np
import orjson
from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    ConfigDict,
    Field,
    field_validator,
    model_validator,
)

from ...core import records
from ...core.records import Json
from ...core.results import COUNTERS, History
from ...core.study import CHECK
from ...core.transferring import NOT_YET, TestedChampion, TransferResult, Trial
from ...definition import MAX_RUNS
from ...definition.shares import Shard
from ...transfer import plan

FORMAT, VERSION = "evosite-archive", 3  # 2 had no transfers or shares; 1 no `earlier`, `endings`
SUFFIX = ".evosite"
MANIFEST = "manifest.json"
EXPERIMENT, RUNS, ROBOTS, ANSWERS, COMMENTS, TRANSFERS = (
    f"{name}.jsonl" for name in ("experiment", "runs", "robots", "answers", "comments", "transfers")
)
SINCE_VERSION = {TRANSFERS: 3}  # the members that older archives lack

MAX_UNPACKED_BYTES = 2_000_000_000
MAX_LINE_BYTES = 64_000_000
MAX_EXTENSIONS = 20  # the latest travel
MAX_PACKAGES = 30  # on which one run depends
# What a site stores must fit into these.
MAX_NOTES, MAX_COMMENT, MAX_OPTIONS_LENGTH = 50_000, 5_000, 1_000  # characters
MAX_ROWS = {
    EXPERIMENT: 1,
    RUNS: MAX_RUNS,
    ROBOTS: 3_000_000,
    ANSWERS: 500_000,
    COMMENTS: 2_000,
    TRANSFERS: plan.MAX_TRANSFERS,
}


def _storable(value: Json) -> Json:
    try:
        orjson.dumps(value)
    except TypeError as error:
        raise ValueError(str(error).lower()) from None
    return value


Opaque = Annotated[Json, AfterValidator(_storable)]  # what only its study understands
Moment = Annotated[
    AwareDatetime, Field(gt=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(3000, 1, 1, tzinfo=UTC))
]
Count = Annotated[int, Field(ge=0, le=2**53)]
Amount = Annotated[float, Field(ge=0, le=1e15)]
Measure = Annotated[float, Field(ge=-1e100, le=1e100)] | None
Key = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,59}$")]
Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]
Version = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._+!-]{0,59}$")]
# A study, a distribution, or a part such as "learner:bayes".
SoftwareName = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._:+!-]{0,99}$")]


class Row(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class Manifest(BaseModel):
    format: str
    version: int
    sha256: dict[str, str] = Field(default_factory=dict)


class ShareRow(Row):
    """The part of its definition that a shard's archive holds."""

    number: int = Field(ge=1, le=MAX_RUNS)
    total: int = Field(ge=1, le=MAX_RUNS)
    runs: list[tuple[Count, Count]] = Field(max_length=MAX_RUNS)  # condition and replicate
    software: dict[SoftwareName, Version] = Field(max_length=10 * MAX_PACKAGES)  # of all conditions

    @property
    def shard(self) -> Shard:
        return Shard(self.number, self.total)

    @model_validator(mode="after")
    def _is_one_of_its_total(self) -> Self:
        if self.number > self.total:
            raise ValueError(f"there is no {self.shard}")
        return self


class ExperimentRow(Row):
    definition: Opaque
    earlier: list[Json] = Field([], max_length=MAX_EXTENSIONS)  # from before each extension
    notes: Text = Field(max_length=MAX_NOTES)
    created: Moment
    share: ShareRow | None = None


class CommentRow(Row):
    signature: Text = Field(max_length=150)
    text: Text = Field(max_length=MAX_COMMENT)
    created: Moment


_fields_of_robot = attrgetter(*(each.name for each in fields(records.Individual)))


class Robot(Row):
    number: Count
    born: Count
    genome: Opaque
    score: Measure
    metrics: dict[Key, int | Measure]
    parents: list[Count]
    learned: Opaque | None
    note: Text = Field(max_length=2_000)

    @property
    def record(self) -> records.Individual:
        return records.Individual(*_fields_of_robot(self))


class RobotRow(Robot):
    run: Count  # the place of its run in RUNS, from 0
    died: Count | None


class Counters(Row):
    robots: Count
    trials: Count
    simulations: Count
    cpu_seconds: Amount
    trial_seconds: Amount
    champion: Count | None
    score: Measure
    headline: Measure


class Snapshot(Row):
    state: Opaque
    front: list[Robot]
    sample: list[Measure]
    champion: Robot | None


class EndingRow(Row):
    generations: Count
    counters: Counters
    snapshot: Snapshot | None


class RunFacts(Counters):
    """The fields of `models.Run` that travel as they are."""

    replicate: Count
    seed: Count
    software: dict[SoftwareName, Version] = Field(max_length=MAX_PACKAGES)
    status: Literal["finished", "failed", "cancelled"]
    error: Text = Field(max_length=20_000)
    progress: float = Field(ge=0, le=2)  # shares of a run are estimates
    generations: Count


class RunRow(RunFacts):
    condition: Count  # its place in the definition, from 0
    columns: list[Key] = Field(max_length=200)
    samples: list[list[Measure]] = Field(max_length=10_000)
    state: Opaque | None
    front: list[Robot]
    endings: list[EndingRow] = Field([], max_length=MAX_EXTENSIONS)

    @property
    def history(self) -> History:
        values = np.array(self.samples, dtype=float).reshape(-1, len(self.columns))
        return History(tuple(self.columns), values)

    @model_validator(mode="after")
    def _has_a_table_of_samples(self) -> Self:
        if tuple(self.columns[: len(COUNTERS)]) != COUNTERS:
            raise ValueError(f"the columns should begin with {', '.join(COUNTERS)}")
        if any(len(sample) != len(self.columns) for sample in self.samples):
            raise ValueError("each sample should have a value for each column")
        generations: list[Any] = [sample[0] for sample in self.samples]
        if None in generations or generations != sorted(set(generations)):
            raise ValueError("the samples should be in order of generation")
        if self.status == "finished" and not (self.state and self.samples):
            raise ValueError("a finished run should have its samples and its last state")
        return self

    @model_validator(mode="after")
    def _can_return_to_its_endings(self) -> Self:
        lengths = [ending.generations for ending in self.endings]
        last = self.generations - (self.status == "finished")
        if lengths != sorted(set(lengths)) or not all(1 <= each <= last for each in lengths):
            raise ValueError("the endings should be in order, and lie behind the run")
        for ending in self.endings:
            if snapshot := ending.snapshot:
                fits = len(snapshot.sample) == len(self.columns)
                is_whole = fits and snapshot.sample[0] == ending.generations - 1
            else:
                is_whole = ending.generations == self.generations
            if not (is_whole and self.state and self.samples):
                raise ValueError("an ending should have its state and its last sample")
        return self


class AnswerRow(Row):
    run: Count
    number: Count
    kind: str = Field(pattern=r"^[a-z-]{1,40}$")
    options: Text = Field(max_length=MAX_OPTIONS_LENGTH)
    data: Opaque

    @field_validator("data")
    @classmethod
    def _holds_no_markup(cls, data: Json) -> Json:
        """Workers write none, and answers go to the viewers and charts as they are."""
        if re.search(rb"<[A-Za-z/!]", orjson.dumps(data)):
            raise ValueError("should hold no markup")
        return data

    @model_validator(mode="after")
    def _check_has_a_verdict(self) -> Self:
        words = (self.data.get(key) for key in ("verdict", "summary"))
        if self.kind == CHECK and not all(isinstance(each, str) for each in words):
            raise ValueError("a check should have a verdict and a summary")
        return self


Label = Annotated[Text, Field(max_length=200)]
Note = Annotated[Text, Field(max_length=20_000)]
Measures = Annotated[dict[Key, Measure], Field(max_length=20)]
Changes = Annotated[dict[Key, bool | int | Measure | Label], Field(max_length=20)]
Variants = Annotated[dict[Label, Changes], Field(min_length=1, max_length=100)]


class EntryRow(Row):
    """The fields of `models.TransferEntry`."""

    condition: Count  # its place in the definition, from 0
    replicate: int = Field(ge=1, le=MAX_RUNS)
    number: Count | None
    stored: Measures
    state: Literal["waiting", "tested", "failed", "left out"]
    note: Note
    estimate: Amount
    software: dict[SoftwareName, Version] = Field(max_length=MAX_PACKAGES)
    trials: list[tuple[Label, Label, Changes | None, Measures, Note]]

    def record(self, condition: str) -> TestedChampion:
        trials = [Trial(*each) for each in self.trials]
        note = NOT_YET if self.state == "waiting" else self.note
        return TestedChampion(
            condition, self.replicate, self.number, self.stored, trials, note, self.software
        )


class TransferRow(Row):
    number: int = Field(ge=1, le=10**9)
    created: Moment
    columns: list[tuple[Label, Variants, bool]] = Field(max_length=plan.MAX_SCENARIOS + 1)
    entries: list[EntryRow] = Field(max_length=plan.MAX_RUNS)

    def record(self, conditions: Sequence[str]) -> TransferResult:
        champions = [entry.record(conditions[entry.condition]) for entry in self.entries]
        return TransferResult(self.number, [label for label, *_ in self.columns], champions)

    @model_validator(mode="after")
    def _fills_its_matrix(self) -> Self:
        labels = [label for label, *_ in self.columns]
        if self.columns[:1] != [plan.UNCHANGED] or len(set(labels)) < len(labels):
            raise ValueError("the scenarios should differ, and begin with the unchanged one")
        if len({(each.condition, each.replicate) for each in self.entries}) < len(self.entries):
            raise ValueError("a run should be listed once")
        for entry in self.entries:
            tried = list(dict.fromkeys(label for label, *_ in entry.trials))
            if tried != (labels if entry.state == "tested" else []):
                raise ValueError("a champion should have trials in every scenario, or in none")
        return self

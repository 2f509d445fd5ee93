"""What runs have found."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import cache
from typing import Self

import numpy as np
import orjson
from django.db import models
from django.db.models.functions import Cast

from ..lab.core import records
from ..lab.core.results import History
from .experiments import Run
from .fields import ExactJSONField

FLOATS = "<f8"
RUNS_AT_ONCE = 50


class Checkpoint(models.Model):
    """The state from which a run goes on. It is kept at the end, for extending."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True)
    state = ExactJSONField()
    front = ExactJSONField(default=list)  # individuals

    def __str__(self) -> str:
        return f"State of {self.run}"


class Ending(models.Model):
    """How a run finished before it was extended, so that it can return there."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="endings", db_index=False)
    generations = models.BigIntegerField()
    counters = ExactJSONField()  # fields of the run
    # Its state, front, last sample and champion; null until the run has moved on from them.
    snapshot = ExactJSONField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "generations"], name="ending_once")]

    def __str__(self) -> str:
        return f"{self.run} after {self.generations} generations"


class SamplesQuerySet(models.QuerySet["Samples"]):
    def histories(self) -> dict[int, History]:
        """By their runs' ids."""
        parsed = cache(lambda text: tuple(orjson.loads(text)))  # nearly all runs have the same
        rows = self.values_list("run_id", Cast("columns", models.TextField()), "values")
        return {run: _history(parsed(columns), values) for run, columns, values in rows}


def _history(columns: tuple[str, ...], values: bytes) -> History:
    return History(columns, np.frombuffer(values, FLOATS).reshape(-1, len(columns)))


class Samples(models.Model):
    """All of a run's samples as one array, so that a chart of 700 runs reads 700 rows."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True)
    columns = ExactJSONField()
    values = models.BinaryField()

    objects = SamplesQuerySet.as_manager()

    def __str__(self) -> str:
        return f"Samples of {self.run}"

    @classmethod
    def history_of(cls, run_id: int) -> History:
        return cls.objects.filter(run=run_id).histories().get(run_id, History())

    @classmethod
    def beside(cls, runs: Sequence[Run]) -> Iterator[tuple[Run, History]]:
        """Each run with its history. A few are read at once, so that memory stays flat."""
        for start in range(0, len(runs), RUNS_AT_ONCE):
            some = runs[start : start + RUNS_AT_ONCE]
            stored = cls.objects.filter(run__in=some).histories()
            for run in some:
                yield run, stored.get(run.pk, History())

    @classmethod
    def holding(cls, run_id: int, history: History) -> Self:
        values = history.values.astype(FLOATS).tobytes()
        return cls(run_id=run_id, columns=history.columns, values=values)


class Individual(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="individuals", db_index=False)
    number = models.BigIntegerField()
    born = models.BigIntegerField()
    died = models.BigIntegerField(null=True)
    score = models.FloatField(null=True)
    parents = ExactJSONField()
    note = models.TextField(blank=True)
    metrics = ExactJSONField()
    genome = ExactJSONField()
    learned = ExactJSONField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["run", "number"], name="individual_number")]

    def __str__(self) -> str:
        return f"Robot {self.number}"

    @property
    def record(self) -> records.Individual:
        return records.Individual(
            self.number,
            self.born,
            self.genome,
            self.score,
            self.metrics,
            self.parents,
            self.learned,
            self.note,
        )

    @classmethod
    def holding(cls, run_id: int, record: records.Individual) -> Self:
        # Not `asdict`, which would copy every genome.
        return cls(run_id=run_id, **{f.name: getattr(record, f.name) for f in fields(record)})

    @classmethod
    def find(cls, run_id: int, number: int | None) -> records.Individual | None:
        """A stored robot or, failing that, a member of the run's current front."""
        if stored := cls.objects.filter(run=run_id, number=number).first():
            return stored.record
        return next((robot for robot in front_of(run_id) if robot.number == number), None)


def front_of(run_id: int) -> list[records.Individual]:
    front = Checkpoint.objects.filter(run=run_id).values_list("front", flat=True).first()
    return [records.Individual(**member) for member in front or ()]


class Answer(models.Model):
    """A worker's answer to a question about one robot, such as its recorded trajectory."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="answers", db_index=False)
    number = models.BigIntegerField()  # the robot's
    kind = models.CharField(max_length=40)
    options = models.CharField(max_length=1000, default="{}")  # JSON with sorted keys
    asked_by = models.CharField(max_length=40, blank=True)  # for rate limits
    asked = models.DateTimeField(auto_now_add=True)
    error = models.TextField(blank=True)
    data = ExactJSONField(null=True)  # null until a worker has answered

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["run", "number", "kind", "options"], name="answer_once")
        ]
        indexes = [models.Index(fields=["asked_by", "asked"])]

    def __str__(self) -> str:
        return f"{self.kind} of robot {self.number}"

    @staticmethod
    def asker(user_id: int | None) -> str:
        """A user, as `asked_by` names them."""
        return f"user {user_id}"

"""The findings of an assignment, in which attempts with equal settings are one condition."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

from ..lab.core.records import Individual, Metric
from ..lab.core.results import ConditionResult, Results
from ..lab.definition import MAX_CONDITIONS
from ..models import Assignment, Condition, Run
from ..models.experiments import ACTIVE
from ..models.fields import encode
from ..reading.for_analysis import results_of
from ..reading.standings import changes_in, in_words
from .compute import Findings, Origin, Query

UNCHANGED = "As assigned"


class Pool:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment, self._start = assignment, assignment.definition
        self._attempts = assignment.attempts().order_by("pk")

    @cached_property
    def metrics(self) -> Sequence[Metric]:
        conditions = Condition.objects.filter(experiment__in=self._attempts.values("pk"))
        different = conditions.order_by().values_list("values", flat=True).distinct()
        model = self._start.study.settings_model
        used = [model.stored(values) for values in different]
        return self._start.study.metrics_of(used or [c.settings for c in self._start.conditions])

    @property
    def first_metric(self) -> str:
        wanted = self._start.study.headline(self._start.conditions[-1].settings)[0]
        return wanted if wanted in [each.key for each in self.metrics] else self.metrics[0].key

    def findings(self, query: Query) -> Findings:
        rows = list(self._attempts.values_list("pk", "experiment__created", "experiment__revision"))
        # An attempt that is withdrawn changes the identity, and so is gone at once.
        identity = encode(self._assignment.start), *(row[:2] for row in rows)
        runs = Run.objects.filter(experiment__in=self._attempts.values("pk"))
        origin = Origin(identity, tuple(row[2] for row in rows), self._results)
        return Findings(origin, query, is_live=runs.filter(status__in=ACTIVE).exists())

    def _results(self) -> Results:
        """In order of first launch, so that each keeps its colour as more arrive."""
        alike: dict[tuple[int, str], list[ConditionResult]] = defaultdict(list)
        for attempt in self._attempts.select_related("experiment"):
            for position, condition in enumerate(results_of(attempt.experiment).conditions):
                changes = changes_in(self._assignment, position, condition.settings)
                alike[position, encode(changes)].append(condition)
        largest = sorted(alike, key=lambda key: -len(alike[key]))[:MAX_CONDITIONS]
        pooled = [self._pooled(key[0], parts) for key, parts in alike.items() if key in largest]
        awaited = [ConditionResult(c.name, c.settings, []) for c in self._start.conditions]
        return Results(self._assignment.name, self._start.study, None, pooled or awaited)

    def _pooled(self, position: int, parts: Sequence[ConditionResult]) -> ConditionResult:
        runs = (run for part in parts for run in part.runs)
        return replace(
            parts[0],
            name=self._name(position, parts[0]),
            runs=[replace(run, replicate=number) for number, run in enumerate(runs, 1)],
            champions=partial(_champions, parts),
        )

    def _name(self, position: int, condition: ConditionResult) -> str:
        settings = condition.settings
        changes = in_words(type(settings), changes_in(self._assignment, position, settings))
        if len(self._start.conditions) == 1:
            return changes or UNCHANGED
        return f"{condition.name} ({changes})" if changes else condition.name


def _champions(parts: Sequence[ConditionResult]) -> dict[int, Individual]:
    return {run: robot for part in parts for run, robot in part.champions().items()}

"""What was asked for, and how far it has come."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import models
from django.db.models import F, Q
from django.urls import reverse

from ..lab import catalog, definition
from ..lab.core.errors import InputError
from ..lab.core.missing import missing_study
from ..lab.core.records import Metric
from ..lab.core.results import COUNTERS, Status, with_stored
from ..lab.core.settings import Settings
from ..lab.core.study import Study
from .fields import ExactJSONField

ACTIVE = (Status.QUEUED, Status.RUNNING)
UNFINISHED = (*ACTIVE, Status.PAUSED)


class ShownExperiments(models.Manager["Experiment"]):
    def get_queryset(self) -> models.QuerySet["Experiment"]:
        return super().get_queryset().filter(discard_at=None)


class Experiment(models.Model):
    # Nobody owns what `evosite run` makes before there is an account.
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="experiments"
    )
    name = models.CharField(max_length=200)
    notes = models.TextField(blank=True)
    study_name = models.CharField(max_length=40, editable=False)
    seed = models.BigIntegerField(editable=False)
    overridden = ExactJSONField(default=dict, editable=False)  # see `definition.Definition`
    created = models.DateTimeField(auto_now_add=True)
    # A digest of the definition, while `evosite run` has yet to export the whole of it.
    command_line_key = models.CharField(max_length=64, blank=True, editable=False)
    # Digests of the files that `evosite run` wrote, which it may therefore replace.
    exported = ExactJSONField(default=list, editable=False)
    # Set while it is deleted or half imported. It then shows nowhere; see `execution.sweep`.
    discard_at = models.DateTimeField(null=True, editable=False, db_index=True)
    # Rises when its design changes or results are taken away, which spoils a download under way.
    edition = models.BigIntegerField(default=0, editable=False)
    # Live pages watch these two counters.
    revision = models.BigIntegerField(default=0, editable=False)
    access_revision = models.BigIntegerField(default=0, editable=False)
    # Seconds of workers' time, fading since `usage_at`; see `execution.fairness`.
    usage = models.FloatField(default=0, editable=False)
    usage_at = models.FloatField(default=0, editable=False)

    objects = ShownExperiments()
    with_hidden = models.Manager()  # noqa: DJ012  the first manager is the default

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("experiment:overview", args=[self.pk])

    @cached_property
    def study(self) -> Study[Any]:
        try:
            return catalog.study(self.study_name)
        except InputError:
            return self._stand_in()

    def _stand_in(self) -> Study[Any]:
        """For a study that is gone: the keys of what is stored."""
        settings, robot_metrics = list[str](), list[str]()
        for condition in self.conditions.all():
            settings += condition.values
            robots = condition.runs.exclude(champion=None).order_by()
            for keys in robots.values_list("individuals__metrics", flat=True)[:1]:
                robot_metrics += keys or ()
        metrics = (
            key for columns in self.runs.sample_columns() for key in columns[len(COUNTERS) :]
        )
        cause = f"The study “{self.study_name}” is not installed here, or fails to load."
        return missing_study(self.study_name, cause, settings, metrics, robot_metrics)

    @cached_property
    def metrics(self) -> Sequence[Metric]:
        """Those that the samples of any of its conditions have."""
        declared = self.study.metrics_of([each.settings for each in self.conditions.all()])
        return with_stored(declared, self.runs.sample_columns())

    @property
    def first_metric(self) -> str:
        """The key of the one that pages show first."""
        return self.study.headline(self.conditions.reverse()[0].settings)[0]

    def definition(self) -> definition.Definition:
        conditions = tuple(
            definition.Condition(
                each.name, each.replicates, each.settings, tuple(each.own), each.levels, each.row
            )
            for each in self.conditions.all()
        )
        return definition.Definition(self.name, self.study, self.seed, conditions, self.overridden)

    @classmethod
    def lock(cls, pk: int, **changes: Any) -> bool:
        """Announce a change, and shut out other writers until the transaction ends.

        Every write to an experiment's runs or jobs starts here, so there is one lock order.
        """
        return bool(cls.objects.filter(pk=pk).update(revision=F("revision") + 1, **changes))


class Condition(models.Model):
    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="conditions")
    position = models.PositiveIntegerField()
    name = models.CharField(max_length=200)
    replicates = models.PositiveIntegerField()
    values = ExactJSONField()  # every setting
    own = ExactJSONField(default=list)  # the keys that it sets itself, rather than shares
    # Where there are factors; see `definition.Condition`.
    levels = ExactJSONField(default=dict)
    row = models.CharField(max_length=200, blank=True)

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["experiment", "position"], name="condition_position")
        ]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def settings(self) -> Settings:
        return self.experiment.study.settings_model.stored(self.values)


class Extension(models.Model):
    """The design from before replicates or generations were added, for taking that back."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="extensions")
    before = ExactJSONField()  # with the keys of a definition file

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Extension of {self.experiment}"


class RunQuerySet(models.QuerySet["Run"]):
    def best_first(self) -> "RunQuerySet":
        """Those that have a champion, by its score."""
        return self.exclude(champion=None).order_by(F("score").desc(nulls_last=True), "pk")

    def sample_columns(self) -> list[list[str]]:
        """Each different list of columns that their samples have."""
        found = self.order_by().values_list("samples__columns", flat=True).distinct()
        return sorted(filter(None, found))


class Run(models.Model):
    """Kept narrow, since pages read every run of an experiment."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="runs")
    condition = models.ForeignKey(Condition, models.CASCADE, related_name="runs")
    replicate = models.PositiveIntegerField()  # from 1
    seed = models.BigIntegerField()
    # The run whose champion founds this one.
    source = models.ForeignKey("self", models.CASCADE, null=True, related_name="dependents")
    software = ExactJSONField()  # name → version; only these versions may continue it
    status = models.CharField(
        max_length=10, choices=[(each.value, each.value) for each in Status], default="queued"
    )
    error = models.TextField(blank=True)
    step = models.BigIntegerField(default=0)  # rises whenever its samples may have changed
    progress = models.FloatField(default=0)
    generations = models.BigIntegerField(default=0)
    robots = models.BigIntegerField(default=0)
    trials = models.BigIntegerField(default=0)
    simulations = models.BigIntegerField(default=0)
    cpu_seconds = models.FloatField(default=0)
    trial_seconds = models.FloatField(default=0)  # the part of `cpu_seconds` spent in trials
    champion = models.BigIntegerField(null=True)  # its number
    score = models.FloatField(null=True)  # the champion's
    headline = models.FloatField(null=True)  # the study's first metric, in the last sample
    # What it found after `generations` is still being removed; see `execution.endings`.
    rewinding = models.BooleanField(default=False)

    objects = RunQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["condition", "replicate"], name="run_replicate")
        ]
        indexes = [
            models.Index(fields=["status", "experiment"]),
            models.Index(fields=["experiment"], condition=Q(rewinding=True), name="run_rewinding"),
        ]

    def __str__(self) -> str:
        return f"{self.condition.name}, replicate {self.replicate}"

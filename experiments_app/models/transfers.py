"""Transfer tests: an experiment's champions, tried under changes."""

from django.db import models

from ..lab.core.transferring import NOT_YET, Scenario, TestedChampion, Trial
from .experiments import Condition, Experiment
from .fields import ExactJSONField


class Transfer(models.Model):
    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="transfers")
    number = models.PositiveIntegerField()  # within its experiment, from 1
    created = models.DateTimeField()
    columns = ExactJSONField()  # its scenarios

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["experiment", "number"], name="transfer_number")
        ]

    def __str__(self) -> str:
        return f"Test {self.number}"

    @property
    def scenarios(self) -> list[Scenario]:
        return [Scenario(*each) for each in self.columns]

    @property
    def subject(self) -> str:
        return " · ".join(scenario.label for scenario in self.scenarios[1:])


class TransferEntry(models.Model):
    """One run's champion in a test. It names no run, since its results outlast a shortening."""

    class State(models.TextChoices):
        WAITING = "waiting"  # or cancelled, if it has no job
        TESTED = "tested"
        FAILED = "failed"
        LEFT_OUT = "left out"

    transfer = models.ForeignKey(Transfer, models.CASCADE, related_name="entries")
    condition = models.ForeignKey(Condition, models.CASCADE, related_name="+")
    replicate = models.PositiveIntegerField()
    number = models.BigIntegerField(null=True)  # the champion's
    stored = ExactJSONField(default=dict)  # what its run measured
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    note = models.TextField(blank=True)  # why it has failed or is left out
    estimate = models.FloatField(default=0)  # CPU-seconds
    software = ExactJSONField(default=dict)  # that makes its trials
    trials = ExactJSONField(default=list)  # scores only: a replay is made when someone opens it

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "transfer entries"

    def __str__(self) -> str:
        return f"{self.condition.name}, replicate {self.replicate}"

    @property
    def record(self) -> TestedChampion:
        return TestedChampion(
            self.condition.name,
            self.replicate,
            self.number,
            self.stored,
            [Trial(*each) for each in self.trials],
            NOT_YET if self.state == self.State.WAITING else self.note,
            self.software,
        )

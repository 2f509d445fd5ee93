"""The queue, and who serves it."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone

from .experiments import Experiment, Run
from .fields import ExactJSONField
from .results import Answer
from .transfers import TransferEntry


class JobQuerySet(models.QuerySet["Job"]):
    def claimable(self, worker: str = "") -> "JobQuerySet":
        """By anyone, or by `worker`. A lapsed lease is claimable, by the database's clock."""
        is_free = Q(lease_until=None) | Q(lease_until__lt=Now())
        return self.filter(is_free | Q(lease=None, worker=worker), ready=True)

    def still_leased(self, job: "Job") -> "JobQuerySet":
        """The fence: nothing matches if the lease was taken over, or the run stopped or deleted."""
        return self.filter(pk=job.pk, lease=job.lease)

    def reserved_for(self, worker: str) -> "JobQuerySet":
        """It has half a trial of each in its memory, which any other would have to repeat."""
        return self.filter(lease=None, worker=worker)

    def of_evolution(self) -> "JobQuerySet":
        return self.exclude(kind__in=[Job.Kind.QUESTION, Job.Kind.TRANSFER])


class Job(models.Model):
    class Kind(models.TextChoices):
        OPEN = "open"  # start a run, or pick it up from its checkpoint
        WORK = "work"  # one of a step's independent pieces
        ADVANCE = "advance"  # absorb a step's results and list the next step's work
        QUESTION = "question"
        TRANSFER = "transfer"  # one champion's trials in a transfer test

    # Within an experiment the lowest rank goes first. Runs have their replicate plus progress.
    AWAITED = -1.0  # someone is looking at a spinner
    BEFORE_RUNS = 0.0

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="jobs", db_index=False)
    run = models.ForeignKey(Run, models.CASCADE, related_name="jobs")
    answer = models.ForeignKey(Answer, models.CASCADE, null=True, related_name="jobs")
    entry = models.ForeignKey(TransferEntry, models.CASCADE, null=True, related_name="jobs")
    kind = models.CharField(max_length=10, choices=Kind)
    # The versions it needs, as JSON. PostgreSQL cannot index a much longer text.
    software = models.CharField(max_length=2_000)
    rank = models.FloatField()
    ready = models.BooleanField(default=True)  # false while paused, and once done
    done = models.BooleanField(default=False)
    share = models.FloatField(default=0)  # of the run
    fraction = models.FloatField(default=0)  # of this job
    attempts = models.PositiveIntegerField(default=0)  # claims since its last commit
    lease = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)
    worker = models.CharField(max_length=300, blank=True)
    data = ExactJSONField(null=True)  # its payload, and then its result

    objects = JobQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(
                fields=["experiment", "rank", "id", "lease_until", "software"],
                condition=Q(ready=True),
                name="job_queue",
            ),
            models.Index(fields=["experiment"]),
        ]

    def __str__(self) -> str:
        return f"{self.kind} job of run {self.run_id}"


class WorkerStatusQuerySet(models.QuerySet["WorkerStatus"]):
    def connected(self) -> "WorkerStatusQuerySet":
        return self.filter(seen__gt=Now() - settings.LEASE)

    def serving(self, experiment: Experiment) -> "WorkerStatusQuerySet":
        return self.connected().filter(Q(dedicated_to=None) | Q(dedicated_to=experiment.pk))


class WorkerStatus(models.Model):
    name = models.CharField(max_length=300, primary_key=True)  # host and process
    started = models.DateTimeField(auto_now_add=True)
    seen = models.DateTimeField()
    dedicated_to = models.BigIntegerField(null=True)  # the experiment of an `evosite run`
    declined = ExactJSONField(default=dict)  # a job's `software` → why it will not take it

    objects = WorkerStatusQuerySet.as_manager()

    class Meta:
        ordering = ["name"]
        verbose_name_plural = "worker statuses"

    def __str__(self) -> str:
        return self.name


class Pace(models.Model):
    """How long one kind of run has taken on this site; see `execution.estimates`."""

    kinds = ExactJSONField(unique=True)
    ratios = ExactJSONField(default=list)  # CPU time over the study's estimate, the latest first
    timed = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        ordering = ["-timed"]

    def __str__(self) -> str:
        return ", ".join(self.kinds)

"""How far an experiment has come, and how long the rest will take."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, QuerySet, Sum

from ..lab.core.results import Status
from ..lab.core.words import counted, duration
from ..models import Experiment, Job, Run, WorkerStatus
from ..models.experiments import ACTIVE
from .estimates import Estimates

# The site's estimate counts as much as this share of a run that was really timed.
PRIOR_WEIGHT = 0.05
# An experiment shows the first of these that any of its runs has.
PRECEDENCE = (
    Status.RUNNING,
    Status.QUEUED,
    Status.PAUSED,
    Status.FAILED,
    Status.CANCELLED,
    Status.FINISHED,
)


@dataclass(frozen=True)
class Progress:
    counts: Counter[str]  # of runs, by status
    fraction: float
    cpu_seconds: float
    seconds_left: float | None  # None if no work is under way
    run_cost: dict[int, float]  # the CPU-seconds that a run takes, by condition
    workers: int  # that can take its jobs
    objections: list[str]  # of those that cannot

    @property
    def status(self) -> Status:
        return overall_status(self.counts)

    @property
    def summary(self) -> str:
        runs = self.counts.total()
        if self.counts[Status.FINISHED] == runs:
            return counted(runs, "run")
        stopped = [f"{self.counts[s]:,} {s}" for s in PRECEDENCE[2:5] if self.counts[s]]
        finished = f"{self.counts[Status.FINISHED]:,} of {counted(runs, 'run')} finished"
        return ", ".join([finished, *stopped])

    @property
    def time_left(self) -> str:
        return f"about {duration(self.seconds_left)} left" if self.seconds_left else ""


def overall_status(statuses: Iterable[str]) -> Status:
    present = set(statuses)
    return next((status for status in PRECEDENCE if status in present), Status.QUEUED)


def progress_of(experiment: Experiment, runs: QuerySet[Run] | None = None) -> Progress:
    """Of the whole experiment, or of some of its runs."""
    groups = list(
        (experiment.runs.all() if runs is None else runs)
        .values("condition", "status")
        .annotate(runs=Count("pk"), done=Sum("progress"), cpu=Sum("cpu_seconds"))
        .order_by()
    )
    run_cost, estimates = {}, Estimates()
    for condition in experiment.conditions.all():
        own = [group for group in groups if group["condition"] == condition.pk]
        cpu = PRIOR_WEIGHT * experiment.study.estimate(condition.settings)
        if any(group["status"] != Status.FINISHED for group in own):  # or else it spares a query
            cpu *= estimates.correction(experiment.study, condition.settings)
        run_cost[condition.pk] = (cpu + sum(group["cpu"] for group in own)) / (
            PRIOR_WEIGHT + sum(group["done"] for group in own)
        )

    counts: Counter[str] = Counter()
    whole = done = left = 0.0
    for group in groups:
        cost = run_cost[group["condition"]]
        counts[group["status"]] += group["runs"]
        whole += cost * group["runs"]
        done += cost * group["done"]
        left += cost * (group["runs"] - group["done"]) if group["status"] in ACTIVE else 0

    workers = list(WorkerStatus.objects.serving(experiment))
    objections = _objections(experiment, workers)
    able = len(workers) - len(objections)
    active = sum(counts[status] for status in ACTIVE)
    seconds_left = left / _share_of(able, experiment, active) if active and able else None
    cpu_seconds = sum(group["cpu"] for group in groups)
    fraction = min(done / whole, 1) if whole else 0
    return Progress(counts, fraction, cpu_seconds, seconds_left, run_cost, able, objections)


def _objections(experiment: Experiment, workers: list[WorkerStatus]) -> list[str]:
    """One from each worker that declines all of the experiment's waiting jobs."""
    if not any(worker.declined for worker in workers):
        return []
    needed = list(experiment.jobs.filter(ready=True).values_list("software", flat=True).distinct())
    declining = (worker for worker in workers if needed and worker.declined.keys() >= {*needed})
    return [worker.declined[needed[0]] for worker in declining]


def _share_of(workers: int, experiment: Experiment, active_runs: int) -> float:
    rivals = Job.objects.filter(ready=True).values("experiment").distinct().count()
    share = workers / max(rivals, 1)
    return share if experiment.study.runs_in_parallel else min(share, active_runs)

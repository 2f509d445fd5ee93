"""A stored transfer test as pages, the API and exports take it."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from django.db.models import Count, F, Q, Sum

from ..lab.analysis.transfer.matrix import Matrix
from ..lab.core.results import Status
from ..lab.core.transferring import TestedChampion, TransferResult
from ..lab.core.words import counted, duration
from ..models import Condition, Job, WorkerStatus
from ..models.transfers import Transfer, TransferEntry
from .status import BLIND_OBJECTION

State = TransferEntry.State
WITHHELD = "it could not be tested"  # a cause may name a plug-in, a path or a host
NO_WORKER = "No worker is connected. Start one with the command: evosite worker"
DECLINED = "No worker can take this test: one {}. Cancel and resume it to use today's versions."
OUTDATED = (
    "The experiment has changed since this test began, and {} now another champion or none. "
    "The results are those of the champions that it had then."
)


@dataclass(frozen=True)
class Progress:
    status: Status
    fraction: float
    summary: str
    actions: list[str]  # those that would change something now


@dataclass(frozen=True)
class StoredTest:
    transfer: Transfer
    is_blind: bool = False

    @cached_property
    def conditions(self) -> dict[int, Condition]:
        return {each.pk: each for each in self.transfer.experiment.conditions.all()}

    @cached_property
    def entries(self) -> list[TransferEntry]:
        entries = list(self.transfer.entries.order_by("condition__position", "replicate"))
        for entry in entries:
            entry.condition = self.conditions[entry.condition_id]
        return entries

    @cached_property
    def result(self) -> TransferResult:
        labels = [scenario.label for scenario in self.transfer.scenarios]
        return TransferResult(self.transfer.number, labels, [*map(self._record, self.entries)])

    def _record(self, entry: TransferEntry) -> TestedChampion:
        record = entry.record
        if not self.is_blind:
            return record
        known = self._public_software[entry.condition_id]
        public = {name: version for name, version in record.software.items() if name in known}
        has_cause = entry.state in (State.FAILED, State.LEFT_OUT) and entry.number is not None
        return replace(record, software=public, note=WITHHELD if has_cause else record.note)

    @cached_property
    def _public_software(self) -> dict[int, set[str]]:
        """By condition. Any other engine goes unnamed, like the plug-ins."""
        study = self.transfer.experiment.study
        return {
            pk: {study.name, *study.packages(study.anonymous(each.settings))}
            for pk, each in self.conditions.items()
        }

    def matrix(self, metric: str = "") -> Matrix:
        is_final = "cancel" not in self.progress.actions  # read first, so no result is missing
        settings = {each.name: each.settings for each in self.conditions.values()}
        return Matrix(self.transfer.experiment.study, settings, self.result, metric, is_final)

    @cached_property
    def progress(self) -> Progress:
        groups = (
            self.transfer.entries.exclude(state=State.LEFT_OUT)
            .values_list("state")
            .annotate(
                Count("pk"),
                Sum("estimate"),
                queued=Count("jobs"),
                begun=Count("jobs", filter=Q(jobs__fraction__gt=0) | ~Q(jobs__worker="")),
                done=Sum(F("estimate") * F("jobs__fraction"), default=0.0),
            )
            .order_by()
        )
        counts: Counter[str] = Counter()
        whole = done = 0.0
        for state, count, estimate, queued, begun, partly in groups:
            counts.update({state: count, "queued": queued, "begun": begun})
            whole += estimate
            done += partly if state == State.WAITING else estimate
        champions = counts[State.WAITING] + counts[State.TESTED] + counts[State.FAILED]
        summary = f"{counted(champions, 'champion')} tested"
        if counts[State.TESTED] < champions:
            summary = f"{counts[State.TESTED]:,} of {summary}"
        if counts["queued"]:
            summary += f" · about {duration(whole - done)} of CPU left"
            has_begun = counts["begun"] or counts[State.TESTED]
            status, actions = Status.RUNNING if has_begun else Status.QUEUED, ["cancel"]
        elif counts[State.TESTED] < champions:
            status = Status.CANCELLED if counts[State.WAITING] else Status.FAILED
            actions = ["resume"]
        else:
            status, actions = Status.FINISHED, []
        return Progress(status, min(done / whole, 1) if whole else 1, summary, actions)

    def warnings(self) -> list[str]:
        """Why it waits, and whether the experiment has moved on."""
        return [*filter(None, [self._delay(), self.outdated()])]

    def _delay(self) -> str:
        jobs = Job.objects.filter(entry__transfer=self.transfer)
        if not (needed := list(jobs.values_list("software", flat=True).distinct())):
            return ""
        if not (workers := list(WorkerStatus.objects.serving(self.transfer.experiment))):
            return NO_WORKER
        if not all(worker.declined.keys() >= {*needed} for worker in workers):
            return ""
        return DECLINED.format(BLIND_OBJECTION if self.is_blind else workers[0].declined[needed[0]])

    def outdated(self) -> str:
        finished = self.transfer.experiment.runs.filter(status=Status.FINISHED)
        rows = finished.exclude(score=None).values_list("condition", "replicate", "champion")
        now = {(condition, replicate): number for condition, replicate, number in rows}
        then = {(each.condition_id, each.replicate): each.number for each in self.entries}
        if changed := sum(now.get(run) != then.get(run) for run in now.keys() | then.keys()):
            return OUTDATED.format(f"{counted(changed, 'run')} {'has' if changed == 1 else 'have'}")
        return ""

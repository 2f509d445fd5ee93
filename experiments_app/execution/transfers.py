"""Transfer tests on the queue. Each champion is one job, which goes through its trials in turn."""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any

import orjson
from django.db.models import F, Max
from django.utils import timezone

from ..lab.core import records
from ..lab.core.errors import InputError
from ..lab.core.results import Status
from ..lab.transfer import plan as planning
from ..lab.transfer.plan import MAX_TRANSFERS, Entrant, Plan
from ..lab.transfer.trials import Testing
from ..models import Answer, Experiment, Individual, Job, Run
from ..models.fields import encode
from ..models.transfers import Transfer, TransferEntry
from . import questions
from .estimates import Estimates
from .lifecycle import changing
from .quota import within_limit

State = TransferEntry.State

GONE = "the robot was removed when its experiment was shortened"


def plan(experiment: Experiment, asked: Mapping[str, Any]) -> Plan:
    if experiment.transfers.count() >= MAX_TRANSFERS:
        raise InputError(f"An experiment may have {MAX_TRANSFERS} tests. Delete one first.")
    stored = Individual.objects.filter(run__experiment=experiment, number=F("run__champion"))
    rows = stored.order_by().values_list("run", "number", "born", "score", "metrics")
    champions = {
        run: records.Individual(number, born, {}, score, metrics)
        for run, number, born, score, metrics in rows
    }
    runs = experiment.runs.order_by("condition__position", "replicate")
    entrants = [
        Entrant(name, replicate, Status(status), champions.get(pk))
        for pk, name, replicate, status in runs.values_list(
            "pk", "condition__name", "replicate", "status"
        )
    ]
    conditions = {each.name: each.settings for each in experiment.conditions.all()}
    correction = partial(Estimates().correction, experiment.study)
    return planning.plan(experiment.study, conditions, entrants, asked, correction)


def start(experiment: Experiment, asked: Mapping[str, Any]) -> Transfer:
    # Planning takes too long to hold the lock for.
    edition, planned = experiment.edition, plan(experiment, asked)
    with within_limit(experiment.owner_id), changing(experiment):
        if not Experiment.objects.filter(pk=experiment.pk, edition=edition).exists():
            raise InputError("The experiment has just been changed. Try again.")
        transfer = experiment.transfers.create(
            number=experiment.transfers.aggregate(last=Max("number", default=0))["last"] + 1,
            created=timezone.now(),
            columns=[list(scenario) for scenario in planned.scenarios],
        )
        conditions = {each.name: each for each in experiment.conditions.all()}
        TransferEntry.objects.bulk_create(
            TransferEntry(
                transfer=transfer,
                condition=conditions[entry.condition],
                replicate=entry.replicate,
                number=entry.number,
                stored=entry.stored,
                state=State.LEFT_OUT if entry.left_out else State.WAITING,
                note=entry.left_out,
                estimate=entry.cpu_seconds,
            )
            for entry in planned.entries
        )
        _enqueue(transfer)
    return transfer


def cancel(transfer: Transfer) -> None:
    """The champions that have been tested stay."""
    with changing(transfer.experiment):
        Job.objects.filter(entry__transfer=transfer).delete()


def resume(transfer: Transfer) -> None:
    """Queue the champions that failed or were cancelled, for the versions installed now."""
    experiment = transfer.experiment
    planning.transferring(experiment.study)
    with within_limit(experiment.owner_id), changing(experiment):
        transfer.entries.filter(state=State.FAILED).update(state=State.WAITING, note="")
        _enqueue(transfer)


def delete(transfer: Transfer) -> None:
    with changing(transfer.experiment):
        transfer.entries.only("pk").delete()
        transfer.delete()


ACTIONS = {"cancel": cancel, "resume": resume}


def _enqueue(transfer: Transfer) -> None:
    experiment, scenarios = transfer.experiment, transfer.scenarios
    conditions = {each.pk: each for each in experiment.conditions.all()}
    runs = {(c, r): pk for pk, c, r in experiment.runs.values_list("pk", "condition", "replicate")}

    @cache
    def software(condition: int) -> str:
        return encode(
            planning.software(experiment.study, conditions[condition].settings, scenarios)
        )

    waiting = list(transfer.entries.filter(state=State.WAITING, jobs=None))
    orphans = {each.pk for each in waiting if (each.condition_id, each.replicate) not in runs}
    transfer.entries.filter(pk__in=orphans).update(state=State.LEFT_OUT, note=GONE)
    Job.objects.bulk_create(
        Job(
            experiment=experiment,
            run_id=runs[entry.condition_id, entry.replicate],
            entry=entry,
            kind=Job.Kind.TRANSFER,
            software=software(entry.condition_id),
            rank=entry.replicate,  # so that the rows of the matrix fill evenly
        )
        for entry in waiting
        if entry.pk not in orphans
    )


def robot_of(entry: TransferEntry) -> tuple[Run, records.Individual]:
    """A run that was begun afresh may have another robot of the same number."""
    runs = Run.objects.filter(condition=entry.condition_id, replicate=entry.replicate)
    run = runs.select_related("condition__experiment").first()
    robot = run and Individual.find(run.pk, entry.number)
    if not run or not robot or not entry.stored.items() <= robot.metrics.items():
        raise InputError(GONE)
    return run, robot


def compute(job: Job, deadline: float) -> records.Outcome:
    entry = TransferEntry.objects.select_related("transfer").get(pk=job.entry_id or 0)
    run, robot = robot_of(entry)
    study, settings = run.condition.experiment.study, run.condition.settings
    testing = Testing(study, settings, run.seed, robot, entry.transfer.scenarios)
    return testing.work(job.data, deadline)


def store(job: Job, result: records.Outcome | str) -> None:
    """A job's outcome, or why it has failed. For a caller that holds the experiment's lock."""
    this, entry = Job.objects.filter(pk=job.pk), TransferEntry.objects.filter(pk=job.entry_id or 0)
    if isinstance(result, str):
        entry.update(state=State.LEFT_OUT if result == GONE else State.FAILED, note=result)
    elif result.done:
        software = orjson.loads(job.software)
        entry.update(state=State.TESTED, trials=result.data["trials"], software=software)
    else:
        this.update(data=result.data, fraction=result.fraction)
        return
    this.delete()


def replay(entry: TransferEntry, index: int, *, asker: str, per_minute: int) -> Answer:
    """Have one of a champion's trials made again, with its recording."""
    trials = entry.record.trials
    if index not in range(len(trials)) or (changes := trials[index].changes) is None:
        raise InputError("This champion made no such trial.")
    run, robot = robot_of(entry)
    return questions.ask_changed(run, robot, changes, asker=asker, per_minute=per_minute)

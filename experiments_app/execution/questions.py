"""One-off jobs about a single robot. Each is computed once, and its answer kept."""

import hashlib
import json
import math
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from ..lab import catalog
from ..lab.core.changes import Changed
from ..lab.core.errors import InputError
from ..lab.core.records import Individual, Json
from ..models import Answer, Experiment, Job, Run, WorkerStatus
from ..models.fields import encode
from . import assignments, versions
from .wake import wake_on_commit

MAX_OPTIONS_LENGTH = 1000  # as stored; longer ones are known by their digest
MAX_ASKED_LENGTH = 20_000  # twice what changing every edge of a gripper takes
MINUTE = timedelta(minutes=1)
QUESTIONS_A_MINUTE = 60
QUESTIONS_A_MINUTE_BY_LINK = 15  # among all who hold it
STRANDED = "No worker that can run this trial is connected."


class TooManyQuestionsError(Exception):
    def __init__(self, per_minute: int, wait: timedelta) -> None:
        self.seconds = max(math.ceil(wait.total_seconds()), 1)
        super().__init__(f"The limit is {per_minute} new trials a minute. Wait {self.seconds} s.")


def ask(
    run: Run, robot: Individual, kind: str, options: Json, *, asker: str, per_minute: int
) -> Answer:
    """The stored answer, or else an empty one that a worker will fill."""
    return put(run, robot, Changed(run.condition.settings, kind, options), asker, per_minute)


def ask_changed(
    run: Run, robot: Individual, changes: Json, *, asker: str, per_minute: int
) -> Answer:
    """Likewise for a trial whose changes may be to any of its settings."""
    question = Changed.of(run.condition.experiment.study, run.condition.settings, changes)
    return put(run, robot, question, asker, per_minute)


def put(run: Run, robot: Individual, question: Changed, asker: str, per_minute: int) -> Answer:
    """Likewise under any settings at all."""
    settings, kind, options = question
    own = vars(run.condition.settings)
    changed = {key: value for key, value in settings if value != own[key]}
    spelled = _spelled({"options": options, "settings": changed} if changed else options)
    same = run.answers.filter(number=robot.number, kind=kind, options=spelled)
    if answer := same.exclude(data=None).first():
        return answer
    job = _job(run, robot, question, Job.AWAITED)
    with transaction.atomic():
        Experiment.lock(run.experiment_id)
        same.exclude(error="").delete()  # a failure is worth another try
        if answer := same.first():
            answer.jobs.update(software=job.software)  # it may be waiting from before an upgrade
            return answer
        assignments.require_time(run.experiment, asker, kind)
        since = timezone.now() - MINUTE
        recent = Answer.objects.filter(asked_by=asker, asked__gt=since)
        if len(times := list(recent.values_list("asked", flat=True))) >= per_minute:
            raise TooManyQuestionsError(per_minute, min(times, default=since) - since)
        job.answer = run.answers.create(
            number=robot.number, kind=kind, options=spelled, asked_by=asker
        )
        job.save()
        wake_on_commit()
        return job.answer


def ask_unprompted(run: Run, robot: Individual, kinds: Sequence[str]) -> None:
    """For a caller that holds the experiment's lock."""
    for kind in kinds:
        answer, is_new = run.answers.get_or_create(number=robot.number, kind=kind, options="{}")
        if is_new:
            job = _job(run, robot, Changed(run.condition.settings, kind, {}), Job.BEFORE_RUNS)
            job.answer = answer
            job.save()


def is_stranded(answer: Answer) -> bool:
    """Whether no connected worker could fill it."""
    needed = answer.jobs.values_list("software", flat=True).first()
    workers = WorkerStatus.objects.serving(answer.run.experiment)
    return all(needed in worker.declined for worker in workers)


def _spelled(options: Json) -> str:
    spelled = json.dumps(options, sort_keys=True)
    if len(spelled) > MAX_ASKED_LENGTH:
        raise InputError(f"options: longer than {MAX_ASKED_LENGTH:,} characters")
    if len(spelled) > MAX_OPTIONS_LENGTH:
        return f"sha256:{hashlib.sha256(spelled.encode()).hexdigest()}"
    return spelled


def _job(run: Run, robot: Individual, question: Changed, rank: float) -> Job:
    study = run.condition.experiment.study
    settings, kind, options = question
    is_changed = settings != run.condition.settings  # perhaps to another engine
    software = (
        encode(catalog.software(study, settings)) if is_changed else versions.for_questions(run)
    )
    return Job(
        experiment_id=run.experiment_id,
        run=run,
        kind=Job.Kind.QUESTION,
        software=software,
        rank=rank,
        data=study.question(settings, run.seed, robot, kind, options).payload,
    )

"""One-off jobs about a single robot. Each is computed once, and its answer kept."""

import json
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from ..lab.errors import InputError
from ..lab.records import Individual, Json
from ..models import Answer, Experiment, Job, Run
from . import versions
from .wake import wake_on_commit

MAX_OPTIONS_LENGTH = 1000


class TooManyQuestionsError(Exception):
    pass


def ask(
    run: Run, robot: Individual, kind: str, options: Json, *, asker: str, per_minute: int
) -> Answer:
    """The stored answer, or else an empty one that a worker will fill."""
    spelled = json.dumps(options, sort_keys=True)
    if len(spelled) > MAX_OPTIONS_LENGTH:
        raise InputError(f"options: longer than {MAX_OPTIONS_LENGTH} characters")
    same = run.answers.filter(number=robot.number, kind=kind, options=spelled)
    if answer := same.exclude(data=None).first():
        return answer
    job = _job(run, robot, kind, options, Job.AWAITED)
    with transaction.atomic():
        Experiment.lock(run.experiment_id)
        same.exclude(error="").delete()  # a failure is worth another try
        if answer := same.first():
            answer.jobs.update(software=job.software)  # it may be waiting from before an upgrade
            return answer
        recent = Answer.objects.filter(
            asked_by=asker, asked__gt=timezone.now() - timedelta(minutes=1)
        )
        if recent.count() >= per_minute:
            raise TooManyQuestionsError(
                f"The limit is {per_minute} new trials a minute. Try again shortly."
            )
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
            job = _job(run, robot, kind, {}, Job.BEFORE_RUNS)
            job.answer = answer
            job.save()


def _job(run: Run, robot: Individual, kind: str, options: Json, rank: float) -> Job:
    study = run.condition.experiment.study
    question = study.question(run.condition.settings, run.seed, robot, kind, options)
    return Job(
        experiment_id=run.experiment_id,
        run=run,
        kind=Job.Kind.QUESTION,
        software=versions.for_questions(run),
        rank=rank,
        data=question.payload,
    )

"""Importing an archive."""

from collections.abc import Iterator
from itertools import islice
from typing import IO, Any
from zipfile import ZipFile

import numpy as np
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Model

from .. import robots
from ..execution import control
from ..execution.launch import store_definition
from ..lab import catalog
from ..lab.definition import Definition
from ..lab.errors import InputError
from ..lab.results import History
from ..models import Answer, Checkpoint, Comment, Condition, Experiment, Individual, Run, Samples
from ..models.fields import encode
from . import format
from .unpack import blaming, rows, unpack

ROBOTS_AT_ONCE, ANSWERS_AT_ONCE = 1_000, 20
MAX_SOFTWARE_LENGTH = 400  # what a job has room for


def import_archive(file: IO[bytes], owner: User) -> Experiment:
    """All or nothing.

    One long transaction would shut the workers out of SQLite. So rows go in by short ones, into
    an experiment that has no owner, and so shows nowhere, until it is whole.
    """
    with unpack(file) as archive:
        heads = list(rows(archive, format.EXPERIMENT, format.ExperimentRow))
        if not heads:
            raise InputError(f"{format.EXPERIMENT} is empty")
        place, head = heads[0]
        with blaming(place):
            definition = Definition.parse(head.definition)
        experiment = store_definition(definition, None)
        try:
            _fill(experiment, archive)
            Experiment.lock(experiment.pk, owner=owner, notes=head.notes, created=head.created)
        except BaseException:
            control.delete(experiment)
            raise
    experiment.refresh_from_db()
    return experiment


def _fill(experiment: Experiment, archive: ZipFile) -> None:
    runs = _store_runs(experiment, archive)
    _link_founders(runs)
    _store(Individual, _robots(archive, runs), ROBOTS_AT_ONCE, format.ROBOTS)
    _store(Answer, _answers(archive, runs), ANSWERS_AT_ONCE, format.ANSWERS)
    Comment.objects.bulk_create(
        Comment(experiment=experiment, **vars(row))
        for _, row in rows(archive, format.COMMENTS, format.CommentRow)
    )
    for line, run in enumerate(runs, 1):
        with blaming(f"{format.RUNS}, line {line}: its champion"):
            _check_champion(run)


def _store(model: Any, unsaved: Iterator[Model], at_once: int, name: str) -> None:
    try:
        while batch := list(islice(unsaved, at_once)):
            model.objects.bulk_create(batch)
    except IntegrityError:
        raise InputError(f"{name} lists the same thing twice") from None


def _store_runs(experiment: Experiment, archive: ZipFile) -> list[Run]:
    expected = [
        (condition, replicate)
        for condition in experiment.conditions.all()
        for replicate in range(1, condition.replicates + 1)
    ]
    miscounted = InputError(f"{format.RUNS} should have the definition's {len(expected):,} runs")
    runs: list[Run] = []
    for place, row in rows(archive, format.RUNS, format.RunRow):
        if len(runs) == len(expected):
            raise miscounted
        condition, replicate = expected[len(runs)]
        with blaming(place):
            _check_run(row, condition, replicate)
        runs.append(_store_run(row, condition))
    if len(runs) < len(expected):
        raise miscounted
    return runs


def _check_run(row: format.RunRow, condition: Condition, replicate: int) -> None:
    study, settings = condition.experiment.study, condition.settings
    if (row.condition, row.replicate) != (condition.position, replicate):
        raise InputError(f"should be replicate {replicate} of “{condition.name}”")
    if study.name not in row.software or len(encode(row.software)) > MAX_SOFTWARE_LENGTH:
        raise InputError("software: should list the versions of the study and of a few packages")
    for member in row.front:
        study.check_robot(settings, member.record)
    # No worker here will take up the state that another version of the study wrote.
    if row.state and row.software[study.name] == catalog.installed_version(study.name):
        own, seed = study.read_state(study.extend(row.state, settings.generations))
        if (own, seed) != (settings, row.seed):
            raise InputError("state: its settings or seed are not those of its run")


@transaction.atomic
def _store_run(row: format.RunRow, condition: Condition) -> Run:
    facts = {name: getattr(row, name) for name in format.RunFacts.model_fields}
    run = Run.objects.create(experiment=condition.experiment, condition=condition, step=1, **facts)
    if row.samples:
        history = History(tuple(row.columns), np.array(row.samples, dtype=float))
        Samples.holding(run.pk, history).save(force_insert=True)
    if row.state:
        front = [member.record for member in row.front]
        Checkpoint.objects.create(run=run, state=row.state, front=front)
    return run


def _link_founders(runs: list[Run]) -> None:
    named = {(run.condition.name, run.replicate): run for run in runs}
    founded = [run for run in runs if run.condition.settings.founder_condition]
    for run in founded:
        run.source = named[run.condition.settings.founder_condition, run.replicate]
    Run.objects.bulk_update(founded, ["source"], batch_size=100)


def _run_at(runs: list[Run], place: int) -> Run:
    if place >= len(runs):
        raise InputError(f"run: there are only {len(runs):,}")
    return runs[place]


def _robots(archive: ZipFile, runs: list[Run]) -> Iterator[Individual]:
    study = runs[0].experiment.study
    for place, row in rows(archive, format.ROBOTS, format.RobotRow):
        fields = dict(vars(row))
        with blaming(place):
            run = _run_at(runs, fields.pop("run"))
            study.check_robot(run.condition.settings, row.record)
        yield Individual(run_id=run.pk, **fields)


def _answers(archive: ZipFile, runs: list[Run]) -> Iterator[Answer]:
    for place, row in rows(archive, format.ANSWERS, format.AnswerRow):
        with blaming(place):
            run = _run_at(runs, row.run)
        yield Answer(**vars(row) | {"run": run})


def _check_champion(run: Run) -> None:
    """Champions stand on the home page and the overview, so each must be fit to show."""
    if run.champion is None:
        return
    champion = Individual.find(run.pk, run.champion)
    if not champion:
        raise InputError(f"is missing from {format.ROBOTS}")
    robots.robot_json(run, champion)
    run.experiment.study.picture(run.condition.settings, champion)

"""Importing an archive."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import islice, pairwise, starmap
from typing import IO
from zipfile import ZipFile

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models import Model
from django.db.models.functions import Now

from ...execution import control, plans, questions, versions
from ...execution.launch import store_definition
from ...execution.wake import wake_on_commit
from ...lab import catalog
from ...lab.core.errors import InputError
from ...lab.core.records import Json
from ...lab.definition import Definition
from ...lab.files.archive import format
from ...lab.files.archive.read import read_head, run_rows, transfer_rows
from ...lab.files.archive.unpack import rows, unpack
from ...lab.files.blame import blaming
from ...models import (
    Answer,
    Checkpoint,
    Comment,
    Condition,
    Ending,
    Experiment,
    Individual,
    Run,
    Samples,
)
from ...models.fields import encode
from ...models.transfers import TransferEntry
from ...reading import robots

ROBOTS_AT_ONCE, ANSWERS_AT_ONCE = 1_000, 20
MAX_SOFTWARE_LENGTH = 2_000  # what a job has room for
PATIENCE = timedelta(minutes=10)


def import_archive(file: IO[bytes], owner: User) -> Experiment:
    """All or nothing.

    One long transaction would shut everyone else out of SQLite. So rows go in by short ones, into
    an experiment that stays hidden until it is whole, and is discarded if the import falls silent.
    """
    with unpack(file) as archive:
        head, definition = read_head(archive)
        with blaming(f"{format.EXPERIMENT}, line 1"):
            earlier = [Definition.parse(each) for each in head.earlier]
            if not all(starmap(plans.is_smaller, pairwise([*earlier, definition]))):
                raise InputError("earlier: each should be the next, with fewer or shorter runs")
        experiment = store_definition(definition, discard_at=Now() + PATIENCE)
        try:
            for each in earlier:
                experiment.extensions.create(before=each.to_dict())
            _fill(experiment, archive)
            with _writing(experiment):
                facts = {"owner": owner, "notes": head.notes, "created": head.created}
                Experiment.with_hidden.filter(pk=experiment.pk).update(discard_at=None, **facts)
                experiment.jobs.update(ready=True)
                wake_on_commit()
        except BaseException:
            control.delete(experiment)
            raise
    experiment.refresh_from_db()
    return experiment


@contextmanager
def _writing(experiment: Experiment) -> Iterator[None]:
    """A short transaction, which also shows that the import is alive."""
    with transaction.atomic():
        alive = Experiment.with_hidden.filter(pk=experiment.pk, discard_at__gt=Now())
        if not alive.update(discard_at=Now() + PATIENCE):
            raise InputError("the import stood still for too long; try again")
        yield


def _fill(experiment: Experiment, archive: ZipFile) -> None:
    runs = _store_runs(experiment, archive)
    _link_founders(runs)
    _store(experiment, _robots(archive, runs), ROBOTS_AT_ONCE, format.ROBOTS)
    _store(experiment, _answers(archive, runs), ANSWERS_AT_ONCE, format.ANSWERS)
    Comment.objects.bulk_create(
        Comment(experiment=experiment, **vars(row))
        for _, row in rows(archive, format.COMMENTS, format.CommentRow)
    )
    _store_transfers(experiment, archive)
    for line, run in enumerate(runs, 1):
        with blaming(f"{format.RUNS}, line {line}: its champion"):
            _take_in_champion(run)


def _store(experiment: Experiment, unsaved: Iterator[Model], at_once: int, name: str) -> None:
    try:
        while batch := list(islice(unsaved, at_once)):
            with _writing(experiment):
                type(batch[0])._default_manager.bulk_create(batch)
    except IntegrityError:
        raise InputError(f"{name} lists the same thing twice") from None


def _store_runs(experiment: Experiment, archive: ZipFile) -> list[Run]:
    conditions = list(experiment.conditions.all())
    runs = []
    for place, row in run_rows(archive, experiment.definition()):
        with blaming(place):
            _check_run(row, conditions[row.condition])
        with _writing(experiment):
            runs.append(_store_run(row, conditions[row.condition]))
    return runs


def _check_run(row: format.RunRow, condition: Condition) -> None:
    study, settings = condition.experiment.study, condition.settings
    if study.name not in row.software or len(encode(row.software)) > MAX_SOFTWARE_LENGTH:
        raise InputError("software: should list the versions of the study and of a few packages")
    _check_state(row, condition, row.state, row.front)
    for ending in row.endings:
        if ending.generations >= settings.generations:
            raise InputError("endings: should be shorter than the run's condition")
        if snapshot := ending.snapshot:
            kept = [*snapshot.front, *filter(None, [snapshot.champion])]
            _check_state(row, condition, snapshot.state, kept)


def _check_state(
    row: format.RunRow, condition: Condition, state: Json | None, kept: list[format.Robot]
) -> None:
    study, settings = condition.experiment.study, condition.settings
    for member in kept:
        study.check_robot(settings, member.record)
    # No worker here will take up the state that another version of the study wrote.
    if state is not None and row.software[study.name] == catalog.installed_version(study.name):
        own, seed = study.read_state(study.extend(state, settings.generations))
        if (own, seed) != (settings, row.seed):
            raise InputError("state: its settings or seed are not those of its run")


def _store_run(row: format.RunRow, condition: Condition) -> Run:
    facts = {name: getattr(row, name) for name in format.RunFacts.model_fields}
    run = Run.objects.create(experiment=condition.experiment, condition=condition, step=1, **facts)
    if row.samples:
        Samples.holding(run.pk, row.history).save(force_insert=True)
    if row.state:
        front = [member.record for member in row.front]
        Checkpoint.objects.create(run=run, state=row.state, front=front)
    Ending.objects.bulk_create(Ending(run=run, **ending.model_dump()) for ending in row.endings)
    return run


def _link_founders(runs: list[Run]) -> None:
    named = {(run.condition.name, run.replicate): run for run in runs}
    for run in runs:
        if founder := run.condition.settings.founder_condition:
            run.source = named[founder, run.replicate]
            with _writing(run.experiment):
                run.save(update_fields=["source"])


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


def _store_transfers(experiment: Experiment, archive: ZipFile) -> None:
    conditions = list(experiment.conditions.all())
    for row in transfer_rows(archive, len(conditions)):
        with _writing(experiment):
            transfer = experiment.transfers.create(**row.model_dump(exclude={"entries"}))
        entries = (
            TransferEntry(
                transfer=transfer, **vars(each) | {"condition": conditions[each.condition]}
            )
            for each in row.entries
        )
        _store(experiment, entries, ROBOTS_AT_ONCE, format.TRANSFERS)


def _take_in_champion(run: Run) -> None:
    """Champions stand on the home page and the overview, so each must be fit to show."""
    if run.champion is None:
        return
    champion = Individual.find(run.pk, run.champion)
    if not champion:
        raise InputError(f"is missing from {format.ROBOTS}")
    robots.robot_json(run, champion)
    study = run.experiment.study
    study.picture(run.condition.settings, champion)

    # Its replay and trust check may have been under way when the archive was made.
    kinds = [
        *study.champion_questions,
        *(study.final_questions if run.status == "finished" else ()),
    ]
    if kinds and not versions.objection(versions.for_questions(run)):
        with _writing(run.experiment):
            questions.ask_unprompted(run, champion, kinds)
            run.jobs.update(ready=False)  # until the experiment is whole

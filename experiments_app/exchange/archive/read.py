"""Importing an archive."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from itertools import islice, pairwise, starmap
from typing import IO, Any, TypeVar
from zipfile import ZipFile

from django.contrib.auth.models import User
from django.db import IntegrityError, connection, transaction
from django.db.models.functions import Now

from ...execution import control, plans, questions, versions
from ...execution.launch import store_definition
from ...execution.wake import wake_on_commit
from ...lab import catalog
from ...lab.core.errors import InputError
from ...lab.core.records import Json
from ...lab.core.results import Status
from ...lab.definition import Definition
from ...lab.definition.shares import RunKey, all_runs
from ...lab.files.archive import format
from ...lab.files.archive.joining import Part, faults_of_shards
from ...lab.files.archive.read import require_whole, run_rows, transfer_rows
from ...lab.files.archive.unpack import rows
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

T = TypeVar("T")

ROWS_AT_ONCE, ANSWERS_AT_ONCE = 1_000, 20
ROBOT_COLUMNS = (
    *("run_id", "number", "born", "died", "score", "note"),
    *("parents", "metrics", "genome", "learned"),
)
MAX_SOFTWARE_LENGTH = 2_000  # what a job has room for
PATIENCE = timedelta(minutes=10)


def import_archive(file: IO[bytes], owner: User | None) -> Experiment:
    part = Part.of(file)
    require_whole(part.head)
    if part.head.share and (faults := faults_of_shards([part])):
        raise InputError(faults[0])
    return import_parts([part], owner)


def import_parts(parts: Sequence[Part], owner: User | None) -> Experiment:
    """A whole archive, or shards that are known to fit together. All or nothing.

    One long transaction would shut everyone else out of SQLite. So rows go in by short ones, into
    an experiment that stays hidden until it is whole, and is discarded if the import falls silent.
    """
    head, definition = parts[0].head, parts[0].definition
    experiment = store_definition(definition, discard_at=Now() + PATIENCE)
    try:
        runs = _blank_runs(experiment, definition)
        for part in parts:
            with part.opened() as archive:
                _fill(experiment, part, archive, runs)
        with _writing(experiment):
            created = min(part.head.created for part in parts)
            facts = {"owner": owner, "notes": head.notes, "created": created}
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


def _blank_runs(experiment: Experiment, definition: Definition) -> dict[RunKey, Run]:
    """Made before any is read, so that their order is the definition's and not the shards'."""
    conditions = list(experiment.conditions.all())
    blank = {"experiment": experiment, "seed": 0, "software": {}, "status": Status.CANCELLED}
    runs = {
        (position, replicate): Run(condition=conditions[position], replicate=replicate, **blank)
        for position, replicate in all_runs(definition)
    }
    _store(experiment, iter(runs.values()), Run.objects.bulk_create, format.RUNS)
    places = {each.name: each.position for each in conditions}
    for run in runs.values():
        if founder := run.condition.settings.founder_condition:
            run.source = runs[places[founder], run.replicate]
    return runs


def _fill(experiment: Experiment, part: Part, archive: ZipFile, blank: dict[RunKey, Run]) -> None:
    if part.head.share:
        _check_shard(part, archive)
    _store_extensions(experiment, part)
    runs = []
    share = part.head.share.runs if part.head.share else None
    for place, row in run_rows(archive, part.definition, share):
        runs.append(run := blank[row.condition, row.replicate])
        with blaming(place):
            _check_run(row, run.condition)
            if share:
                _check_run_of_shard(row, part)
        with _writing(experiment):
            _store_run(row, run)
    _store(experiment, _robots(archive, runs), _insert_robots, format.ROBOTS)
    _store(experiment, _answers(archive, runs), Answer.objects.bulk_create, format.ANSWERS)
    Comment.objects.bulk_create(
        Comment(experiment=experiment, **vars(row))
        for _, row in rows(archive, format.COMMENTS, format.CommentRow)
    )
    _store_transfers(experiment, archive)
    for line, run in enumerate(runs, 1):
        with blaming(f"{format.RUNS}, line {line}: its champion"):
            _take_in_champion(run)


def _store(
    experiment: Experiment,
    unsaved: Iterator[T],
    insert: Callable[[list[T]], object],
    name: str,
) -> None:
    at_once = ANSWERS_AT_ONCE if name == format.ANSWERS else ROWS_AT_ONCE
    try:
        while batch := list(islice(unsaved, at_once)):
            with _writing(experiment):
                insert(batch)
    except IntegrityError:
        raise InputError(f"{name} lists the same thing twice") from None


def _store_extensions(experiment: Experiment, part: Part) -> None:
    with blaming(f"{format.EXPERIMENT}, line 1"):
        earlier = [Definition.parse(each) for each in part.head.earlier]
        if not all(starmap(plans.is_smaller, pairwise([*earlier, part.definition]))):
            raise InputError("earlier: each should be the next, with fewer or shorter runs")
    for each in earlier:
        experiment.extensions.create(before=each.to_dict())


def _check_shard(part: Part, archive: ZipFile) -> None:
    """The limits on these hold for each file, so many shards could pass them together."""
    members = (archive.NameToInfo.get(name) for name in (format.COMMENTS, format.TRANSFERS))
    if part.head.earlier or any(member.file_size for member in members if member):
        raise InputError("a shard should have no extensions, comments or transfer tests")


def _check_run_of_shard(row: format.RunRow, part: Part) -> None:
    if row.status == Status.CANCELLED:
        raise InputError(f"{part.share.shard} is unfinished")
    if row.seed != part.definition.run_seed(row.condition, row.replicate):
        raise InputError("seed: is not the one that its definition gives it")
    if not row.software.items() <= part.share.software.items():
        raise InputError("software: is not that of its shard")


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
    check = study.robot_check(settings)
    for member in kept:
        check(member.record)
    # No worker here will take up the state that another version of the study wrote.
    if state is not None and row.software[study.name] == catalog.installed_version(study.name):
        own, seed = study.read_state(study.extend(state, settings.generations))
        if (own, seed) != (settings, row.seed):
            raise InputError("state: its settings or seed are not those of its run")


def _store_run(row: format.RunRow, run: Run) -> None:
    for name in format.RunFacts.model_fields:
        setattr(run, name, getattr(row, name))
    run.step = 1
    run.save(force_update=True)
    if row.samples:
        Samples.holding(run.pk, row.history).save(force_insert=True)
    if row.state:
        front = [member.record for member in row.front]
        Checkpoint.objects.create(run=run, state=row.state, front=front)
    Ending.objects.bulk_create(Ending(run=run, **ending.model_dump()) for ending in row.endings)


def _run_at(runs: list[Run], place: int) -> Run:
    if place >= len(runs):
        raise InputError(f"run: there are only {len(runs):,}")
    return runs[place]


def _robots(archive: ZipFile, runs: list[Run]) -> Iterator[tuple[Any, ...]]:
    """The values of `ROBOT_COLUMNS`."""
    checks = {
        each.pk: each.experiment.study.robot_check(each.settings)
        for each in {run.condition for run in runs}
    }
    for place, row in rows(archive, format.ROBOTS, format.RobotRow):
        with blaming(place):
            run = _run_at(runs, row.run)
            checks[run.condition_id](row.record)
        texts = (encode(each) for each in (row.parents, row.metrics, row.genome))
        learned = None if row.learned is None else encode(row.learned)
        yield run.pk, row.number, row.born, row.died, row.score, row.note, *texts, learned


def _insert_robots(robots: list[tuple[Any, ...]]) -> None:
    """Making models of them for `bulk_create` would take longer than storing them."""
    columns, marks = ", ".join(ROBOT_COLUMNS), ", ".join(["%s"] * len(ROBOT_COLUMNS))
    with connection.cursor() as cursor:
        table = Individual._meta.db_table
        cursor.executemany(f"INSERT INTO {table} ({columns}) VALUES ({marks})", robots)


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
        _store(experiment, entries, TransferEntry.objects.bulk_create, format.TRANSFERS)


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

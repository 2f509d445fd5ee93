"""An archive's rows, checked against its definition, and an archive as results."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from io import BytesIO
from zipfile import ZipFile

import orjson

from ... import catalog
from ...core.errors import InputError
from ...core.results import ConditionResult, Kept, Results, RunResult, Status
from ...core.transferring import TransferResult
from ...core.words import listed
from ...definition import Definition
from ...definition.shares import RunKey, all_runs
from ..blame import blaming
from ..lazy_robots import RobotFile
from . import format
from .unpack import rows, unpack


def read_head(archive: ZipFile) -> tuple[format.ExperimentRow, Definition]:
    heads = list(rows(archive, format.EXPERIMENT, format.ExperimentRow))
    if not heads:
        raise InputError(f"{format.EXPERIMENT} is empty")
    place, head = heads[0]
    try:
        with blaming(place):
            return head, _parsed(orjson.dumps(head.definition))
    except InputError as error:
        if absent := _absent_packages(archive):
            raise InputError(f"it needs {listed(absent)}, not installed here ({error})") from None
        raise


@lru_cache(maxsize=1)  # a thousand shards have the same
def _parsed(definition: bytes) -> Definition:
    return Definition.parse(orjson.loads(definition))


def require_whole(head: format.ExperimentRow) -> None:
    if head.share and head.share.total > 1:
        raise InputError(f"it is only {head.share.shard}; join the shards with “evosite import”")


def _absent_packages(archive: ZipFile) -> list[str]:
    used: dict[str, str] = {}
    with suppress(InputError):
        for _, row in rows(archive, format.RUNS, format.RunRow):
            used |= row.software
            if len(used) > format.MAX_PACKAGES:
                break
    return [f"{name} {used[name]}" for name in used if not catalog.installed_version(name)]


def run_rows(
    archive: ZipFile, definition: Definition, share: Sequence[RunKey] | None = None
) -> Iterator[tuple[str, format.RunRow]]:
    """Each run of the definition or share, in order, after the words that say where it stands."""
    whose, expected = ("definition", all_runs(definition)) if share is None else ("shard", share)
    miscounted = InputError(f"{format.RUNS} should have the {whose}'s {len(expected):,} runs")
    count = 0
    for count, (place, row) in enumerate(rows(archive, format.RUNS, format.RunRow), 1):
        if count > len(expected):
            raise miscounted
        position, replicate = expected[count - 1]
        if (row.condition, row.replicate) != (position, replicate):
            name = definition.conditions[position].name
            raise InputError(f"{place}: should be replicate {replicate} of “{name}”")
        yield place, row
    if count < len(expected):
        raise miscounted


def transfer_rows(archive: ZipFile, conditions: int) -> Iterator[format.TransferRow]:
    last = 0
    for place, row in rows(archive, format.TRANSFERS, format.TransferRow):
        if row.number <= last:
            raise InputError(f"{place}: the tests should be in order of number")
        if any(entry.condition >= conditions for entry in row.entries):
            raise InputError(f"{place}: condition: there are only {conditions:,}")
        last = row.number
        yield row


def archived_transfers(data: bytes, conditions: Sequence[str]) -> list[TransferResult]:
    """Of an archive that `read_archive` has accepted."""
    with ZipFile(BytesIO(data)) as archive:
        return [row.record(conditions) for row in transfer_rows(archive, len(conditions))]


def read_archive(data: bytes, origin: str) -> Results:
    """`origin` names the archive in refusals that come later, when its robots are read."""
    robots = _ArchivedRobots(data, origin)
    with unpack(BytesIO(data)) as archive:
        head, definition = read_head(archive)
        require_whole(head)
        runs: dict[int, list[RunResult]] = defaultdict(list)
        for index, (_, row) in enumerate(run_rows(archive, definition)):
            run = RunResult(
                row.replicate,
                row.seed,
                Status(row.status),
                row.history,
                row.generations,
                row.trials,
                row.simulations,
                row.cpu_seconds,
                row.software,
                id=index + 1,
                robots=robots.of_run(index),
            )
            runs[row.condition].append(run)
    conditions = [
        ConditionResult.with_robots(each.name, each.settings, runs[position])
        for position, each in enumerate(definition.conditions)
    ]
    return Results(definition.name, definition.study, definition.seed, conditions)


class _ArchivedRobots(RobotFile[Kept]):
    def __init__(self, data: bytes, origin: str) -> None:
        super().__init__(origin)
        self._data = data

    def _index(self) -> Mapping[Hashable, Mapping[int, Kept]]:
        entries: dict[Hashable, dict[int, Kept]] = defaultdict(dict)
        with ZipFile(BytesIO(self._data)) as archive:
            for _, row in rows(archive, format.ROBOTS, format.RobotRow):
                if row.number in entries[row.run]:
                    raise InputError(f"{format.ROBOTS} lists the same thing twice")
                entries[row.run][row.number] = Kept(row.record, row.died)
        return entries

    def _read(self, entry: Kept) -> Kept:
        return entry

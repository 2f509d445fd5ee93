"""Which archives make up an experiment: one that is whole, or all the shards of one definition."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from glob import escape
from itertools import groupby
from pathlib import Path
from typing import IO, Self
from zipfile import ZipFile

from ...core.errors import InputError
from ...core.words import counted, listed, plural
from ...definition import Definition
from ...definition.shares import RunKey, Shard, all_runs
from ..blame import within
from . import format
from .read import read_head
from .unpack import unpack

UNFINISHED = re.compile(r"\.(\d+)-of-(\d+)\.unfinished$")
MOST_NAMED = 20  # faults in one refusal


def state_file(out: Path, shard: Shard) -> Path:
    """Where a shard keeps its work until it can write `out`."""
    return out.with_name(f"{out.name}.{shard.number}-of-{shard.total}.unfinished")


@dataclass(frozen=True, eq=False)
class Part:
    """An undamaged archive whose head has been read. It is kept closed, as one of thousands."""

    file: IO[bytes] | Path
    head: format.ExperimentRow
    definition: Definition
    checksums: list[int]

    @classmethod
    def of(cls, file: IO[bytes] | Path) -> Self:
        with unpack(file) as archive:
            return cls(file, *read_head(archive), _checksums(archive))

    @contextmanager
    def opened(self) -> Iterator[ZipFile]:
        naming = within(str(self.file)) if isinstance(self.file, Path) else nullcontext()
        with naming, unpack(self.file, members=()) as archive:
            if _checksums(archive) != self.checksums:
                raise InputError("it was replaced during the import")
            yield archive

    @property
    def share(self) -> format.ShareRow:
        assert self.head.share
        return self.head.share


def _checksums(archive: ZipFile) -> list[int]:
    return [member.CRC for member in archive.infolist()]


def experiments_in(paths: Sequence[Path]) -> list[list[Part]]:
    """The parts of each. A refusal names every file at fault, a line each."""
    shards, whole, faults = [], {}, []
    for path in paths:
        try:
            part = _part_at(path)
        except InputError as error:
            faults.append(f"{path}: {error}")
            continue
        if part.head.share:
            shards.append(part)
        else:
            whole[path.resolve()] = part
    if shards:
        faults += faults_of_shards(shards)
    if len(faults) > MOST_NAMED:
        faults[MOST_NAMED:] = [f"and {len(faults) - MOST_NAMED:,} more"]
    if faults:
        raise InputError("\n".join(faults))
    return [*([shards] if shards else []), *([each] for each in whole.values())]


def _part_at(path: Path) -> Part:
    states = [path] if path.exists() else path.parent.glob(f"{escape(path.name)}.*")
    if shard := next(filter(None, map(_shard_kept_in, states)), None):
        raise InputError(f"{shard} is unfinished")
    try:
        path.open("rb").close()
    except OSError as error:
        raise InputError(error.strerror or str(error)) from None
    return Part.of(path)


def _shard_kept_in(state: Path) -> Shard | None:
    found = UNFINISHED.search(state.name)
    return Shard(*map(int, found.groups())) if found else None


def faults_of_shards(shards: Sequence[Part]) -> list[str]:
    """Those that most others agree with count as the right ones."""
    kinds: list[list[Part]] = []
    for part in shards:
        if not (kind := next((each for each in kinds if not _strangeness(part, each[0])), None)):
            kinds.append(kind := [])
        kind.append(part)
    ours = max(kinds, key=len)
    foreign = [
        f"{part.file} does not belong with {ours[0].file}: {_strangeness(part, ours[0])}"
        for kind in kinds
        for part in kind
        if kind is not ours
    ]
    return [*foreign, *(list(_miscounts(ours)) or _misshared(ours))]


def _strangeness(part: Part, usual: Part) -> str:
    if difference := unlike(part.definition, usual.definition):
        return difference
    if part.share.total != usual.share.total:
        return f"it is one of {counted(part.share.total, 'shard')}, not of {usual.share.total}"
    for name in sorted(part.share.software | usual.share.software):
        own, wanted = (each.share.software.get(name, "none") for each in (part, usual))
        if own != wanted:
            return f"its version of {name} is {own}, not {wanted}"
    return ""


def unlike(definition: Definition, usual: Definition) -> str:
    """The first way in which it differs, in words; "" if there is none."""
    if definition is usual:
        return ""
    for (what, own), (_, wanted) in zip(_facts(definition), _facts(usual), strict=False):
        if own != wanted:
            values = f"is {own}, not {wanted}"
            return f"its definition's {what} {values if len(values) < 200 else 'differs'}"
    return ""


def _facts(definition: Definition) -> Iterator[tuple[str, object]]:
    yield "study", definition.study.name
    yield "seed", definition.seed
    yield "number of conditions", len(definition.conditions)
    for place, each in enumerate(definition.conditions, 1):
        yield f"condition {place}", f"“{each.name}”"
        yield f"number of replicates in “{each.name}”", each.replicates
        for key in type(each.settings).model_fields:
            yield f"{key} in “{each.name}”", getattr(each.settings, key)
    yield "list of factors", list(definition.factors)
    yield "name", f"“{definition.name}”"


def _miscounts(shards: Sequence[Part]) -> Iterator[str]:
    total, files = shards[0].share.total, defaultdict(list)
    for part in shards:
        files[part.share.number].append(str(part.file))
    for number, names in sorted(files.items()):
        if len(names) > 1:
            yield f"{Shard(number, total)} is doubled: {listed(names)}"
    absent = set(range(1, total + 1)) - files.keys()
    folders = {part.file.parent for part in shards if isinstance(part.file, Path)}
    begun = {_shard_kept_in(state) for each in folders for state in each.glob("*.unfinished")}
    unfinished = {number for number in absent if (number, total) in begun}
    for numbers, word in ((unfinished, "unfinished"), (absent - unfinished, "missing")):
        if numbers:
            are = "is" if len(numbers) == 1 else "are"
            yield f"{plural(len(numbers), 'shard')} {_ranges(numbers)} of {total} {are} {word}"


def _ranges(numbers: set[int]) -> str:
    """As in "2,5-7", which `sbatch --array` takes."""
    stretches = groupby(enumerate(sorted(numbers)), key=lambda pair: pair[1] - pair[0])
    rows = ([number for _, number in stretch] for _, stretch in stretches)
    return ",".join(f"{row[0]}-{row[-1]}" if row[1:] else str(row[0]) for row in rows)


def _misshared(shards: Sequence[Part]) -> list[str]:
    """The split is not computed again, so shards outlast a change in how costs are estimated."""
    definition = shards[0].definition
    held = Counter[RunKey](run for part in shards for run in part.share.runs)
    wanted = all_runs(definition)
    if strays := held.keys() - wanted:
        culprits = (part for part in shards if strays.intersection(part.share.runs))
        return [f"{part.file} holds a run that its definition lacks" for part in culprits]
    return [
        f"replicate {replicate} of “{definition.conditions[position].name}” is in "
        f"{counted(count, 'shard')}; were all made by one version of Evosite?"
        for position, replicate in wanted
        if (count := held[position, replicate]) != 1
    ]

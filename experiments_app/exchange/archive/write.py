"""Writing an archive, piece by piece so that memory stays flat."""

import hashlib
from collections import ChainMap
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import Any

import orjson
from django.db.models import ExpressionWrapper, F, QuerySet, Sum, TextField
from django.db.models.functions import Length

from ...lab import catalog
from ...lab.core.errors import InputError
from ...lab.core.records import Json
from ...lab.definition.shares import Shard
from ...lab.files.archive import format
from ...models import Answer, Checkpoint, Ending, Experiment, Individual, Run, Samples
from ...models.experiments import UNFINISHED
from ...models.fields import ExactJSONField, encode
from ...reading.transfers import StoredTest
from .. import export

ROBOTS_AT_ONCE, ANSWERS_AT_ONCE = 1_000, 20
ROW_BYTES, MANIFEST_BYTES = 100, 1_000
AS_LINE = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE
TOO_LARGE = (
    "This experiment is too large for an archive: it has {}, and the limit is {}. "
    "Download its export instead, or move the whole site with “evosite backup”."
)


def archive_of(experiment: Experiment, shard: Shard | None = None) -> Iterator[bytes]:
    """It is refused, or breaks off, rather than end as a file that no Evosite would import."""
    sealed = export.sealer(experiment)
    export.require_settled(experiment)
    runs = list(
        experiment.runs.prefetch_related("condition").order_by("condition__position", "replicate")
    )
    if any(run.status in UNFINISHED for run in runs):
        raise InputError("An archive can be made once every run has finished or been cancelled.")
    _check_size(experiment)
    earlier = list(experiment.extensions.values_list("before", flat=True))
    head = {
        "definition": experiment.definition().to_dict(),
        "earlier": earlier[-format.MAX_EXTENSIONS :],
        "notes": experiment.notes,
        "created": experiment.created,
        **({"share": _share(experiment, shard, runs)} if shard else {}),
    }
    answered = Answer.objects.exclude(data=None)
    pages: dict[str, Iterable[Sequence[Json]]] = {
        format.EXPERIMENT: [[head]],
        format.RUNS: _run_pages(runs),
        format.ROBOTS: _pages_of_runs(
            runs, Individual.objects.all(), format.RobotRow, ROBOTS_AT_ONCE
        ),
        format.ANSWERS: _pages_of_runs(runs, answered, format.AnswerRow, ANSWERS_AT_ONCE),
        format.COMMENTS: [list(experiment.comments.values(*format.CommentRow.model_fields))],
        format.TRANSFERS: _transfer_pages(experiment),
    }
    contents = _Contents()
    files = {name: contents.lines(name, each) for name, each in pages.items()}
    manifest = sealed(_manifest(experiment, runs, contents.digests))
    return export.zipped(files | {format.MANIFEST: manifest})


def _share(experiment: Experiment, shard: Shard, runs: list[Run]) -> Json:
    conditions = experiment.conditions.all()
    installed = [catalog.software(experiment.study, each.settings) for each in conditions]
    return shard._asdict() | {
        "runs": [(run.condition.position, run.replicate) for run in runs],
        "software": dict(ChainMap(*(run.software for run in runs), *installed)),
    }


def _check_size(experiment: Experiment) -> None:
    """From the stored texts, which are nearly all of an archive, and a little for each row."""
    size = 0
    for model, member, texts in (
        (Individual, format.ROBOTS, ("genome", "learned", "metrics", "parents", "note")),
        (Answer, format.ANSWERS, ("data", "options")),
        (Checkpoint, None, ("state", "front")),
        (Ending, None, ("snapshot",)),
        (Samples, None, ("values",)),
    ):
        rows = model._default_manager.filter(run__experiment=experiment)
        count = rows.count()
        if member and count > (limit := format.MAX_ROWS[member]):
            noun = member.removesuffix(".jsonl")
            raise InputError(TOO_LARGE.format(f"{count:,} {noun}", f"{limit:,}"))
        lengths = rows.aggregate(**{f"{t}_length": Sum(Length(t), default=0) for t in texts})
        size += sum(lengths.values()) + count * ROW_BYTES
    if size > format.MAX_UNPACKED_BYTES:
        raise _too_many_bytes(size, format.MAX_UNPACKED_BYTES)


def _too_many_bytes(size: int, limit: int) -> InputError:
    return InputError(TOO_LARGE.format(f"at least {size / 1e6:,.0f} MB", f"{limit / 1e6:,.0f} MB"))


class _Contents:
    """The exact size and the digests of what has been written."""

    def __init__(self) -> None:
        self.size = 0
        self.digests: dict[str, str] = {}

    def lines(self, name: str, pages: Iterable[Sequence[Json]]) -> Iterator[bytes]:
        digest = hashlib.sha256()
        for page in pages:
            lines = [orjson.dumps(row, option=AS_LINE) for row in page]
            self.size += len(data := b"".join(lines))
            if self.size + MANIFEST_BYTES > format.MAX_UNPACKED_BYTES:
                raise _too_many_bytes(self.size, format.MAX_UNPACKED_BYTES)
            if (longest := max(map(len, lines), default=0)) >= format.MAX_LINE_BYTES:
                raise _too_many_bytes(longest, format.MAX_LINE_BYTES)
            digest.update(data)
            yield data
        self.digests[name] = digest.hexdigest()


def _manifest(experiment: Experiment, runs: list[Run], digests: dict[str, str]) -> Iterator[str]:
    """It comes last, so a download that mixes two states of the experiment is left without one."""
    began_with = {(run.pk, run.step, run.status) for run in runs}
    if set(experiment.runs.values_list("pk", "step", "status")) != began_with:
        raise InputError("The experiment changed while its archive was being written.")
    yield encode({"format": format.FORMAT, "version": format.VERSION, "sha256": digests})


def _run_pages(runs: list[Run]) -> Iterator[list[Json]]:
    for run, history in Samples.beside(runs):
        checkpoint = Checkpoint.objects.filter(run=run).values("state", "front").first()
        endings = run.endings.order_by("generations").values(*format.EndingRow.model_fields)
        yield [
            {
                "condition": run.condition.position,
                **{name: getattr(run, name) for name in format.RunFacts.model_fields},
                "columns": history.columns,
                "samples": history.values,
                **(checkpoint or {"state": None, "front": []}),
                "endings": list(endings)[-format.MAX_EXTENSIONS :],
            }
        ]


def _transfer_pages(experiment: Experiment) -> Iterator[list[Json]]:
    """A test that is under way arrives as a cancelled one."""
    for transfer in experiment.transfers.all():
        entries = [
            {name: getattr(entry, name) for name in format.EntryRow.model_fields}
            | {"condition": entry.condition.position}
            for entry in StoredTest(transfer).entries
        ]
        facts = {name: getattr(transfer, name) for name in ("number", "created", "columns")}
        yield [facts | {"entries": entries}]


def _pages_of_runs(
    runs: list[Run], stored: QuerySet[Any], row: type[format.Row], size: int
) -> Iterator[list[Json]]:
    """Stored JSON goes out as the text that it is."""
    names = [name for name in row.model_fields if name != "run"]
    texts = [
        name for name in names if isinstance(stored.model._meta.get_field(name), ExactJSONField)
    ]
    columns = [ExpressionWrapper(F(name), TextField()) if name in texts else name for name in names]
    # By key alone. Told the run too, SQLite would search all of its rows for every page.
    values = stored.order_by("pk").values_list(*columns)
    for place, run in enumerate(runs):
        keys = sorted(stored.filter(run=run).order_by().values_list("pk", flat=True))
        for start in range(0, len(keys), size):
            found = values.filter(pk__in=keys[start : start + size])
            page = [dict(zip(("run", *names), (place, *each), strict=True)) for each in found]
            for fields, name in product(page, texts):
                fields[name] = orjson.Fragment(fields[name] or "null")
            yield page

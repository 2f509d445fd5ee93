"""Writing an archive, piece by piece so that memory stays flat."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.db.models import QuerySet

from .. import export
from ..lab.errors import InputError
from ..lab.records import Json
from ..models import Checkpoint, Experiment, Run, Samples
from ..models.experiments import UNFINISHED
from ..models.fields import encode
from . import format

ROBOTS_AT_ONCE, ANSWERS_AT_ONCE = 1_000, 20


def archive_of(experiment: Experiment) -> Iterator[bytes]:
    runs = list(experiment.runs.order_by("condition__position", "replicate"))
    if any(run.status in UNFINISHED for run in runs):
        raise InputError("An archive can be made once every run has finished or been cancelled.")
    head = {
        "definition": experiment.definition().to_dict(),
        "notes": experiment.notes,
        "created": experiment.created,
    }
    pages: dict[str, Iterable[Sequence[Json]]] = {
        format.EXPERIMENT: [[head]],
        format.RUNS: _run_pages(experiment, runs),
        format.ROBOTS: _pages_of_runs(runs, "individuals", format.RobotRow, ROBOTS_AT_ONCE),
        format.ANSWERS: _pages_of_runs(runs, "answers", format.AnswerRow, ANSWERS_AT_ONCE),
        format.COMMENTS: [list(experiment.comments.values(*format.CommentRow.model_fields))],
    }
    digests: dict[str, str] = {}
    files = {name: _lines(name, each, digests) for name, each in pages.items()}
    return export.zipped(files | {format.MANIFEST: _manifest(experiment, runs, digests)})


def _lines(name: str, pages: Iterable[Sequence[Json]], digests: dict[str, str]) -> Iterator[str]:
    digest = hashlib.sha256()
    for page in pages:
        text = "".join(f"{encode(row)}\n" for row in page)
        digest.update(text.encode())
        yield text
    digests[name] = digest.hexdigest()


def _manifest(experiment: Experiment, runs: list[Run], digests: dict[str, str]) -> Iterator[str]:
    """It comes last, so a download that mixes two states of the experiment is left without one."""
    began_with = {(run.pk, run.step, run.status) for run in runs}
    if set(experiment.runs.values_list("pk", "step", "status")) != began_with:
        raise InputError("The experiment changed while its archive was being written.")
    yield encode({"format": format.FORMAT, "version": format.VERSION, "sha256": digests})


def _run_pages(experiment: Experiment, runs: list[Run]) -> Iterator[list[Json]]:
    positions = dict(experiment.conditions.values_list("pk", "position"))
    for run in runs:
        history = Samples.history_of(run.pk)
        checkpoint = Checkpoint.objects.filter(run=run).values("state", "front").first()
        yield [
            {
                "condition": positions[run.condition_id],
                **{name: getattr(run, name) for name in format.RunFacts.model_fields},
                "columns": history.columns,
                "samples": history.values,
                **(checkpoint or {"state": None, "front": []}),
            }
        ]


def _pages_of_runs(
    runs: list[Run], relation: str, row: type[format.Row], size: int
) -> Iterator[list[Json]]:
    fields = [name for name in row.model_fields if name != "run"]
    for place, run in enumerate(runs):
        rows: QuerySet[Any] = getattr(run, relation).order_by("pk")
        keys = list((rows.exclude(data=None) if "data" in fields else rows).values_list("pk"))
        for start in range(0, len(keys), size):
            page = rows.filter(pk__in=[pk for (pk,) in keys[start : start + size]])
            yield [{"run": place, **values} for values in page.values(*fields)]

"""An experiment as tidy files, written piece by piece so that memory stays flat."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import fields

from django.db.models import F
from django.utils.encoding import force_bytes
from zipstream import ZIP_DEFLATED, ZipStream

from ..lab.core import blind, records
from ..lab.core.errors import InputError
from ..lab.core.results import History, with_stored
from ..lab.definition import Definition
from ..lab.files import transfers
from ..lab.files.export import columns, write
from ..models import Experiment, Individual, Run, Samples
from ..models.transfers import TransferEntry
from ..reading.for_analysis import results_with, run_result
from ..reading.transfers import StoredTest

PAGE = 500  # robots read at once
BY_RUN = ("run__condition__position", "run__replicate")


def files(
    experiment: Experiment, definition: Definition, is_blind: bool = False
) -> dict[str, Iterator[str]]:
    """The text of each file, read only when iterated. `definition` may be a blind one."""
    sealed = sealer(experiment)
    runs = sorted(
        experiment.runs.prefetch_related("condition"),
        key=lambda run: (run.condition.name, run.replicate),
    )
    texts = (
        iter([definition.to_toml()]),
        _runs_csv(experiment, runs, is_blind),
        _samples_csv(experiment, runs),
        _individuals_csv(experiment, runs),
    )
    named = dict(zip(columns.NAMES, texts, strict=True))
    if experiment.transfers.exists():
        named[transfers.NAME] = _transfers_csv(experiment, is_blind)
    return {name: sealed(text) for name, text in named.items()}


def require_settled(experiment: Experiment) -> None:
    if experiment.runs.filter(rewinding=True).exists():
        raise InputError("Discarded results are still being removed. Try again in a moment.")


def sealer(experiment: Experiment) -> Callable[[Iterator[str]], Iterator[str]]:
    """Makes a file fail before its end if results have been taken away since this call.

    A download then breaks off, where it would otherwise look whole and lack rows. One transaction
    would avoid that, but a slow reader could hold it open for hours.
    """
    edition = Experiment.objects.filter(pk=experiment.pk).values_list("edition", flat=True)
    began_with = edition.first()

    def sealed(chunks: Iterator[str]) -> Iterator[str]:
        yield from chunks
        if began_with is None or edition.first() != began_with:
            raise InputError("The experiment was deleted or changed while it was being exported.")

    return sealed


def zipped(contents: Mapping[str, Iterator[str] | Iterator[bytes]]) -> Iterator[bytes]:
    archive = ZipStream(compress_type=ZIP_DEFLATED, compress_level=1)
    for name, chunks in contents.items():
        archive.add(map(force_bytes, chunks), name)
    return iter(archive)


def _runs_csv(experiment: Experiment, runs: list[Run], is_blind: bool) -> Iterator[str]:
    last_samples = {
        run.pk: History(history.columns, history.values[-1:].copy())
        for run, history in Samples.beside(runs)
    }
    results = results_with(experiment, runs, last_samples)
    yield from write.runs_csv(blind.results(results) if is_blind else results)


def _samples_csv(experiment: Experiment, runs: list[Run]) -> Iterator[str]:
    stored = Samples.objects.filter(run__experiment=experiment).order_by(*BY_RUN)
    metrics = with_stored(experiment.metrics, stored.values_list("columns", flat=True))
    samples = ((run.condition.name, run_result(run, each)) for run, each in Samples.beside(runs))
    yield from write.samples_csv(metrics, samples)


def _transfers_csv(experiment: Experiment, is_blind: bool) -> Iterator[str]:
    entries = TransferEntry.objects.filter(transfer__experiment=experiment).exclude(number=None)
    keys = list(entries.values_list("stored", flat=True).first() or ())
    tests = (StoredTest(each, is_blind).result for each in experiment.transfers.all())
    yield from transfers.transfers_csv(keys, tests)


def _individuals_csv(experiment: Experiment, runs: list[Run]) -> Iterator[str]:
    settings = [each.settings for each in experiment.conditions.all()]
    # A run's robots all have the same metrics, so its champion can speak for them.
    champions = Individual.objects.filter(run__experiment=experiment, number=F("run__champion"))
    stored = champions.order_by(*BY_RUN).values_list("metrics", flat=True)
    metrics = with_stored(experiment.study.robot_metrics_of(settings), stored)
    yield from write.individuals_csv(metrics, _individuals(runs))


def _individuals(runs: list[Run]) -> Iterator[tuple[str, int, records.Individual, int | None]]:
    # Plain rows, since model instances would take longer to make than the table.
    rows = Individual.objects.values_list("died", *(f.name for f in fields(records.Individual)))
    for run in runs:
        unread = of_run = rows.filter(run=run.pk)
        while True:
            page = [(records.Individual(*values), died) for died, *values in unread[:PAGE]]
            yield from ((run.condition.name, run.replicate, *each) for each in page)
            if len(page) < PAGE:
                break
            unread = of_run.filter(number__gt=page[-1][0].number)

"""An experiment as tidy files, written piece by piece so that memory stays flat."""

from collections.abc import Callable, Iterator

from zipstream import ZIP_DEFLATED, ZipStream

from ..lab.analysis import tables
from ..lab.core import blind, records
from ..lab.core.errors import InputError
from ..lab.core.results import History
from ..lab.definition import Definition
from ..models import Experiment, Run, Samples
from ..reading.for_analysis import results_with, run_result

PAGE = 500  # robots read at once
NAMES = ("definition.toml", "runs.csv", "samples.csv", "individuals.csv")


def files(
    experiment: Experiment, definition: Definition, is_blind: bool = False
) -> dict[str, Iterator[str]]:
    """The text of each file, read only when iterated. `definition` may be a blind one."""
    study, sealed = experiment.study, sealer(experiment)
    runs = sorted(
        experiment.runs.prefetch_related("condition"),
        key=lambda run: (run.condition.name, run.replicate),
    )
    samples = ((run.condition.name, run_result(run, Samples.history_of(run.pk))) for run in runs)
    texts = (
        iter([definition.to_toml()]),
        _runs_csv(experiment, runs, is_blind),
        tables.samples_csv(study, samples),
        tables.individuals_csv(study, _individuals(runs)),
    )
    return dict(zip(NAMES, map(sealed, texts), strict=True))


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


def zipped(contents: dict[str, Iterator[str]]) -> Iterator[bytes]:
    archive = ZipStream(compress_type=ZIP_DEFLATED, compress_level=1)
    for name, chunks in contents.items():
        archive.add(map(str.encode, chunks), name)
    return iter(archive)


def _runs_csv(experiment: Experiment, runs: list[Run], is_blind: bool) -> Iterator[str]:
    last_samples = {}
    for run in runs:
        history = Samples.history_of(run.pk)
        last_samples[run.pk] = History(history.columns, history.values[-1:].copy())
    results = results_with(experiment, runs, last_samples)
    yield from tables.runs_csv(blind.results(results) if is_blind else results)


def _individuals(runs: list[Run]) -> Iterator[tuple[str, int, records.Individual, int | None]]:
    for run in runs:
        after = -1
        while page := list(run.individuals.filter(number__gt=after)[:PAGE]):
            for robot in page:
                yield run.condition.name, run.replicate, robot.record, robot.died
            after = page[-1].number

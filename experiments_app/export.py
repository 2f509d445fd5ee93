"""An experiment as tidy files, written piece by piece so that memory stays flat."""

from collections.abc import Iterator
from pathlib import Path

from zipstream import ZIP_DEFLATED, ZipStream

from .lab import records
from .lab.analysis import tables
from .lab.definition import Definition
from .lab.results import History
from .models import Experiment, Run, Samples
from .results import results_with, run_result

PAGE = 500  # robots read at once


def files(experiment: Experiment, definition: Definition) -> dict[str, Iterator[str]]:
    """The text of each file, read only when iterated. `definition` may be a blind one."""
    study = experiment.study
    runs = sorted(
        experiment.runs.prefetch_related("condition"),
        key=lambda run: (run.condition.name, run.replicate),
    )
    samples = ((run.condition.name, run_result(run, Samples.history_of(run.pk))) for run in runs)
    return {
        "definition.toml": iter([definition.to_toml()]),
        "runs.csv": _runs_csv(experiment, runs),
        "samples.csv": tables.samples_csv(study, samples),
        "individuals.csv": tables.individuals_csv(study, _individuals(runs)),
    }


def write_folder(experiment: Experiment, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, chunks in files(experiment, experiment.definition()).items():
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            file.writelines(chunks)


def zipped(contents: dict[str, Iterator[str]]) -> Iterator[bytes]:
    archive = ZipStream(compress_type=ZIP_DEFLATED, compress_level=1)
    for name, chunks in contents.items():
        archive.add(map(str.encode, chunks), name)
    return iter(archive)


def _runs_csv(experiment: Experiment, runs: list[Run]) -> Iterator[str]:
    last_samples = {}
    for run in runs:
        history = Samples.history_of(run.pk)
        last_samples[run.pk] = History(history.columns, history.values[-1:].copy())
    yield from tables.runs_csv(results_with(experiment, runs, last_samples))


def _individuals(runs: list[Run]) -> Iterator[tuple[str, int, records.Individual, int | None]]:
    for run in runs:
        after = -1
        while page := list(run.individuals.filter(number__gt=after)[:PAGE]):
            for robot in page:
                yield run.condition.name, run.replicate, robot.record, robot.died
            after = page[-1].number

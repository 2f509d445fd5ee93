"""An export's tidy tables: streamed as CSV, and as pandas DataFrames for notebooks."""

import csv
import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import orjson

from ..core.errors import InputError
from ..core.records import Individual
from ..core.results import COUNTERS, Results, RunResult, Status
from ..core.study import Study
from .versions import software_text

if TYPE_CHECKING:
    from pandas import DataFrame

ROWS_PER_CHUNK = 500
# A spreadsheet runs a cell that starts with one of these as a formula, unless "'" comes first.
# Names that start with "'" get one too, so that reading can always take one off.
GUARDED = ("=", "+", "-", "@", "\t", "\r", "\n", "'")


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return f"'{value}" if value.startswith(GUARDED) else value
    if isinstance(value, float):
        return str(value).removesuffix(".0") if np.isfinite(value) else None
    return value


def csv_text(rows: Iterable[Sequence[Any]]) -> str:
    """Whole numbers have no ".0", undefined ones are empty, and text is safe in a spreadsheet."""
    text = io.StringIO()
    # Only the default line end makes the writer quote both kinds of line break in a cell.
    writer = csv.writer(text)
    for row in rows:
        writer.writerow(map(_cell, row))
        text.seek(text.tell() - len("\r\n"))
        text.write("\n")
        text.truncate()
    return text.getvalue()


def _chunks(header: Sequence[str], rows: Iterator[Sequence[Any]]) -> Iterator[str]:
    yield csv_text([header])
    while chunk := csv_text(islice(rows, ROWS_PER_CHUNK)):
        yield chunk


def runs_csv(results: Results) -> Iterator[str]:
    """A row per run. Only a finished run has final metrics."""
    keys = [metric.key for metric in results.study.metrics]
    facts = ("replicate", "seed", "status", "generations", "trials", "simulations")

    def row(name: str, run: RunResult) -> list[Any]:
        ended = run.status == Status.FINISHED and len(run.history)
        last = dict(zip(run.history.columns, run.history.values[-1], strict=True)) if ended else {}
        known = (getattr(run, fact) for fact in facts)
        return [name, *known, round(run.cpu_seconds, 3), *map(last.get, keys), software_text(run)]

    rows = (row(each.name, run) for each in results.conditions for run in each.runs)
    return _chunks(["condition", *facts, "cpu_seconds", *keys, "software"], rows)


def samples_csv(study: Study[Any], runs: Iterable[tuple[str, RunResult]]) -> Iterator[str]:
    """A row per sample, from (condition name, run) in the order wanted."""
    columns = [*COUNTERS, *(metric.key for metric in study.metrics)]
    yield csv_text([["condition", "replicate", *columns]])
    for name, run in runs:
        if not len(run.history):
            continue
        # orjson writes an array's numbers many times faster than Python, and as exactly.
        table = np.column_stack([run.history[column] for column in columns])
        text = orjson.dumps(np.ascontiguousarray(table), option=orjson.OPT_SERIALIZE_NUMPY).decode()
        text = text.replace(".0,", ",").replace(".0]", "]").replace("null", "")
        start = csv_text([[name, run.replicate, None]]).removesuffix("\n")
        yield start + text[2:-2].replace("],[", f"\n{start}") + "\n"


def individuals_csv(
    study: Study[Any], rows: Iterable[tuple[str, int, Individual, int | None]]
) -> Iterator[str]:
    """A row per robot, from (condition name, replicate, robot, generation of death)."""
    first = ["condition", "replicate", "number", "born", "died", "parents", "score"]
    last = ["note", "genome", "learned"]
    keys = [metric.key for metric in study.robot_metrics if metric.key not in first + last]

    def row(name: str, replicate: int, robot: Individual, died: int | None) -> list[Any]:
        return [
            *(name, replicate, robot.number, robot.born, died),
            " ".join(map(str, robot.parents)),
            robot.score,
            *map(robot.metrics.get, keys),
            robot.note,
            orjson.dumps(robot.genome).decode(),
            None if robot.learned is None else orjson.dumps(robot.learned).decode(),
        ]

    return _chunks([*first, *keys, *last], (row(*each) for each in rows))


def runs_table(source: Results | Path | str) -> "DataFrame":
    """`runs.csv`, of results in memory or of an export's folder or zip."""
    if isinstance(source, Results):
        return _read(io.StringIO("".join(runs_csv(source))))
    return _read_export(Path(source), "runs.csv")


def samples_table(source: Results | Path | str) -> "DataFrame":
    """`samples.csv`, of results in memory or of an export's folder or zip."""
    if isinstance(source, Results):
        runs = ((each.name, run) for each in source.conditions for run in each.runs)
        return _read(io.StringIO("".join(samples_csv(source.study, runs))))
    return _read_export(Path(source), "samples.csv")


def individuals_table(export: Path | str) -> "DataFrame":
    """`individuals.csv` of an export's folder or zip."""
    return _read_export(Path(export), "individuals.csv")


def _read_export(export: Path, name: str) -> "DataFrame":
    if (export / name).is_file():
        return _read(export / name)
    if zipfile.is_zipfile(export):
        with zipfile.ZipFile(export) as archive:
            for member in archive.namelist():
                if Path(member).name == name:
                    with archive.open(member) as file:
                        return _read(file)
    raise InputError(f"{export}: not an export, which is a folder or zip that holds {name}")


def _read(file: Any) -> "DataFrame":
    import pandas as pd

    table = pd.read_csv(
        file,
        encoding="utf-8-sig",
        dtype={"condition": str, "parents": str},  # a condition may be named "1" or "NA"
        keep_default_na=False,
        na_values=[""],
    )
    table["condition"] = table["condition"].str.removeprefix("'")
    return table

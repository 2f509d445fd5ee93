"""Which runs count, and their numbers. The run is the unit of every statistic."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from ..core.errors import InputError
from ..core.records import Metric
from ..core.results import Results, RunResult, Status

Floats = NDArray[np.float64]
Whole = NDArray[np.int64]

ALPHA = 0.05
UNFINISHED = (Status.QUEUED, Status.RUNNING, Status.PAUSED)


def find_metric(results: Results, metric: Metric | str) -> Metric:
    if isinstance(metric, Metric):
        return metric
    known = {each.key: each for each in results.metrics}
    if metric not in known:
        raise InputError(f"there is no metric “{metric}”; the metrics are {', '.join(known)}")
    return known[metric]


def finished(runs: Iterable[RunResult]) -> list[RunResult]:
    return [run for run in runs if run.status == Status.FINISHED and run.history.last]


def final_values(runs: Iterable[RunResult], key: str) -> tuple[list[RunResult], Floats]:
    """The finished runs that end with a value of the metric, and those values."""
    done = finished(runs)
    values = np.array([run.history.last.get(key, np.nan) for run in done])
    defined = np.isfinite(values)
    return list(compress(done, defined.tolist())), values[defined]


def aligned(runs: Sequence[RunResult], column: str, generations: Floats) -> Floats:
    """A row per run and a column per generation; NaN where a run has no such sample."""
    table = np.full((len(runs), len(generations)), np.nan)
    sampled = None
    for row, run in zip(table, runs, strict=True):
        own = run.history["generation"]
        if own.tobytes() != sampled:  # most runs were sampled like the one before
            sampled, places = own.tobytes(), own.searchsorted(generations)
            found = own.take(places, mode="clip") == generations
            places = places[found]
        row[found] = run.history[column][places]
    return table


def shared_generations(runs: Sequence[RunResult]) -> Floats:
    """The sampled generations that all of these runs have reached."""
    return min((run.history for run in runs), key=len)["generation"]


def left_out(runs: Collection[RunResult], used: Collection[RunResult] = ()) -> str:
    """Count in words the runs that were not used, as in "2 unfinished, 1 failed"."""
    if len(used) == len(runs):
        return ""
    counts = Counter(run.status for run in runs)
    counts.subtract(run.status for run in used)
    reasons = {
        "unfinished": sum(counts[status] for status in UNFINISHED),
        "failed": counts[Status.FAILED],
        "cancelled": counts[Status.CANCELLED],
        "without a value": counts[Status.FINISHED],
    }
    return ", ".join(f"{count:,} {reason}" for reason, count in reasons.items() if count)

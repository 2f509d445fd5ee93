"""How long `lab.load` takes on exports of the two papers' sizes, in CPU time."""

import shutil
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np
import pandas  # noqa: F401  its import is not what is measured

from experiments_app import lab
from experiments_app.lab.core.results import COUNTERS, ConditionResult, History, Kept, RunResult
from experiments_app.lab.core.sampling import next_sampled
from experiments_app.lab.files.export.columns import DEFINITION, NAMES
from experiments_app.lab.files.export.write import table_csv

T = TypeVar("T")

WALKERS = {"engine": "mujoco", "population": 8, "trial_seconds": 1, "learning_trials": 4}
# Each study's settings for a short real run, and the runs, generations and robots to make of it.
SIZES = {"grasping": ({}, 700, 1_000_000, 45), "locomotion": (WALKERS, 20, 30, 1_550)}


def enlarged(run: RunResult, replicate: int, generations: int, robots: int) -> RunResult:
    """With random metrics, and copies of its robots."""
    at = [0]
    while at[-1] < generations - 1:
        at.append(next_sampled(at[-1] + 1, generations))
    values = np.random.default_rng(replicate).random((len(at), len(run.history.columns)))
    values[:, : len(COUNTERS)] = [[each, each, each, robots - 1] for each in at]
    real = [kept.robot for kept in run.robots.values()]
    copies = {n: Kept(replace(real[n % len(real)], number=n)) for n in range(robots)}
    history = History(run.history.columns, values)
    return replace(
        run, replicate=replicate, generations=generations, history=history, robots=copies
    )


def generate(study: str, folder: Path) -> str:
    settings, runs, generations, robots = SIZES[study]
    values = {"study": study, "settings": settings | {"generations": 1}}
    results = lab.run(lab.Definition.parse(values))
    (condition,) = results.conditions
    many = [enlarged(condition.runs[0], k, generations, robots) for k in range(1, runs + 1)]
    results = replace(results, conditions=[ConditionResult("Default", condition.settings, many)])
    folder.mkdir()
    (folder / DEFINITION).write_text(lab.Definition.parse(values | {"replicates": runs}).to_toml())
    for name in NAMES[1:]:
        (folder / name).write_text("".join(table_csv(results, name)), "utf-8")
    size = sum(file.stat().st_size for file in folder.iterdir())
    print(f"{study}: {runs:,} runs, {runs * robots:,} robots, {size / 1e6:.0f} MB unpacked")
    return shutil.make_archive(str(folder), "zip", folder)


def timed(label: str, work: Callable[[], T]) -> T:
    started = time.process_time()
    result = work()
    print(f"  {label}: {time.process_time() - started:.2f} s")
    return result


def measure(export: str) -> None:
    results = timed("load", lambda: lab.load(export))
    timed("champions", results.champions)
    timed("champions again", results.champions)
    timed("every robot", results.robots)
    timed("individuals_table", lambda: lab.tables.individuals_table(results))
    timed("samples_table", lambda: lab.tables.samples_table(results))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name in SIZES:
            measure(generate(name, Path(scratch, name)))

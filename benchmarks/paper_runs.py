"""The runs of the `walkers-paper` preset, one at a time, kept as small tables.

    uv run python -m benchmarks.paper_runs [--condition NAME] [--workers N] [--out DIR]

A learning run takes CPU-hours, so the tables are kept in the repository. The command skips runs
that have theirs, and continues an unfinished one from its checkpoint, on any machine.
"""

import argparse
import gzip
import os
import time
from concurrent.futures import Executor, ProcessPoolExecutor
from dataclasses import asdict
from pathlib import Path

import orjson

from experiments_app.lab import catalog, runner
from experiments_app.lab.core.records import Individual, Job, Json, Sample
from experiments_app.lab.core.results import ConditionResult, History, Results, RunResult, Status
from experiments_app.lab.definition import Definition
from experiments_app.lab.files.export import write

TABLES = Path(__file__).parents[1] / "docs" / "results" / "walkers-paper"
POPULATION = "population.csv.gz"  # the robots that were alive at the end
PAPER = Definition.from_preset("walkers-paper")


def folder_of(tables: Path, condition: str, replicate: int) -> Path:
    arm = "evolution" if condition == PAPER.conditions[0].name else "learning"
    return tables / f"{arm}-{replicate:02}"


def timed(job: Job) -> tuple[Json, float]:
    started = time.process_time()
    return runner.finish(PAPER.study, job, 60), time.process_time() - started


def complete(position: int, replicate: int, folder: Path, workers: Executor) -> None:
    study, condition = PAPER.study, PAPER.conditions[position]
    seed, software = (
        PAPER.run_seed(position, replicate),
        catalog.software(study, condition.settings),
    )
    checkpoint = folder / "checkpoint.json.gz"
    if checkpoint.exists():
        run = orjson.loads(gzip.decompress(checkpoint.read_bytes()))
        if run["software"] != software:
            raise SystemExit(f"{checkpoint} needs {run['software']}; delete it to start afresh")
    else:
        state = study.start(condition.settings, seed, None)
        run = {"software": software, "state": state, "samples": [], "alive": [], "cpu_seconds": 0}

    while jobs := study.jobs(run["state"]):
        outcomes, seconds = zip(*workers.map(timed, jobs), strict=True)
        step = study.absorb(run["state"], outcomes)
        robots = [*run["alive"], *map(asdict, step.individuals)]
        run |= {
            "state": step.state,
            "samples": [*run["samples"], *map(asdict, step.samples)],
            "alive": [robot for robot in robots if robot["number"] not in step.deaths],
            "cpu_seconds": run["cpu_seconds"] + sum(seconds),
            "counters": [step.generations, step.trials, step.simulations],
        }
        replace(checkpoint, gzip.compress(orjson.dumps(run)))
        print(f"{folder.name}: {step.generations} generations, {run['cpu_seconds']:.0f} CPU-s")

    history = History().extended([Sample(**sample) for sample in run["samples"]])
    result = RunResult(
        replicate, seed, Status.FINISHED, history, *run["counters"], run["cpu_seconds"], software
    )
    alive = ((condition.name, replicate, Individual(**robot), None) for robot in run["alive"])
    population = "".join(write.individuals_csv(study.robot_metrics, alive))
    replace(folder / POPULATION, gzip.compress(population.encode(), mtime=0))
    samples = write.samples_csv(study.metrics, [(condition.name, result)])
    replace(folder / "samples.csv", "".join(samples).encode())
    alone = ConditionResult(condition.name, condition.settings, [result])
    runs = write.runs_csv(Results(PAPER.name, study, PAPER.seed, [alone]))
    replace(folder / "runs.csv", "".join(runs).encode())
    checkpoint.unlink()


def replace(path: Path, content: bytes) -> None:
    """Whole or not at all, since the command may be stopped at any moment."""
    path.parent.mkdir(parents=True, exist_ok=True)
    (partial := path.with_suffix(".partial")).write_bytes(content)
    partial.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--condition", choices=[each.name for each in PAPER.conditions])
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument("--out", type=Path, default=TABLES)
    options = parser.parse_args()
    with ProcessPoolExecutor(options.workers) as workers:
        for position, condition in enumerate(PAPER.conditions):
            for replicate in range(1, condition.replicates + 1):
                folder = folder_of(options.out, condition.name, replicate)
                if (
                    options.condition in (None, condition.name)
                    and not (folder / "runs.csv").exists()
                ):
                    complete(position, replicate, folder, workers)


if __name__ == "__main__":
    main()

"""The walkers' paper, from the tables that `benchmarks.paper_runs` keeps.

    uv run python -m benchmarks.paper_report [--tables DIR] [--pictures DIR]

It redraws the figures of docs/results.md and prints its tables. It also walks every final robot
again, to score it by its centre of mass, which takes about ten CPU-seconds a run.
"""

import argparse
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from experiments_app import lab
from experiments_app.lab.analysis.arms import match_arms
from experiments_app.lab.analysis.notation import stated_p
from experiments_app.lab.core.claims import Panel
from experiments_app.lab.core.words import counted
from experiments_app.lab.files.export import columns
from experiments_app.lab.library.experiment import ExperimentResults
from experiments_app.lab.library.robot import EvolvedRobot
from experiments_app.lab.locomotion.paper import BOTH, GENERATIONS, SIZE, SPEED

from .paper_runs import PAPER, POPULATION, TABLES

PICTURES = TABLES.parents[1] / "pictures"
FIGURES = {
    "walkers-speed.svg": Panel("curves", SPEED, BOTH, overtaking=True),
    "walkers-size.svg": Panel("curves", SIZE, BOTH),
}


def joined(tables: Path) -> ExperimentResults:
    """The finished runs as one export, whose robots are the final populations."""
    runs = sorted(path.parent for path in tables.glob(f"*/{columns.RUNS}"))
    kept_as = {
        columns.RUNS: columns.RUNS,
        columns.SAMPLES: columns.SAMPLES,
        columns.INDIVIDUALS: POPULATION,
    }
    with TemporaryDirectory() as export:
        Path(export, columns.DEFINITION).write_text(PAPER.to_toml(), encoding="utf-8")
        for name, kept in kept_as.items():
            # By the columns' names, since a later release records more metrics.
            table = pd.concat(pd.read_csv(run / kept, dtype=str) for run in runs)
            table.to_csv(Path(export, name), index=False)
        return lab.load(export)


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|")


def spread(values: Sequence[float] | np.ndarray) -> str:
    return f"{np.median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def print_courses(results: ExperimentResults) -> None:
    for arm, match in match_arms(results).items():
        runs = match.condition.runs
        minutes = sum(run.cpu_seconds for run in runs) / 60
        print(f"\n{match.condition.name}: {counted(len(runs), 'run')} in {minutes:.0f} CPU-minutes")
        for key, reported in arm.course.items():
            table = np.array([run.history[key][list(GENERATIONS)] for run in runs])
            medians = zip(np.median(table, axis=0), reported.values(), strict=True)
            cells = (f"{ours:.2f} ({theirs:.2f})" for ours, theirs in medians)
            print_row(key, *cells, spread(table[:, -1]))


def print_claims(results: ExperimentResults) -> None:
    print()
    for judged in lab.verdicts.judge(results):
        for part in judged.findings:
            print_row(
                judged.claim.key, part.subject, part.paper, part.ours, part.verdict, part.reason
            )


def mean_speed(robots: Iterable[EvolvedRobot], before_learning: bool = False) -> float:
    """By the centre of mass. As in a run's samples, a robot without a speed does not count."""
    speeds = (
        robot.simulate(
            tracked_point="centre-of-mass", before_learning=before_learning and bool(robot.learned)
        ).metrics["speed"]
        for robot in robots
    )
    return float(np.mean([speed for speed in speeds if speed is not None]))


def print_centre_of_mass(results: ExperimentResults) -> None:
    """Each final population's mean speed, as it was scored and by the centre of mass."""

    def rescored(
        group: lab.statistics.Group, before_learning: bool = False
    ) -> lab.statistics.Group:
        populations = (results.robots(group.name, run.replicate) for run in group.runs)
        speeds = [mean_speed(robots, before_learning) for robots in populations]
        return replace(group, values=np.array(speeds))

    evolved, learned = lab.statistics.groups(results, SPEED)
    _, born = lab.statistics.groups(results, "speed_before_mean")
    ways = {
        "Core": (evolved, learned, born),
        "Centre of mass": (rescored(evolved), rescored(learned), rescored(born, True)),
    }
    print()
    print_row("Point", "Evolution", "Learning", "Its lead", "Before learning", "Learning delta")
    for point, (alone, after, before) in ways.items():
        (test,) = lab.statistics.compare([(after, alone)])
        lead = f"{after.median.value - alone.median.value:+.2f}, {stated_p(test.p)}"
        delta = after.values - before.values
        print_row(
            point,
            *map(spread, (alone.values, after.values)),
            lead,
            *map(spread, (before.values, delta)),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=Path, default=TABLES)
    parser.add_argument("--pictures", type=Path, default=PICTURES)
    options = parser.parse_args()
    results = joined(options.tables)
    for name, panel in FIGURES.items():
        figure = lab.figures.counterpart(results, panel, match_arms(results))
        lab.figures.save(figure, options.pictures / name, columns=2)
    print_courses(results)
    print_claims(results)
    print_centre_of_mass(results)


if __name__ == "__main__":
    main()

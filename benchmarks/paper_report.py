"""The walkers' paper, from the tables that `benchmarks.paper_runs` keeps.

    uv run python -m benchmarks.paper_report [--tables DIR] [--pictures DIR]

It redraws the figures of docs/results.md and prints its tables. Where a run lacks
`centre-of-mass.csv`, its final robots walk again to make it, which takes about ten CPU-seconds.
"""

import argparse
from collections.abc import Sequence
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

from .paper_runs import PAPER, POPULATION, TABLES, folder_of

PICTURES = TABLES.parents[1] / "pictures"
WALKED_AGAIN = "centre-of-mass.csv"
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


def walk_again(robot: EvolvedRobot) -> dict[str, float | None]:
    """Its speeds by the centre of mass."""

    def speed(before_learning: bool) -> float | None:
        walk = robot.simulate(tracked_point="centre-of-mass", before_learning=before_learning)
        return walk.metrics["speed"]

    after = speed(before_learning=False)
    before = speed(before_learning=True) if robot.learned else after
    return {"number": robot.number, "speed": after, "speed_before": before}


def print_centre_of_mass(results: ExperimentResults, tables: Path) -> None:
    """Each final population's mean speed, as it was scored and by the centre of mass."""

    def population(condition: str, replicate: int) -> pd.DataFrame:
        path = folder_of(tables, condition, replicate) / WALKED_AGAIN
        if not path.exists():
            walks = pd.DataFrame(map(walk_again, results.robots(condition, replicate)))
            path.write_text(walks.to_csv(index=False, float_format="%.4f"), encoding="utf-8")
        return pd.read_csv(path)

    def rescored(group: lab.statistics.Group, column: str = "speed") -> lab.statistics.Group:
        # As in a run's samples, a robot without a speed does not count.
        means = [population(group.name, run.replicate)[column].mean() for run in group.runs]
        return replace(group, values=np.array(means))

    evolved, learned = lab.statistics.groups(results, SPEED)
    _, born = lab.statistics.groups(results, "speed_before_mean")
    ways = {
        "Core": (evolved, learned, born),
        "Centre of mass": (rescored(evolved), rescored(learned), rescored(born, "speed_before")),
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
    by_core, by_centre = (after.values - before.values for _, after, before in ways.values())
    print("Share of each run's learning delta that survives:", spread(by_centre / by_core))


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
    print_centre_of_mass(results, options.tables)


if __name__ == "__main__":
    main()

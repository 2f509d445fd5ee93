"""CPU time to save figures and tables, small and large: uv run python -m benchmarks.figures"""

import gc
import time
from collections.abc import Callable

import numpy as np

from experiments_app import lab
from experiments_app.lab.analysis.figures import family, pictures, shelves
from experiments_app.lab.analysis.figures.saving import figure_file
from experiments_app.lab.core.records import Individual, Json
from tests.lab.analysis import made_up
from tests.support.definitions import walkers

SUFFIXES = ("pdf", "svg", "png", "csv")


def seconds(work: Callable[..., object], *arguments: object) -> str:
    gc.collect()  # or one figure would pay for clearing away the last
    began = time.process_time()
    work(*arguments)
    return f"{time.process_time() - began:.2f} s"


def figures() -> dict[str, Json]:
    drawn = {}
    for conditions, replicates in ((2, 10), (7, 1_000), (100, 10)):
        results = made_up.many(conditions, replicates, 1_000)
        size = f"{conditions} conditions × {replicates:,} runs"
        drawn[f"Curves, {size}"] = lab.figures.curves(results, "speed", single_runs=True)
        drawn[f"Boxes, {size}"] = lab.figures.finals(results, "speed")
    evolved = lab.run(walkers(population=60, generations=1, trial_seconds=2, encoding="tree"))
    cells = [shelves.Cell(robot.picture(), "1.0", 1) for robot in evolved.robots()]
    rows = [shelves.Shelf("A", cells[k : k + 10], "") for k in range(0, pictures.MOST_BODIES, 10)]
    drawn["Gallery, 60 bodies"] = shelves.shelves(rows, 5, "", [])
    drawn["Filmstrip"] = evolved.champions()[0].filmstrip()
    random = np.random.default_rng(1)
    robots = [
        Individual(n, n // 100, {}, 1, {"speed": 1}, [n - int(random.integers(100, 200))])
        for n in range(30_000)
    ]
    drawn["Family tree, 30,000 robots"] = family.draw_family(robots, made_up.SPEED, run_id=1)
    return drawn


def main() -> None:
    drawn = figures()
    print("The first, with its imports:", seconds(figure_file, drawn["Filmstrip"], "pdf"))
    print("| |", " | ".join(suffix.upper() for suffix in SUFFIXES), "|")
    for name, figure in drawn.items():
        print(f"| {name} |", " | ".join(seconds(figure_file, figure, s) for s in SUFFIXES), "|")
    for conditions in (7, 100):
        groups = lab.statistics.groups(made_up.many(conditions, 10, 10), "speed")
        tests = lab.statistics.pairwise(groups)
        table = lab.reports.tests_table(made_up.SPEED, groups, tests)
        print(f"LaTeX of {len(tests):,} tests:", seconds(table.latex))


if __name__ == "__main__":
    main()

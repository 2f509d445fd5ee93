"""Whole grasping runs, through the study protocol in one-second slices, with speed and results.

uv run python -m benchmarks.grasping [--sets 3 5 7] [--runs 3] [--rules as-written]
"""

import argparse
import time
from dataclasses import replace
from statistics import fmean, stdev

from scipy.stats import t as student

from experiments_app.lab import runner
from experiments_app.lab.core.results import ConditionResult
from experiments_app.lab.definition import Definition

SCORES = ("environments_passed", "grasping", "modularity", "conservatism")


def interval(values: list[float]) -> str:
    """The mean, with the half-width of its 95% confidence interval."""
    if len(values) < 2:
        return f"{values[0]:.2f}"
    half = student.ppf(0.975, len(values) - 1) * stdev(values) / len(values) ** 0.5
    return f"{fmean(values):.2f} ± {half:.2f}"


def row(condition: ConditionResult) -> list[str]:
    runs = condition.runs
    rates = [run.generations / run.cpu_seconds for run in runs]
    overall = sum(run.generations for run in runs) / sum(run.cpu_seconds for run in runs)
    return [
        condition.name,
        f"{overall:,.0f} ({min(rates):,.0f} to {max(rates):,.0f})",
        *(interval([run.history.last[key] for run in runs]) for key in SCORES),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=int, nargs="+", choices=(3, 5, 7), default=(3, 5, 7))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--rules", choices=("published", "as-written"), default="published")
    options = parser.parse_args()

    paper = Definition.from_preset("grippers-paper")
    started = time.process_time()
    paper.study.warm_up()
    print(f"Compiling or loading the kernels: {time.process_time() - started:.1f} CPU-s")
    print("condition", "generations per CPU-second", *SCORES, sep=" | ")
    for number in options.sets:
        condition = paper.conditions[number - 1]
        settings = condition.settings.model_copy(update={"rules": options.rules})
        condition = replace(condition, replicates=options.runs, settings=settings)
        results = runner.run(replace(paper, seed=number, conditions=(condition,)))
        print(*row(results.conditions[0]), sep=" | ", flush=True)


if __name__ == "__main__":
    main()

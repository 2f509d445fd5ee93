"""How close the rank-sum test's p is to a plain count, and what the tests of an experiment cost.

uv run python -m benchmarks.rank_tests [--cases 60]
"""

import argparse
import time

import numpy as np
from scipy.stats import mannwhitneyu

from experiments_app.lab.analysis.rank_tests import rank_sum
from experiments_app.lab.analysis.statistics import Group, pairwise
from tests.lab.analysis.brute_force import KINDS, counted_p

SIZES = [(5, 5), (2, 30), (10, 10), (3, 100), (20, 20), (15, 60), (50, 50), (100, 100)]
DESIGNS = [(7, 100), (7, 1_000), (100, 7), (100, 70)]  # conditions, runs of each


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=60, help="for each pair of sizes")
    cases, random, kinds = parser.parse_args().cases, np.random.default_rng(1), [*KINDS.values()]
    for sizes in SIZES:
        ours, normal = [], []
        for case in range(cases):
            first, second = (kinds[case % len(kinds)](random, size) for size in sizes)
            exact = counted_p(first, second)
            ours.append(rank_sum(first, second)[1] / exact)
            normal.append(mannwhitneyu(first, second, method="asymptotic").pvalue / exact)
        print(
            f"{sizes[0]} against {sizes[1]}: p is {min(ours):.6f} to {max(ours):.6f} of the count; "
            f"the normal approximation falls to {np.nanmin(normal):.2g}"
        )
    for conditions, runs in DESIGNS:
        times = []
        for name, kind in KINDS.items():
            groups = [Group("", (), kind(random, runs)) for _ in range(conditions)]
            started = time.process_time()
            pairwise(groups)
            times.append(f"{name} {time.process_time() - started:.2f}")
        print(f"{conditions} conditions of {runs:,} runs, in CPU-seconds: {', '.join(times)}")


if __name__ == "__main__":
    main()

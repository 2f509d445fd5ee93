"""What the run machinery costs, through Celery: `uv run python -m benchmarks.workers [--memory]`.

Each case is done by one worker and then by two. Time counts from the launch to the
last commit, and the share in trials is the workers' CPU time in trials over all their wall time.
"""

import argparse
import time

from experiments_app.lab.definition import Definition
from tests.support.definitions import grippers, walkers
from tests.support.patience import wait_for
from tests.support.site import Site, children

from .sites import query, throwaway, wait_until_idle, warm_up


def shortened(preset: str, replicates: int, generations: int) -> Definition:
    values = Definition.from_preset(preset).to_dict()
    settings = values["settings"] | {"generations": generations}
    return Definition.parse(values | {"replicates": replicates, "settings": settings})


PAPER = {"population": 100, "offspring": 50, "trial_seconds": 30, "feedback": False}
CASES = {
    "MuJoCo, learning": walkers(
        **PAPER | {"population": 12, "offspring": 10, "generations": 2, "learning_trials": 100}
    ),
    "MuJoCo, evolution only": walkers(**PAPER, generations=30),
    "MuJoCo, evolution only, 3 runs": walkers(**PAPER, generations=10, replicates=3),
    "MuJoCo, preset revolve2": shortened("revolve2", replicates=2, generations=20),
    "MuJoCo, preset map-quick": shortened("map-quick", replicates=1, generations=30),
    "PyBullet, evolution only": walkers(**PAPER, generations=4, engine="pybullet"),
    "Grasping": grippers(generations=1_000_000),
}
MEMORY_TRIALS = 20_000


def timed_run(site: Site, case: str) -> tuple[float, float]:
    """The seconds it took, and the CPU-seconds of trials."""
    started = time.monotonic()
    runs = f"FROM @run WHERE experiment_id = {site.launch(CASES[case]).split('/')[2]}"
    wait_for(lambda: not query(site, f"SELECT 1 {runs} AND status != 'finished'"), 1800)
    figures = time.monotonic() - started, query(site, f"SELECT sum(trial_seconds) {runs}")[0][0]
    wait_until_idle(site)
    return figures


def efficiency(cases: list[str]) -> None:
    alone = {}
    for workers in (1, 2):
        with throwaway(workers=workers) as site:
            warm_up(site)
            for case in cases:
                if workers > 1 and not CASES[case].study.runs_in_parallel:
                    continue
                seconds, in_trials = timed_run(site, case)
                speed_up = alone.setdefault(case, seconds) / seconds
                print(
                    f"{case}, {workers} worker(s): {seconds:.1f} s, {speed_up:.2f} times as fast, "
                    f"{in_trials / seconds / workers:.1%} in trials",
                    flush=True,
                )


def memory() -> None:
    """Short trials on many bodies, so that building and freeing them is what repeats."""
    for engine in ("mujoco", "pybullet"):
        with throwaway(workers=1) as site:
            sizes = {"population": 40, "offspring": 20, "generations": 10_000, "max_modules": 12}
            site.launch(walkers(**sizes, engine=engine, learning_trials=10, trial_seconds=1))
            readings = []
            for trials in range(MEMORY_TRIALS // 10, MEMORY_TRIALS + 1, MEMORY_TRIALS // 10):
                while query(site, "SELECT simulations FROM @run")[0][0] < trials:
                    time.sleep(0.3)
                (worker,) = children(site.process, "worker")
                readings.append(f"{worker.memory_info().rss / 1e6:.0f}")
            print(f"{engine}, MB at each tenth of {MEMORY_TRIALS:,} trials:", *readings, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memory", action="store_true", help="follow a worker's memory instead")
    parser.add_argument("--only", default="", help="the cases whose name holds this")
    options = parser.parse_args()
    memory() if options.memory else efficiency([case for case in CASES if options.only in case])

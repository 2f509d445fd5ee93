"""Seeded faults on each deployment: `uv run python -m benchmarks.faults [--faults 50] [--seed 1]`.

Experiments of both studies run under faults until there have been enough, and each export must
equal an undisturbed run's. Then it times how long a killed worker's job waits under the default
lease.
"""

import argparse
import sys
import time
from itertools import cycle

from tests.support.definitions import founded_grippers, grippers, walkers
from tests.support.faults import DEPLOYMENTS, LEASE_SECONDS, Saboteur, results
from tests.support.patience import wait_for
from tests.support.site import children

from .sites import query, throwaway

DEFINITIONS = (
    walkers(population=8, generations=15, trial_seconds=15, learning_trials=30),
    founded_grippers(replicates=2, generations=1_000_000),
)


def survives(deployment: str, faults: int, seed: int, expected: list[object]) -> bool:
    with throwaway(deployment, EVOSITE_LEASE_SECONDS=str(LEASE_SECONDS)) as site:
        saboteur, same = Saboteur(site, seed), []
        for definition, undisturbed in cycle(zip(DEFINITIONS, expected, strict=True)):
            same.append(results(site, saboteur.disturb(definition)) == undisturbed)
            if saboteur.done.total() >= faults and len(same) >= len(DEFINITIONS):
                break
    print(f"{deployment}: {saboteur.done.total()} faults {dict(saboteur.done)}")
    print(f"{deployment}: {sum(same)} of {len(same)} exports identical", flush=True)
    return all(same)


def takeover_seconds(deployment: str) -> float:
    with throwaway(deployment) as site:
        site.launch(grippers(generations=50_000_000))
        wait_for(lambda: query(site, "SELECT 1 FROM @run WHERE generations > 100000"))
        held = "SELECT worker, attempts FROM @job WHERE worker != ''"
        name = wait_for(lambda: query(site, held))[0][0]
        next(w for w in children(site.process, "worker") if name.endswith(f":{w.pid}")).kill()
        killed = time.monotonic()
        wait_for(lambda: any(attempts > 1 for _, attempts in query(site, held)))
        return time.monotonic() - killed


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with throwaway() as calm:
        exports: list[object] = [results(calm, calm.finish(each, 1800)) for each in DEFINITIONS]
    verdicts = [survives(each, options.faults, options.seed, exports) for each in DEPLOYMENTS]
    for each in DEPLOYMENTS:
        print(f"{each}: a killed worker's job was taken over in {takeover_seconds(each):.1f} s")
    sys.exit(not all(verdicts))

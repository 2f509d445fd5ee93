"""Estimated over true CPU time: `uv run python -m benchmarks.estimates`.

A new site runs each case with three seeds, case after case. The time of three further seeds is
then set against the study's own estimate, the site's before that case had run, and the site's after
the first three.
"""

import logging
import os
import tempfile
from dataclasses import replace
from typing import Any

import django

from evosite.cli import configure
from tests.support.definitions import walkers

SIZE = {"population": 20, "offspring": 10, "generations": 12, "trial_seconds": 20}
MAP = {"selection": "map-elites", "max_modules": 16}
CASES: dict[str, dict[str, Any]] = {
    "L-systems": {},
    "L-systems on rough ground": {"terrain": "rough", "generations": 6},
    "Trees in a map": MAP | {"encoding": "tree"},
    "CPPNs in a map": MAP | {"encoding": "cppn"},
    "A spider": {"body": "spider"},
    "Revolve2's kit": {"kit": "revolve2"},
}
SEEDS = 3


def main() -> None:
    from django.core.management import call_command

    from experiments_app.execution.estimates import Estimates
    from tests.support.work import finished

    call_command("migrate", verbosity=0)
    logging.disable(logging.INFO)
    for kit in ("robogen", "revolve2"):  # loads the engines and kernels
        finished(walkers(kit=kit))
    print(f"{'':28}{'CPU-s':>7}{'study':>7}{'before':>8}{'after':>7}")
    for name, changes in CASES.items():
        definition = walkers(**SIZE | changes, replicates=SEEDS)
        before = Estimates().of_definition(definition)
        finished(definition)
        after = Estimates().of_definition(definition)
        further = finished(replace(definition, seed=definition.seed + 1000))
        truth = sum(run.cpu_seconds for run in further.runs.all())
        own = definition.estimate()
        print(
            f"{name:28}{truth:7.1f}{own / truth:7.2f}{before / truth:8.2f}{after / truth:7.2f}",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="evosite-benchmark-") as folder:
        os.environ["EVOSITE_DATA"] = folder
        configure()
        django.setup()
        main()

"""What the first Findings page of 100 conditions costs the server, with nothing cached.

    uv run python -m benchmarks.many_conditions [--replicates 70]

The runs are made up: 30 generations of every walker metric, with skewed noise.
"""

import argparse
import os
import tempfile
from pathlib import Path
from typing import Any

import django
import numpy as np

from evosite.cli import configure
from tests.support.site import Site, children

TENS = list(range(10, 101, 10))
DESIGNS = {
    "10 × 10 factors": {"factors": {"population": TENS, "learning_trials": TENS}},
    "100 unrelated conditions": {
        "conditions": [
            {"name": f"Variant {k + 1}", "population": 10 + k, "learning_trials": k * 37 % 100}
            for k in range(100)
        ]
    },
}


def generate(design: dict[str, Any], replicates: int) -> str:
    """Store a finished experiment in which learning helps, and return its path."""
    from django.contrib.auth.models import User

    from experiments_app.execution.launch import launch
    from experiments_app.lab.core.results import COUNTERS, History, Status
    from experiments_app.lab.definition import Definition
    from experiments_app.models import Samples

    values = {"study": "locomotion", "replicates": replicates} | design
    experiment = launch(Definition.parse(values), User.objects.get())
    experiment.jobs.all().delete()
    random, keys = np.random.default_rng(1), [metric.key for metric in experiment.metrics]
    for condition in experiment.conditions.all():
        settings, at = condition.settings, np.arange(condition.settings.generations)
        height = (1 + settings.learning_trials / 20) * (0.5 if settings.terrain == "rough" else 1)
        samples = []
        for run in condition.runs.values_list("pk", flat=True):
            walks = random.random((len(keys), len(at))).cumsum(axis=1) / len(at)
            columns = [at, 50 * at, 50 * at, at, *walks * height * random.lognormal(0, 0.3)]
            samples.append(Samples.holding(run, History((*COUNTERS, *keys), np.transpose(columns))))
        Samples.objects.bulk_create(samples)
        condition.runs.update(status=Status.FINISHED, step=1, progress=1, generations=len(at))
    return experiment.get_absolute_url()


def cpu_seconds(site: Site, path: str) -> float:
    server = children(site.process, "web")[0]
    before = sum(server.cpu_times()[:2])
    site.client.get(path).raise_for_status()
    return sum(server.cpu_times()[:2]) - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicates", type=int, default=70)
    replicates = parser.parse_args().replicates
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder) / "data", workers=0) as site:
        os.environ.update(EVOSITE_DATA=str(site.data), DATABASE_URL="", BROKER_URL="")
        configure()
        django.setup()
        from django.db import transaction

        with transaction.atomic():
            small = generate({"factors": {"learning_trials": [0, 10, 20]}}, 20)
            paths = {name: generate(design, replicates) for name, design in DESIGNS.items()}
        site.client.get(f"{small}findings/")  # the server's imports are not the page's cost
        for name, path in paths.items():
            views = ("", "?metric=size_mean", "")
            first, other, again = (cpu_seconds(site, f"{path}findings/{view}") for view in views)
            print(
                f"{name}: {first:.2f} s at first, {other:.2f} for another metric, {again:.2f} again"
            )


if __name__ == "__main__":
    main()

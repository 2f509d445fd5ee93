"""Each way in, on small and large inputs: `uv run python -m benchmarks.interfaces [--large]`.

The large experiment has generated runs of the grasping paper's sets: 700, or 7,000 with --large.
"""

import argparse
import json
import os
import subprocess
import time
from pathlib import Path

import django

from evosite.cli import configure
from tests.support.definitions import walkers
from tests.support.site import Site, evosite

from .pages import generate
from .sites import stopwatch, throwaway

VECTORS = Path(__file__).parent.parent / "tests/data/lsystem_vectors.jsonl"


def succeeded(result: subprocess.CompletedProcess[str]) -> None:
    assert result.returncode == 0, result.stderr


def time_commands(site: Site) -> None:
    files = []
    for vector in map(json.loads, VECTORS.read_text().splitlines()):
        files.append(site.data / f"{vector['id']}.txt")
        files[-1].write_text(vector["genotype"])
    definition = site.data / "small.toml"
    definition.write_text(walkers().to_toml())
    commands = {
        "evosite --help": ["--help"],
        "evaluate, 1 genotype, no trial": ["evaluate", files[1], "--no-trial"],
        "evaluate, 200 genotypes, no trial": ["evaluate", *files, "--no-trial"],
        "evaluate, 200 genotypes, MuJoCo": ["evaluate", *files, "--engine=mujoco"],
        "run, 14 robots": ["run", definition, "--out", site.data / "out"],
    }
    for label, arguments in commands.items():
        with stopwatch(label):
            succeeded(evosite(site.data, *arguments))
    site.stop()
    with stopwatch("warm start, until a page is served"):
        site.start()
        site.client.get("/").raise_for_status()


def time_requests(site: Site, path: str) -> None:
    from django.contrib.auth.models import User

    from experiments_app.models import ApiToken, Run

    run = Run.objects.filter(experiment=path.split("/")[2]).last()
    token = {"Authorization": f"Bearer {ApiToken.issue(User.objects.get(), 'benchmark')}"}
    api, of_run = f"/api{path}", f"{path}runs/{run.pk}/"
    pages = [f"{path}{each}" for each in ("", "findings/", "findings/gallery", "definition/")]
    pages += ["/", of_run, f"{of_run}robots/{run.champion}/", f"{path}download/runs.csv"]
    pages += [api.rstrip("/"), f"{api}runs", f"{api}statistics"]
    for address in [*pages, f"{path}offline.html"]:
        times = []
        for _ in range(2 if address in pages else 1):
            started = time.monotonic()
            size = len(site.client.get(address, headers=token).raise_for_status().content)
            times.append(f"{time.monotonic() - started:.3f} s")
        print(f"  {address}: {', then '.join(times)}; {size / 1000:,.0f} kB", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true")
    replicates = 1000 if parser.parse_args().large else 100
    with throwaway() as running:
        os.environ["EVOSITE_DATA"] = str(running.data)
        configure()
        django.setup()
        small = running.finish(walkers(replicates=3))
        large = generate(replicates)
        time_commands(running)
        time.sleep(5)  # for the workers to finish starting
        for name, experiment in (("3 runs", small), (f"{7 * replicates:,} runs", large)):
            print(name)
            time_requests(running, experiment)

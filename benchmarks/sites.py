"""What the benchmarks of a running site share."""

import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import psycopg

from tests.support.definitions import grippers, walkers
from tests.support.faults import deployed
from tests.support.patience import wait_for
from tests.support.site import Site, children


@contextmanager
def throwaway(deployment: str = "embedded", **options: Any) -> Iterator[Site]:
    with (
        tempfile.TemporaryDirectory(prefix="evosite-benchmark-") as folder,
        deployed(deployment, Path(folder) / "data", **options) as site,
    ):
        yield site


def query(site: Site, sql: str) -> list[Any]:
    """Look into the site's database, whose tables `sql` names without their prefix, as @run."""
    url = site.variables.get("DATABASE_URL")
    database: Any = psycopg.connect(url) if url else sqlite3.connect(site.data / "evosite.sqlite3")
    with closing(database), database:
        return list(database.execute(sql.replace("@", "experiments_app_")).fetchall())


def wait_until_idle(site: Site, seconds: float = 3600) -> None:
    wait_for(lambda: not query(site, "SELECT 1 FROM @job WHERE ready LIMIT 1"), seconds)


def warm_up(site: Site) -> None:
    """Let the workers import and load everything that a first job would wait for."""
    wait_for(lambda: not children(site.process, "compiler"))
    engines = ({"name": engine, "engine": engine} for engine in ("mujoco", "pybullet"))
    site.launch(walkers(*engines, replicates=2, learning_trials=4, generations=1))
    site.launch(grippers(replicates=4, generations=100_000))
    wait_until_idle(site)


def cpu_seconds(site: Site, kind: str) -> float:
    return sum(sum(child.cpu_times()[:2]) for child in children(site.process, kind))


@contextmanager
def stopwatch(label: str) -> Iterator[None]:
    started = time.monotonic()
    yield
    print(f"{label}: {time.monotonic() - started:.2f} s", flush=True)

"""What a job costs PostgreSQL: `uv run python -m benchmarks.database`.

One worker works with 700 runs queued. The cost is the CPU time of the server's processes per slice
of work. The lock is how long a slice's commits hold their experiment's row, from the server's log.
"""

import re
import time
from datetime import datetime

import psutil
import psycopg

from experiments_app.lab.definition import Definition
from tests.support.definitions import walkers
from tests.support.site import Site

from .sites import throwaway, warm_up

SECONDS = 20
CASES = {
    "grasping, 700 runs": Definition.from_preset("grippers-paper"),
    "learning": walkers(population=100, trial_seconds=30, learning_trials=100, replicates=10),
    "evolution only": walkers(population=100, offspring=50, generations=99, trial_seconds=30),
}
LOG_LINE = re.compile(r"^(\S+ \S+) \w+ \[(\d+)\] LOG: +duration: ([\d.]+) ms +\w+[^:]*: (.*)", re.M)


def server_cpu(site: Site) -> float:
    master = psutil.Process(int((site.postgres.folder / "postmaster.pid").read_text().split()[0]))
    return sum(sum(each.cpu_times()[:4]) for each in (master, *master.children()))


def locked_seconds(log: str) -> float:
    began, total = {}, 0.0
    for stamp, process, _, statement in LOG_LINE.findall(log):
        moment = datetime.fromisoformat(stamp)
        if statement.startswith('UPDATE "experiments_app_experiment"'):
            began[process] = moment
        elif statement == "COMMIT" and process in began:
            total += (moment - began.pop(process)).total_seconds()
    return total


def log_statements(site: Site, threshold: int) -> None:
    with psycopg.connect(site.postgres.url(), autocommit=True) as connection:
        connection.execute(f"ALTER SYSTEM SET log_min_duration_statement = {threshold}")
        connection.execute("SELECT pg_reload_conf()")


if __name__ == "__main__":
    with throwaway("servers", workers=1) as site:
        warm_up(site)
        log_statements(site, 0)
        log_file = site.postgres.folder / "log"
        for name, definition in CASES.items():
            path = site.launch(definition)
            time.sleep(3)
            cpu, offset = server_cpu(site), log_file.stat().st_size
            time.sleep(SECONDS)
            share = (server_cpu(site) - cpu) / SECONDS
            log = log_file.read_bytes()[offset:].decode(errors="replace")
            jobs, statements = log.count('SET "attempts" = ('), len(LOG_LINE.findall(log))
            locked = locked_seconds(log) / SECONDS
            print(
                f"{name}: {jobs / SECONDS:.1f} jobs a second, each {statements / jobs:.0f} "
                f"statements, {share * SECONDS / jobs * 1000:.1f} ms of the server's CPU and "
                f"{locked * SECONDS / jobs * 1000:.1f} ms of its experiment's lock; so one core "
                f"feeds {1 / share:.0f} workers, and one experiment {1 / locked:.0f}",
                flush=True,
            )
            site.submit(f"{path}act", action="cancel")

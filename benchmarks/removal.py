"""How long another user's write waits while a huge experiment is launched, changed or deleted.

    uv run python -m benchmarks.removal [--robots 1400000]

The robots are copies of one row of about 1 KB, in a throwaway SQLite site with no workers.
"""

import argparse
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from experiments_app.lab.definition import MAX_REPLICATES, MAX_RUNS
from tests.support.definitions import grippers, walkers
from tests.support.patience import wait_for
from tests.support.site import Site

from .sites import query, throwaway

RUNS = 40
UNSWEPT = """SELECT 1 FROM @experiment WHERE discard_at IS NOT NULL
    UNION ALL SELECT 1 FROM @run WHERE rewinding LIMIT 1"""


def pretend_finished(site: Site, path: str, generations: int, robots: int) -> None:
    own = f"experiment_id = {path.split('/')[2]}"
    query(site, f"DELETE FROM @job WHERE {own}")
    query(
        site,
        f"UPDATE @run SET status='finished', progress=1, generations={generations} WHERE {own}",
    )
    query(
        site,
        f"""WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {robots})
        INSERT INTO @individual (run_id, number, born, parents, note, metrics, genome)
        SELECT id, i, i / 50, '[]', '', '{{}}', '"' || hex(zeroblob(500)) || '"'
        FROM @run, n WHERE {own} AND {robots} > 0 ORDER BY i / 50, id, i""",
    )


def measure(site: Site, bystander: str, label: str, action: Callable[[], object]) -> None:
    def act_and_wait() -> tuple[float, float]:
        started = time.monotonic()
        action()
        answered = time.monotonic()
        wait_for(lambda: not query(site, UNSWEPT), 3600)
        return answered - started, time.monotonic() - started

    longest = 0.0
    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(act_and_wait)
        while not work.done():
            started = time.monotonic()
            site.submit(f"{bystander}rename", name=str(started))
            longest = max(longest, time.monotonic() - started)
            time.sleep(0.2)
    answered, swept = work.result()
    print(
        f"{label}: answered in {answered:.1f} s, done in {swept:.0f} s, other write {longest:.1f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--robots", type=int, default=1_400_000)
    robots = parser.parse_args().robots
    with throwaway(workers=0) as site:
        other = site.launch(grippers())
        deep = site.launch(walkers(replicates=RUNS, generations=1000))
        pretend_finished(site, deep, 1000, robots // RUNS)
        measure(site, other, f"Delete {robots:,} robots", lambda: site.submit(f"{deep}delete/"))

        conditions = ({"name": str(each)} for each in range(MAX_RUNS // MAX_REPLICATES))
        widest, paths = grippers(*conditions, replicates=MAX_REPLICATES), []
        measure(site, other, f"Launch {MAX_RUNS:,} runs", lambda: paths.append(site.launch(widest)))
        (wide,) = paths
        pretend_finished(site, wide, 1500, 0)
        measure(site, other, "Extend them", lambda: site.confirm(wide, generations=9000))
        measure(site, other, "Take that back", lambda: site.confirm(wide, action="take-back"))
        measure(site, other, "Delete them", lambda: site.submit(f"{wide}delete/"))


if __name__ == "__main__":
    main()

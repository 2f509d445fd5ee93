"""Makes long runs pass their time asleep. Python loads this in a site with `SLOW_WORKERS`.

A slowed job computes for a small share of its time, and sleeps as a slower machine would compute.
That holds for grippers that are never meant to end, and for every job after `Site.slow_down`.
"""

import os
import sys
import time
from pathlib import Path

ENDLESS_GENERATIONS, ENDLESS_SLOWNESS = 10_000_000, 20


def slowness(payload):
    try:
        return float(Path(os.environ["EVOSITE_DATA"], "slowness").read_text())
    except (FileNotFoundError, ValueError):
        generations = payload.get("state", {}).get("settings", {}).get("generations", 0)
        return ENDLESS_SLOWNESS if generations >= ENDLESS_GENERATIONS else 1


def slowed(work):
    def work_slowly(study, payload, deadline):
        times, now, cpu = slowness(payload), time.monotonic(), time.thread_time()
        outcome = work(study, payload, now + (deadline - now) / times)
        asleep = min((time.thread_time() - cpu) * (times - 1), deadline - time.monotonic())
        time.sleep(max(asleep, 0))
        return outcome

    return work_slowly


is_child = "evosite.children" in sys.orig_argv
if is_child and "compiler" in sys.orig_argv:
    os._exit(0)  # `warm_up` has done its work, and other sites of the tests run the real one
if is_child and "worker" in sys.orig_argv:
    from evosite.cli import configure

    configure()
    from experiments_app.lab import catalog

    for name in ("grasping", "locomotion"):
        kind = type(catalog.study(name))
        kind.work = slowed(kind.work)

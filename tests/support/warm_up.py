"""Compiles kernels and bytecode once, which the tests' many processes would all do side by side."""

import subprocess
import sys

STUDY = "from experiments_app.lab import catalog; catalog.study({!r}).warm_up()"
CHORES = [
    STUDY.format("grasping"),  # this takes as long as all the rest
    STUDY.format("locomotion")
    + "; import django; django.setup()"
    + "; import evosite.asgi, evosite.urls, celery.apps.worker, cma, scipy.optimize, uvicorn",
]


def warm_up():
    # Whatever fails here fails again in a test, which tells more.
    for process in [subprocess.Popen([sys.executable, "-c", chore]) for chore in CHORES]:
        process.wait()

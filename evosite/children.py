"""The processes that the supervisor starts: `python -m evosite.children KIND [ARGUMENT…]`."""

import logging
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import django
from django.conf import settings
from django.db import connection

from .cli import configure

ORPHAN_SECONDS = 10


def _when_dismissed(stop: Callable[[], object]) -> None:
    """Standard input closes when the supervisor says stop, and also when it is killed."""
    # On Windows, loading OpenBLAS inspects standard input, and would wait behind our read of it.
    # So the pipe moves to a descriptor of its own.
    pipe = os.dup(sys.stdin.fileno())
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), sys.stdin.fileno())

    def watch() -> None:
        os.read(pipe, 1)
        threading.Thread(target=stop, daemon=True).start()
        time.sleep(ORPHAN_SECONDS)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()


def web(host: str, port: str) -> None:
    import uvicorn

    from experiments_app.execution.sweep import sweep_forever
    from experiments_app.lab import catalog

    config = uvicorn.Config(
        "evosite.asgi:application",
        host=host,
        port=int(port),
        lifespan="off",
        log_config=None,
        access_log=False,
        ws_max_size=16_384,
        ws_per_message_deflate=False,  # it would compress each update again for every viewer
        timeout_graceful_shutdown=2,
    )
    config.load()
    import_module(settings.ROOT_URLCONF)
    catalog.studies()  # slow to import, and the first page needs them
    for chore in (_warm_pages, sweep_forever):
        threading.Thread(target=chore, daemon=True).start()
    server = uvicorn.Server(config)
    _when_dismissed(lambda: setattr(server, "should_exit", True))
    server.run()


def _warm_pages() -> None:
    """Load what the first visitor would otherwise wait for."""
    from experiments_app.lab import catalog
    from experiments_app.models import Individual
    from experiments_app.reading.robots import picture

    for study in catalog.studies():
        robots = Individual.objects.filter(run__experiment__study_name=study.name)
        for robot in robots.order_by()[:1]:
            picture(study, robot.run.condition.settings, robot.record)
    connection.close()
    import_module("scipy.optimize")  # for the findings


def worker(experiment_id: str = "") -> None:
    from experiments_app.execution.worker import Worker

    from .celery import app

    _spare_the_disk()
    if experiment_id:
        logging.disable(logging.INFO)  # `evosite run` has a progress bar instead
    with Worker(int(experiment_id) if experiment_id else None) as this:

        def stop() -> None:
            this.finish()
            os._exit(0)  # Celery has nothing worth saving

        _when_dismissed(stop)
        os.environ["CELERY_SKIP_CHECKS"] = "true"  # they would import every page
        # The danger that Celery sees in running as root is pickle, which we do not accept.
        warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
        options = ["--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat"]
        app.start(["--quiet", "worker", *options])


def _spare_the_disk() -> None:
    """A worker's commits need not wait for it: whatever a power cut loses is computed again.

    Not so on PostgreSQL, which can crash alone, while pages remember the revisions that it lost.
    """
    if connection.vendor == "sqlite":
        connection.settings_dict["OPTIONS"]["init_command"] += "; PRAGMA synchronous=NORMAL"


def compiler() -> None:
    """Fill the cache of compiled code with time that the workers do not need."""
    from experiments_app.lab import catalog

    _when_dismissed(lambda: os._exit(0))
    if hasattr(os, "nice"):
        os.nice(10)
    for study in catalog.studies():
        try:
            study.warm_up()
        except Exception:  # or the supervisor would start this again and again
            logging.getLogger(__name__).exception("could not warm up the %s study", study.name)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    configure()
    django.setup()
    kinds: dict[str, Callable[..., None]] = {"web": web, "worker": worker, "compiler": compiler}
    kinds[sys.argv[1]](*sys.argv[2:])

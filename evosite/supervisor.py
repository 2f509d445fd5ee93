"""Starts a site's processes, restarts those that die, and stops them all."""

import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import OperationalError, connection, connections
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

logger = logging.getLogger(__name__)

GRACE_SECONDS = 8  # for a worker to commit the job in hand
KILL_SECONDS = 2
RESTART_SECONDS = 1  # the least time between two starts of one child


def has_pending_migrations() -> bool:
    try:
        executor = MigrationExecutor(connection)
    except OperationalError as error:
        raise CommandError(f"cannot reach the database: {error}") from None
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def migrate() -> None:
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        if has_pending_migrations():
            call_command("migrate", verbosity=0, interactive=False)
    connections.close_all()


@dataclass
class Child:
    """A process of `evosite.children`. It exits when its standard input closes."""

    arguments: Sequence[str]
    process: "subprocess.Popen[bytes]" = field(init=False)
    started: float = field(init=False)

    def start(self) -> None:
        self.started = time.monotonic()
        self.process = subprocess.Popen(
            # -P: a user's working folder must not shadow our imports.
            [sys.executable, "-P", "-m", "evosite.children", *self.arguments],
            stdin=subprocess.PIPE,
            env=os.environ | {"EVOSITE_DATA": str(settings.DATA_DIR)},
            start_new_session=True,  # Ctrl-C reaches the supervisor alone, which stops the rest
        )

    def dismiss(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()


class Supervisor:
    def __init__(self, *children: Sequence[str]) -> None:
        self._first = children
        self._children: list[Child] = []

    def __enter__(self) -> Self:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        self.add(*self._first)
        return self

    def add(self, *children: Sequence[str]) -> None:
        for child in map(Child, children):
            child.start()
            self._children.append(child)

    def tend(self) -> None:
        """Restart the children that have died. One that ended well has done its job."""
        for child in self._children:
            code = child.process.poll()
            if code and time.monotonic() > child.started + RESTART_SECONDS:
                logger.warning(
                    "%s process ended with code %d; restarting", child.arguments[0], code
                )
                child.dismiss()
                child.start()

    def tend_until_interrupted(self) -> None:
        try:
            while True:
                self.tend()
                time.sleep(0.2)
        except KeyboardInterrupt:
            pass

    def __exit__(self, *exception: object) -> None:
        for child in self._children:
            child.dismiss()
        deadline = time.monotonic() + GRACE_SECONDS
        try:
            for child in self._children:
                child.process.wait(max(deadline - time.monotonic(), 0))
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            for child in self._children:
                child.process.kill()
                # An interrupt within `poll` can leave its lock held, and `wait` would never return.
                with suppress(subprocess.TimeoutExpired):
                    child.process.wait(KILL_SECONDS)

"""The thread beside a worker's jobs: it renews the leases, and tells the site that it is alive."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.db import connection
from django.db.models.functions import Now

from ..models import Job, WorkerStatus
from . import claim, versions

logger = logging.getLogger(__name__)

STUCK_SECONDS = 2 * 3600  # trials yield within seconds, but a user's fitness function may not
UNWANTED_SECONDS = 10  # for a job that was cancelled, deleted or taken over
BEATS_PER_LEASE = 5


class Heartbeat:
    def __init__(self, worker: str, dedicated_to: int | None) -> None:
        self._worker, self._dedicated_to = worker, dedicated_to
        self.declined: dict[str, str] = {}  # a job's `software` → why this worker cannot take it
        self.has_reserved = False  # most never do, and are spared a scan of the queue
        self._job: Job | None = None
        self._computing_since: float | None = None

    @contextmanager
    def holding(self, job: Job) -> Iterator[None]:
        """Keep the job's lease meanwhile."""
        self._job = job
        try:
            yield
        finally:
            self._job = None

    @contextmanager
    def computing(self) -> Iterator[None]:
        """End the process if this takes too long. Waiting for the database may take any time."""
        self._computing_since = time.monotonic()
        try:
            yield
        finally:
            self._computing_since = None

    def beat_until(self, stopping: threading.Event, look_for_jobs: Callable[[], None]) -> None:
        between_beats = settings.LEASE.total_seconds() / BEATS_PER_LEASE
        last_beat = -float("inf")
        while not stopping.is_set():
            try:
                if time.monotonic() > last_beat + between_beats:
                    self.beat()
                    last_beat = time.monotonic()
                look_for_jobs()
            except Exception as error:  # the heartbeat must outlive any trouble
                logger.warning("heartbeat failed: %s", error)
                connection.close()
            stopping.wait(min(1, between_beats))

    def beat(self) -> None:
        if job := self._job:
            is_wanted = claim.renew(job)
            self._exit_if_stuck(job, STUCK_SECONDS if is_wanted else UNWANTED_SECONDS)
        if self.has_reserved:
            claim.renew_reservations(self._worker)
        self.declined = versions.declined_here()
        status = {"seen": Now(), "dedicated_to": self._dedicated_to, "declined": self.declined}
        if not WorkerStatus.objects.filter(name=self._worker).update(**status):
            WorkerStatus.objects.filter(seen__lt=Now() - timedelta(hours=1)).delete()
            WorkerStatus.objects.create(name=self._worker, **status)

    def sign_off(self) -> None:
        claim.drop_reservations(self._worker)
        WorkerStatus.objects.filter(name=self._worker).delete()

    def _exit_if_stuck(self, job: Job, patience: float) -> None:
        """A thread cannot be interrupted, but the supervisor replaces a process."""
        if (since := self._computing_since) and time.monotonic() > since + patience:
            logger.error("giving up on the %s after %.0f s", job, patience)
            os._exit(1)

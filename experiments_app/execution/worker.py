"""A worker process: claim, compute, commit, and a heartbeat beside it."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from typing import ClassVar, Self, TypeVar

from django.conf import settings
from django.db import InterfaceError, InternalError, OperationalError, connection
from django.db.models.functions import Now

from ..lab.errors import InputError
from ..lab.records import Outcome
from ..models import Job, WorkerStatus
from ..models.work import JobQuerySet
from . import claim
from .commit import Cost, Failure, commit
from .compute import Advance, compute
from .wake import DEPTH, wake

logger = logging.getLogger(__name__)
T = TypeVar("T")

MAX_ATTEMPTS = 5
# A restart, a full disk, a long lock, or a transaction that PostgreSQL ended while we were frozen.
DATABASE_TROUBLE = (OperationalError, InterfaceError, InternalError)


class Worker:
    current: ClassVar["Worker | None"] = None

    def __init__(self, dedicated_to: int | None = None) -> None:
        self.name = f"{socket.gethostname()}:{os.getpid()}"
        self._dedicated_to = dedicated_to
        self._declined: dict[str, str] = {}
        self._job: Job | None = None
        self._busy = threading.Lock()
        self._stopping = threading.Event()

    def __enter__(self) -> Self:
        Worker.current = self
        threading.Thread(target=self._beat_until_stopped, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.finish()

    def finish(self) -> None:
        """Commit the job in hand, take no other, and sign off."""
        self._stopping.set()
        with self._busy, suppress(*DATABASE_TROUBLE):
            WorkerStatus.objects.filter(name=self.name).delete()

    def work(self) -> None:
        """Do jobs until none is left."""
        with self._busy:
            wake_others = True
            while not self._stopping.is_set() and (job := self._insist(self._claim)):
                if wake_others:
                    self._insist(self._wake_others)
                # A step's last piece of work leads to an advance, which lists the next pieces.
                wake_others = self._see_through(job).kind in {Job.Kind.OPEN, Job.Kind.ADVANCE}

    def work_once(self) -> bool:
        job = self._claim()
        return bool(job and self._see_through(job))

    def _see_through(self, job: Job) -> Job:
        while following := self._do(job):
            job = following
        return job

    def _jobs(self) -> JobQuerySet:
        jobs = Job.objects.exclude(software__in=list(self._declined))
        return jobs.filter(experiment=self._dedicated_to) if self._dedicated_to else jobs

    def _claim(self) -> Job | None:
        while (job := claim.claim(self._jobs(), self.name)) and claim.objection(job.software):
            self._declined = self._declined | {job.software: claim.objection(job.software)}
            claim.give_back(job)
        return job

    def _do(self, job: Job) -> Job | None:
        self._job = job
        try:
            started, cpu_started = time.monotonic(), time.process_time()
            if (result := self._attempt(job)) is None:
                return None
            cost = Cost(time.monotonic() - started, time.process_time() - cpu_started)
            try:
                return self._insist(lambda: commit(job, result, cost))
            except Exception as error:
                failure = _failure(job, error)
                return self._insist(lambda: commit(job, failure, cost))
        finally:
            self._job = None

    def _attempt(self, job: Job) -> Outcome | Advance | Failure | None:
        if job.attempts > MAX_ATTEMPTS:
            return Failure(
                f"{MAX_ATTEMPTS} workers in a row died or fell silent on the same job. "
                "It may crash the engine or need more memory than they have."
            )
        try:
            return self._insist(lambda: compute(job))
        except Exception as error:
            return _failure(job, error)

    def _insist(self, action: Callable[[], T]) -> T | None:
        """Wait for the database to come back rather than drop finished work."""
        while True:
            try:
                return action()
            except DATABASE_TROUBLE as error:
                logger.warning("waiting for the database: %s", error)
                connection.close()
                if self._stopping.wait(1):
                    return None

    def _wake_others(self) -> None:
        if waiting := self._jobs().claimable()[:DEPTH].count():
            wake(waiting)

    def _beat_until_stopped(self) -> None:
        reported = -float("inf")
        while not self._stopping.is_set():
            try:
                if time.monotonic() > reported + settings.LEASE.total_seconds() / 5:
                    self.report()
                    reported = time.monotonic()
                if not self._busy.locked():
                    self._wake_others()
            except Exception as error:  # the heartbeat must outlive any trouble
                logger.warning("heartbeat failed: %s", error)
                connection.close()
            self._stopping.wait(min(1, settings.LEASE.total_seconds() / 5))

    def report(self) -> None:
        """Renew the lease in hand, and tell the site that this worker is alive."""
        if job := self._job:
            claim.renew(job)
        self._declined = claim.declined_software()
        status = {"seen": Now(), "dedicated_to": self._dedicated_to, "declined": self._declined}
        if not WorkerStatus.objects.filter(name=self.name).update(**status):
            WorkerStatus.objects.filter(seen__lt=Now() - timedelta(hours=1)).delete()
            WorkerStatus.objects.create(name=self.name, **status)


def _failure(job: Job, error: Exception) -> Failure:
    if isinstance(error, InputError):
        return Failure(str(error))
    logger.error("the %s raised an error", job, exc_info=error)
    return Failure(f"{type(error).__name__}: {error}")

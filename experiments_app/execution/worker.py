"""A worker process: claim, compute, commit, and a heartbeat beside it."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from datetime import timedelta
from typing import ClassVar, Self, TypeVar

from django.conf import settings
from django.db import InterfaceError, InternalError, OperationalError, connection
from django.db.models.functions import Now

from ..lab.core.errors import InputError
from ..lab.core.records import Outcome
from ..models import Job, WorkerStatus
from ..models.work import JobQuerySet
from . import claim, versions
from .commit import Cost, Failure, commit
from .compute import Advance, compute
from .wake import DEPTH, wake

logger = logging.getLogger(__name__)
T = TypeVar("T")

MAX_ATTEMPTS = 5
LINGER_SECONDS, LINGER_LOOKS = 0.12, 20
STUCK_SECONDS = 2 * 3600  # trials yield within seconds, but a user's fitness function may not
UNWANTED_SECONDS = 10  # for a job that was cancelled, deleted or taken over
# A restart, a full disk, a long lock, or a transaction that PostgreSQL ended while we were frozen.
DATABASE_TROUBLE = (OperationalError, InterfaceError, InternalError)


class Worker:
    current: ClassVar["Worker | None"] = None

    def __init__(self, dedicated_to: int | None = None) -> None:
        self.name = f"{socket.gethostname()}:{os.getpid()}"
        self._dedicated_to = dedicated_to
        self._declined: dict[str, str] = {}
        self._job: Job | None = None
        self._computing_since: float | None = None
        self._may_have_spare_jobs = False
        self._has_reserved = False  # most never do, and are spared a scan of the queue
        self._busy = threading.Lock()
        self._stopping = threading.Event()
        # One thread does the jobs, whether a message or the heartbeat set it going.
        self._thread = ThreadPoolExecutor(1, "jobs")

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
            claim.drop_reservations(self.name)
            WorkerStatus.objects.filter(name=self.name).delete()

    def rouse(self) -> Future[None]:
        """Start on the jobs. The future ends when none is left."""
        return self._thread.submit(self._work)

    def _work(self) -> None:
        with self._busy:
            self._may_have_spare_jobs = True
            try:
                while not self._stopping.is_set() and (self.work_once() or self._linger()):
                    pass
            except Exception:
                logger.exception("could not take a job")

    def _linger(self) -> bool:
        """Whether a job turns up soon. A run's next step often does, sooner than a message."""
        for _ in range(LINGER_LOOKS):
            time.sleep(LINGER_SECONDS / LINGER_LOOKS)
            if self._insist(self._jobs().claimable(self.name).exists):
                return True
        return False

    def work_once(self) -> bool:
        if not (job := self._insist(self._claim)):
            return False
        if self._may_have_spare_jobs:
            self._insist(self._wake_others)
        # A step's last piece of work leads to an advance, which lists the next step's pieces.
        while following := self._do(job):
            job = following
        self._may_have_spare_jobs = job.kind in {Job.Kind.OPEN, Job.Kind.ADVANCE}
        return True

    def _jobs(self) -> JobQuerySet:
        jobs = Job.objects.exclude(software__in=list(self._declined))
        return jobs.filter(experiment=self._dedicated_to) if self._dedicated_to else jobs

    def _claim(self) -> Job | None:
        while (job := claim.claim(self._jobs(), self.name)) and versions.objection(job.software):
            self._declined = self._declined | {job.software: versions.objection(job.software)}
            claim.give_back(job)
        return job

    def _do(self, job: Job) -> Job | None:
        self._job = job
        try:
            started, cpu_started = time.monotonic(), time.process_time()
            if (result := self._attempt(job)) is None:
                return None
            cost = Cost(time.monotonic() - started, time.process_time() - cpu_started)
            self._has_reserved |= isinstance(result, Outcome) and result.is_mid_trial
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
                "It may crash the engine, never end, or need more memory than they have."
            )
        try:
            return self._insist(lambda: self._compute(job))
        except Exception as error:
            return _failure(job, error)

    def _compute(self, job: Job) -> Outcome | Advance:
        self._computing_since = time.monotonic()
        try:
            return compute(job)
        finally:
            self._computing_since = None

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
                # Messages are quicker, but this needs no broker.
                if not self._busy.locked() and self._jobs().claimable(self.name).exists():
                    self.rouse()
            except Exception as error:  # the heartbeat must outlive any trouble
                logger.warning("heartbeat failed: %s", error)
                connection.close()
            self._stopping.wait(min(1, settings.LEASE.total_seconds() / 5))

    def report(self) -> None:
        """Renew its leases, and tell the site that this worker is alive."""
        if job := self._job:
            is_wanted = claim.renew(job)
            self._exit_if_stuck(job, STUCK_SECONDS if is_wanted else UNWANTED_SECONDS)
        if self._has_reserved:
            claim.renew_reservations(self.name)
        self._declined = versions.declined_here()
        status = {"seen": Now(), "dedicated_to": self._dedicated_to, "declined": self._declined}
        if not WorkerStatus.objects.filter(name=self.name).update(**status):
            WorkerStatus.objects.filter(seen__lt=Now() - timedelta(hours=1)).delete()
            WorkerStatus.objects.create(name=self.name, **status)

    def _exit_if_stuck(self, job: Job, patience: float) -> None:
        """A thread cannot be interrupted, but the supervisor replaces a process."""
        if (since := self._computing_since) and time.monotonic() > since + patience:
            logger.error("giving up on the %s after %.0f s", job, patience)
            os._exit(1)


def _failure(job: Job, error: Exception) -> Failure:
    if isinstance(error, InputError):
        return Failure(str(error))
    logger.error("the %s raised an error", job, exc_info=error)
    return Failure(f"{type(error).__name__}: {error}")

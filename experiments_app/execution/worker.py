"""A worker process: it claims, computes and commits one job after another."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import ClassVar, Self, TypeVar

from django.db import InterfaceError, InternalError, OperationalError, connection

from ..lab.core.errors import InputError
from ..lab.core.parts import naming_plug_ins
from ..lab.core.records import Outcome
from ..models import Job
from ..models.work import JobQuerySet
from . import claim, versions
from .commit import Cost, Failure, commit
from .compute import Advance, compute
from .heartbeat import Heartbeat
from .wake import DEPTH, wake

logger = logging.getLogger(__name__)
T = TypeVar("T")

MAX_ATTEMPTS = 5
LINGER_SECONDS, LINGER_LOOKS = 0.12, 20
# A restart, a full disk, a long lock, or a transaction that PostgreSQL ended while we were frozen.
DATABASE_TROUBLE = (OperationalError, InterfaceError, InternalError)


class Worker:
    current: ClassVar["Worker | None"] = None

    def __init__(self, dedicated_to: int | None = None) -> None:
        self.name = f"{socket.gethostname()}:{os.getpid()}"
        self._dedicated_to = dedicated_to
        self.heartbeat = Heartbeat(self.name, dedicated_to)
        self._may_have_spare_jobs = False
        self._busy = threading.Lock()
        self._stopping = threading.Event()
        # One thread does the jobs, whether a message or the heartbeat set it going.
        self._thread = ThreadPoolExecutor(1, "jobs")

    def __enter__(self) -> Self:
        Worker.current = self
        arguments = self._stopping, self._look_for_jobs
        threading.Thread(target=self.heartbeat.beat_until, args=arguments, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.finish()

    def finish(self) -> None:
        """Commit the job in hand, take no other, and sign off."""
        self._stopping.set()
        with self._busy, suppress(*DATABASE_TROUBLE):
            self.heartbeat.sign_off()

    def rouse(self) -> Future[None]:
        """Start on the jobs. The future ends when none is left."""
        return self._thread.submit(self._work)

    def _look_for_jobs(self) -> None:
        """Messages are quicker, but this needs no broker."""
        if not self._busy.locked() and self._has_job():
            self.rouse()

    def _has_job(self) -> bool:
        return self._jobs().claimable(self.name).exists()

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
            if self._retry(self._has_job):
                return True
        return False

    def work_once(self) -> bool:
        if not (job := self._retry(self._claim)):
            return False
        if self._may_have_spare_jobs:
            self._retry(self._wake_others)
        # A step's last piece of work leads to an advance, which lists the next step's pieces.
        while following := self._do(job):
            job = following
        self._may_have_spare_jobs = job.kind in {Job.Kind.OPEN, Job.Kind.ADVANCE}
        return True

    def _jobs(self) -> JobQuerySet:
        jobs = Job.objects.exclude(software__in=list(self.heartbeat.declined))
        return jobs.filter(experiment=self._dedicated_to) if self._dedicated_to else jobs

    def _claim(self) -> Job | None:
        while (job := claim.claim(self._jobs(), self.name)) and versions.objection(job.software):
            # A new dict, since the heartbeat may be reading the old one.
            objection = {job.software: versions.objection(job.software)}
            self.heartbeat.declined = self.heartbeat.declined | objection
            claim.give_back(job)
        return job

    def _do(self, job: Job) -> Job | None:
        with self.heartbeat.holding(job):
            started, cpu_started = time.monotonic(), time.process_time()
            if (result := self._attempt(job)) is None:
                return None
            cost = Cost(time.monotonic() - started, time.process_time() - cpu_started)
            self.heartbeat.has_reserved |= isinstance(result, Outcome) and result.is_mid_trial
            try:
                return self._retry(lambda: commit(job, result, cost))
            except Exception as error:
                failure = _failure(job, error)
                return self._retry(lambda: commit(job, failure, cost))

    def _attempt(self, job: Job) -> Outcome | Advance | Failure | None:
        if job.attempts > MAX_ATTEMPTS:
            return Failure(
                f"{MAX_ATTEMPTS} workers in a row died or fell silent on the same job. "
                "It may crash the engine, never end, or need more memory than they have."
            )
        try:
            return self._retry(lambda: self._compute(job))
        except Exception as error:
            return _failure(job, error)

    def _compute(self, job: Job) -> Outcome | Advance:
        with self.heartbeat.computing(), naming_plug_ins():
            return compute(job)

    def _retry(self, action: Callable[[], T]) -> T | None:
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


def _failure(job: Job, error: Exception) -> Failure:
    if isinstance(error, InputError):
        if error.__cause__:  # a plug-in's author needs the traceback
            logger.error("the %s failed", job, exc_info=error.__cause__)
        return Failure(str(error))
    logger.error("the %s raised an error", job, exc_info=error)
    return Failure(f"{type(error).__name__}: {error}")

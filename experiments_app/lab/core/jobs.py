"""Doing a job in this process."""

import time
from typing import Any

from .evolving import Evolving
from .records import Job, Json

SLICE_SECONDS = 1.0


def finish(study: Evolving[Any], job: Job, slice_seconds: float = SLICE_SECONDS) -> Json:
    """Work on a job until it is done."""
    payload = job.payload
    while not (outcome := study.work(payload, time.monotonic() + slice_seconds)).done:
        payload = outcome.data
    return outcome.data

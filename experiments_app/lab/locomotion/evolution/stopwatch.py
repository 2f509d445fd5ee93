"""One call's share of a job: when to stop, and the CPU time that went into trials."""

import time

from ...core.records import Json, Outcome
from ...physics.suspension import SuspendedError


class Stopwatch:
    def __init__(self, deadline: float) -> None:
        self.deadline = deadline
        self._trial_seconds = 0.0
        self._is_mid_trial = False
        self._has_worked = False

    @property
    def expired(self) -> bool:
        """Never before the first trial, so that every call gets somewhere."""
        return self._has_worked and time.monotonic() >= self.deadline

    def __enter__(self) -> None:
        self._started = time.process_time()

    def __exit__(self, kind: type[BaseException] | None, *details: object) -> None:
        self._is_mid_trial = kind is SuspendedError
        self._trial_seconds += time.process_time() - self._started
        self._has_worked = True

    def outcome(self, data: Json, done: bool = True, fraction: float = 1.0) -> Outcome:
        return Outcome(data, done, fraction, self._trial_seconds, self._is_mid_trial)

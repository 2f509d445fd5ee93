"""Whose turn it is: workers' time is shared between owners, then between their experiments."""

import time
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import F, Value
from django.db.models.functions import Greatest, Least, Power

# Short, so that a newcomer's head start delays the others by seconds only.
HALF_LIFE_SECONDS = 3.0
FORGOTTEN = 50.0  # half-lives; PostgreSQL refuses to underflow


class Contender(NamedTuple):
    experiment: int
    owner: int | None
    usage: float
    usage_at: float

    def usage_now(self, now: float) -> float:
        return self.usage * 0.5 ** (max(now - self.usage_at, 0) / HALF_LIFE_SECONDS)


def in_turn(contenders: Sequence[Contender]) -> list[int]:
    """The experiments, the most deserving first."""
    now = time.time()
    by_owner: dict[int | None, float] = defaultdict(float)
    for each in contenders:
        by_owner[each.owner] += each.usage_now(now)
    ordered = sorted(contenders, key=lambda c: (by_owner[c.owner], c.usage_now(now), c.experiment))
    return [each.experiment for each in ordered]


def charge(seconds: float) -> dict[str, Any]:
    """The update that adds `seconds` to an experiment's fading usage."""
    now = time.time()
    half_lives = Least(Greatest((now - F("usage_at")) / HALF_LIFE_SECONDS, 0.0), FORGOTTEN)
    return {"usage": F("usage") * Power(Value(0.5), half_lives) + seconds, "usage_at": now}

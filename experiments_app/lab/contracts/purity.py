"""Runs repeat on any worker only if nothing hides in a process or gets lost in storage."""

import json
import pickle
import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np


def stored(value: Any) -> Any:
    """As a database gives it back, which may order keys anew."""
    return json.loads(json.dumps(value, allow_nan=False, sort_keys=True))


@contextmanager
def no_global_random_numbers() -> Iterator[None]:
    def states() -> bytes:
        return pickle.dumps((random.getstate(), np.random.get_state()))

    before = states()
    yield
    assert states() == before, "it drew from, or seeded, a global generator; use the one given"

"""Random choices among things that NumPy would turn into arrays."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from numpy.random import Generator

T = TypeVar("T")


def pick(options: Sequence[T], rng: Generator) -> T:
    return options[int(rng.integers(len(options)))]


def pick_by_odds(odds: Mapping[T, int], rng: Generator) -> T:
    return pick([option for option, tickets in odds.items() for _ in range(tickets)], rng)

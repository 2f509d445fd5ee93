"""Random numbers that are looked up, not drawn in turn: SplitMix64 read at a given position.

Each robot gets a key of its own, so nothing depends on the order of work and there is no generator
to store. A draw is a whole number below `SPAN`.
"""

import numpy as np

from .inline import inline, signed

SPAN = 2**32


@inline
def subkey(key: int, position: int) -> int:
    """Output number `position` of SplitMix64 seeded with `key`, as a signed 64-bit number."""
    bits = np.uint64(key) + np.uint64(position + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return signed(bits ^ (bits >> np.uint64(31)))


@inline
def two_draws(key: int, position: int) -> tuple[int, int]:
    bits = subkey(key, position)
    return (bits >> 32) & (SPAN - 1), bits & (SPAN - 1)


@inline
def below(draw: int, count: int) -> int:
    """One of 0 to `count` - 1."""
    return (draw * count) >> 32


@inline
def rest(draw: int, count: int) -> int:
    """The part of a draw that `below` leaves unused, as a new draw."""
    return (draw * count) & (SPAN - 1)


@inline
def fraction(draw: int) -> float:
    """A number strictly between 0 and 1."""
    return (draw + 0.5) / SPAN

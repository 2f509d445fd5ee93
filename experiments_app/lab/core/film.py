"""A robot's replay as still pictures, for a filmstrip."""

from collections.abc import Callable, Sequence
from typing import NamedTuple


class Film(NamedTuple):
    seconds: float  # of the whole replay
    cycle: tuple[float, float]  # the start and the end of one typical cycle of its gait
    # An SVG for each moment, all of one size and scale, and a sentence on how to read them.
    stills: Callable[[Sequence[float]], tuple[list[str], str]]

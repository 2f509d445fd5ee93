"""A robot's replay, as the figures of its gait take it."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Film(NamedTuple):
    times: NDArray[np.float64]  # of the recorded frames, in seconds
    cycle: tuple[float, float]  # the start and the end of one typical cycle of its gait
    # An SVG for each moment, all of one size and scale, and a sentence on how to read them.
    stills: Callable[[Sequence[float]], tuple[list[str], str]]
    path: NDArray[np.float64]  # (frames, 2): of the point that was scored, in metres
    course: Sequence[Sequence[float]]  # the places that it was to reach
    angles: Mapping[str, NDArray[np.float64]]  # in degrees, by the hinge's name
    contacts: Mapping[str, NDArray[np.bool_]]  # whether each part touches the ground

    @property
    def seconds(self) -> float:
        return float(self.times[-1])

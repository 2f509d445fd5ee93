"""The decorator for the small kernels that hot loops are built from."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from ..compiled import kernel

# Without reference counting, such a kernel cannot allocate an array; it only fills those it gets.
inline = kernel(_nrt=False, error_model="numpy", forceinline=True, no_cfunc_wrapper=True)

# Numba's `int` leaves unsigned numbers unsigned, and mixing those with signed ones gives floats.
signed = cast(Callable[[Any], int], np.int64)

"""Numba's decorator, with a disk cache that is keyed on the source of every kernel.

Numba alone would miss an edit to a function that a kernel calls from another file.
"""

import hashlib
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])
LAB = Path(__file__).parent
SHARED_BY_KERNELS = "search"


@cache
def _cache_folder(package: str) -> str:
    digest = hashlib.sha256(Path(__file__).read_bytes())
    for folder in (package, SHARED_BY_KERNELS):
        for source in sorted((LAB / folder).glob("*.py")):
            digest.update(source.read_bytes())
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("evosite", appauthor=False)
    return str(Path(root) / f"{package}-{digest.hexdigest()[:16]}")


def kernel(**options: Any) -> Callable[[F], F]:
    """Compile a function. It releases the GIL, so that a worker can renew its lease meanwhile."""

    def compile_cached(function: F) -> F:
        # Numba reads this setting once, as the function is decorated.
        config: Any = numba.config
        previous = config.CACHE_DIR
        config.CACHE_DIR = _cache_folder(Path(function.__code__.co_filename).parent.name)
        try:
            return cast(F, numba.njit(**{"cache": True, "nogil": True, **options})(function))
        finally:
            config.CACHE_DIR = previous

    return compile_cached

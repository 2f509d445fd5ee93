"""Numba's decorator, with a disk cache that is keyed on all the source that a kernel may call.

Numba alone would miss an edit to a function that a kernel calls from another file, and would
compile the same source again for every checkout and virtual environment.
"""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import UserProvidedCacheLocator
from platformdirs import user_cache_path

F = TypeVar("F", bound=Callable[..., Any])
LAB = Path(__file__).resolve().parent
SHARED_BY_KERNELS = (LAB / "compiled.py", LAB / "search")


def _callable_from(file: Path) -> tuple[Path, ...]:
    """Its part of the lab and what all parts share, or else its whole package and the lab."""
    if file.is_relative_to(LAB):
        return (LAB / file.relative_to(LAB).parts[0], *SHARED_BY_KERNELS)
    package = file
    while (package.parent / "__init__.py").exists():
        package = package.parent
    return (package, LAB)


@cache
def _cache_name(places: tuple[Path, ...]) -> str:
    digest = hashlib.sha256(numba.__version__.encode())
    for place in places:
        for source in sorted(place.rglob("*.py")) if place.is_dir() else [place]:
            digest.update(source.read_bytes())
    return f"{places[0].stem}-{digest.hexdigest()[:16]}"


def _cache_roots() -> Iterator[Path]:
    """The temporary folder is none of them, since others could put code there for us to load."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen)
    with suppress(RuntimeError):  # no home at all
        yield user_cache_path("evosite", appauthor=False).expanduser()
    if data := os.environ.get("EVOSITE_DATA"):
        yield Path(data, "kernels")


@cache
def _cache_folder(name: str) -> Path | None:
    """The first that can be written."""
    for root in _cache_roots():
        with suppress(OSError):
            (folder := root / name).mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()
            return folder
    return None


class Locator(UserProvidedCacheLocator):
    """Tells Numba where a kernel is kept: by its module's name, wherever that is installed."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        super().__init__(function, file)
        config: Any = numba.config
        self._folder = Path(config.CACHE_DIR, function.__module__)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> None:
        """The name of the cache's folder vouches for the source already."""


@contextmanager
def _caching_in(folder: Path | None) -> Iterator[None]:
    """Numba reads these settings once, as a function is decorated."""
    config: Any = numba.config
    previous = config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES
    config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = str(folder or ""), f"{__name__}.Locator"
    try:
        yield
    finally:
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = previous


def kernel(**options: Any) -> Callable[[F], F]:
    """Compile a function. It releases the GIL, so that a worker can renew its lease meanwhile."""

    def compile_cached(function: F) -> F:
        file = Path(function.__code__.co_filename).resolve()
        # A function that was typed at a prompt has no file.
        folder = _cache_folder(_cache_name(_callable_from(file))) if file.is_file() else None
        with _caching_in(folder):
            compiler = numba.njit(**{"cache": bool(folder), "nogil": True, **options})
            return cast(F, compiler(function))

    return compile_cached

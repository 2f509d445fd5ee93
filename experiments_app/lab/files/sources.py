"""Results from wherever they are: in memory, in an export or an archive, or on a site."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from ..core.errors import InputError
from ..core.results import Results
from ..core.transferring import TransferResult
from . import transfers
from .archive import format
from .archive.read import archived_transfers, read_archive
from .blame import within
from .download import fetch_export, is_address
from .export import columns
from .export.container import Container
from .export.read import read_export
from .export.write import table_csv
from .spreadsheets import read_table

if TYPE_CHECKING:
    from pandas import DataFrame

Source = Results | str | os.PathLike[str]


def as_results(source: Source, token: str | None = None) -> Results:
    if isinstance(source, Results):
        return source
    origin = os.fspath(source)
    with _reading(origin):
        return _results(_find(origin, token), origin)


def with_transfers(origin: str, token: str | None) -> tuple[Results, list[TransferResult]]:
    with _reading(origin):
        found = _find(origin, token)
        results = _results(found, origin)
        conditions = [each.name for each in results.conditions]
        if not isinstance(found, Container):
            return results, archived_transfers(found, conditions)
        data = found.read(transfers.NAME)
        with within(transfers.NAME):
            return results, transfers.read_transfers(data, conditions) if data else []


def _results(found: Container | bytes, origin: str) -> Results:
    if isinstance(found, Container):
        return read_export(found, origin)
    return read_archive(found, origin)


def as_table(source: Source, name: str) -> "DataFrame":
    """An export's table as it stands, with any columns that were added. Others' are made."""
    if not isinstance(source, Results):
        origin = os.fspath(source)
        with _reading(origin):
            if isinstance(found := _find(origin, None), Container):
                data = found.require(name)
                with within(name):
                    return read_table(data)
            source = read_archive(found, origin)
    return read_table("".join(table_csv(source, name)).encode())


@contextmanager
def _reading(origin: str) -> Iterator[None]:
    with within(origin):
        try:
            yield
        except OSError as error:
            raise InputError(f"cannot be read: {error.strerror or error}") from None


def _find(origin: str, token: str | None) -> Container | bytes:
    """An export, or else the bytes of an archive."""
    if is_address(origin):
        return Container(BytesIO(fetch_export(origin, token)))
    path = Path(origin).expanduser()
    if not path.exists():
        hint = "; an address starts with https://" if "/experiments/" in origin else ""
        raise InputError(f"there is no such file or folder{hint}")
    if path.name in columns.NAMES:
        raise InputError("this is one file of an export; give the folder that holds it")
    return path.read_bytes() if path.is_file() and _is_archive(path) else Container(path)


def _is_archive(file: Path) -> bool:
    """One that has been renamed counts too."""
    if file.suffix.lower() == format.SUFFIX:
        return True
    return Container(file).read(format.EXPERIMENT) is not None

"""Opening a file that claims to be an archive, and reading its rows. Nothing in it is trusted."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator
from io import BufferedReader
from pathlib import Path
from typing import IO, TypeVar
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from pydantic import ValidationError

from ...core.errors import InputError
from ..blame import blaming
from . import format

R = TypeVar("R", bound=format.Row)

MAX_MANIFEST_BYTES = 100_000
BUFFER_BYTES = 2**18  # zipfile's own lines are slow
NOT_AN_ARCHIVE = f"not an Evosite archive, which is the {format.SUFFIX} file from a Share tab"


def unpack(file: IO[bytes] | Path, members: Iterable[str] = format.MAX_ROWS) -> ZipFile:
    """The zip, once it is known to be within the limits, and these members to be as written."""
    try:
        archive = ZipFile(file)
        _check_size(archive)
        manifest = _read_manifest(archive)
        for name in members:
            if name not in archive.namelist():
                if manifest.version < format.SINCE_VERSION.get(name, 1):
                    continue
                raise InputError(f"{name} is missing from the archive")
            with archive.open(name) as member:
                digest = hashlib.file_digest(member, "sha256")  # type: ignore[call-overload]
            if digest.hexdigest() != manifest.sha256.get(name):
                raise InputError(f"{name} was changed after the archive was made")
    except InputError:
        raise
    except (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError):
        raise InputError(f"damaged, cut short, or {NOT_AN_ARCHIVE}") from None
    return archive


def _check_size(archive: ZipFile) -> None:
    # zipfile never reads more than a member's stated size, and inflates only these in pieces.
    if any(each.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for each in archive.infolist()):
        raise InputError("packed by another method than deflate")
    if (size := sum(each.file_size for each in archive.infolist())) > format.MAX_UNPACKED_BYTES:
        raise InputError(f"unpacks to {size:,} bytes; the limit is {format.MAX_UNPACKED_BYTES:,}")


def _read_manifest(archive: ZipFile) -> format.Manifest:
    try:
        with archive.open(format.MANIFEST) as member:
            manifest = format.Manifest.model_validate_json(member.read(MAX_MANIFEST_BYTES))
    except (KeyError, ValidationError):
        raise InputError(NOT_AN_ARCHIVE) from None
    if manifest.format != format.FORMAT:
        raise InputError(NOT_AN_ARCHIVE)
    if not 1 <= manifest.version <= format.VERSION:
        raise InputError(
            f"an archive of version {manifest.version}, but this Evosite reads up to version "
            f"{format.VERSION}; upgrade it"
        )
    return manifest


def rows(archive: ZipFile, name: str, model: type[R]) -> Iterator[tuple[str, R]]:
    """Each row of a member, after the words that say where it stands."""
    if name not in archive.namelist():  # the archive is older than that member
        return
    with BufferedReader(archive.open(name), BUFFER_BYTES) as member:  # type: ignore[type-var]
        for number, line in enumerate(iter(lambda: member.readline(format.MAX_LINE_BYTES), b""), 1):
            place = f"{name}, line {number}"
            if number > format.MAX_ROWS[name]:
                raise InputError(f"{name} has more than {format.MAX_ROWS[name]:,} rows")
            if len(line) >= format.MAX_LINE_BYTES:
                raise InputError(f"{place}: longer than {format.MAX_LINE_BYTES:,} bytes")
            with blaming(place):
                row = model.model_validate_json(line)
            yield place, row

"""The folder or zip that holds an export's files."""

import zlib
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import BadZipFile, ZipFile

from ...core.errors import InputError


class Container:
    """The files may lie in a folder within it, as after zipping or unzipping an export."""

    def __init__(self, source: Path | IO[bytes]) -> None:
        self._source = source

    def read(self, name: str) -> bytes | None:
        if isinstance(self._source, Path) and self._source.is_dir():
            found = [*self._source.glob(name)] or [*self._source.glob(f"*/{name}")]
            _require_one(name, [path.parent.name for path in found])
            return found[0].read_bytes() if found else None
        try:
            with ZipFile(self._source) as zipped:
                members = [each for each in zipped.namelist() if PurePosixPath(each).name == name]
                _require_one(name, [str(PurePosixPath(each).parent) for each in members])
                return zipped.read(members[0]) if members else None
        except (BadZipFile, zlib.error, EOFError, RuntimeError):
            raise InputError(
                "damaged, cut short, or neither an export's folder or zip nor an archive"
            ) from None

    def require(self, name: str) -> bytes:
        if (data := self.read(name)) is None:
            raise InputError(f"not an export, which is a folder or zip that holds {name}")
        return data


def _require_one(name: str, folders: list[str]) -> None:
    if len(folders) > 1:
        first, second, *_ = sorted(folders)
        raise InputError(f"it holds more than one {name}, as in {first} and {second}; open one")

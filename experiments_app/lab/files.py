"""Turning a user's file into text."""

from typing import IO

from .errors import InputError

MAX_FILE_BYTES = 1_000_000


def read_text(file: IO[bytes]) -> str:
    data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES:,} bytes")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"byte {error.start} is not UTF-8; save the file as UTF-8 text") from None

"""Turning a user's file into text, and telling which kind it is."""

import re
from typing import IO, Any

import orjson

from .errors import InputError

MAX_FILE_BYTES = 1_000_000
MAX_NUMBER = 1e6  # either way, in a robot's file
FILE_NAME = re.compile(r"[^\n{}]{1,300}\.(?:ya?ml|txt|json)", re.IGNORECASE)
# What gives each kind away, at the start of a line.
KINDS = {
    "a definition": r"study *=|\[settings\]|\[\[conditions\]\]",
    "a robot file": r'body *:|(?:\{.{0,100}| *)"body" *:',
    "a genotype": r"C +C\b",
    "a gripper's genome": r'(?:\{.{0,100}| *)"lengths" *:|(?:\{.{0,100}| *)"controller" *: *\[',
}


def read_text(file: IO[bytes]) -> str:
    data = file.read(MAX_FILE_BYTES + 1)
    if data.startswith(b"PK\3\4"):
        raise InputError("this is a zip file, such as an archive or an export, and not text")
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES:,} bytes")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"byte {error.start} is not UTF-8; save the file as UTF-8 text") from None


def is_kind(text: str, kind: str) -> bool:
    return bool(re.search(f"^\ufeff?(?:{KINDS[kind]})", text, re.I | re.M))


def refuse_other_kinds(text: str, wanted: str) -> None:
    """For text that could not be read as one of the `KINDS`: raise if it is plainly another."""
    found = [kind for kind in KINDS if is_kind(text, kind)]
    if found and wanted not in found:
        raise InputError(f"this looks like {found[0]}, not {wanted}") from None


def read_json(text: str, wanted: str) -> Any:
    """`wanted` is the kind of file that it should be."""
    try:
        return orjson.loads(text.removeprefix("\ufeff"))
    except orjson.JSONDecodeError as error:
        refuse_other_kinds(text, wanted)
        raise InputError(f"line {error.lineno} is not valid JSON: {error.msg}") from None


def file_text(text: str) -> str:
    """The value of a setting that holds a file. Blanks alone are no file."""
    if FILE_NAME.fullmatch(text.strip()):
        raise InputError(
            "takes the file's text, not its name; in a definition file, paste the text "
            "between two lines of '''"
        )
    return text if text.strip() else ""

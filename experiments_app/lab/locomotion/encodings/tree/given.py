"""The robots that a run may start from: one of our robot files, or a JSON list of them."""

from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache
from hashlib import blake2b

import orjson

from ....core.errors import InputError
from ....core.text_files import file_text, read_json
from ...body.modules import cells
from ...formats.walker_file import WalkerFile, from_document, read_our_file, to_document

MAX_ROBOTS = 500


@lru_cache(maxsize=8)  # a run's settings are read for every job
def read_robots(text: str) -> tuple[WalkerFile, ...]:
    text = text.removeprefix("\ufeff")
    if not text.lstrip().startswith("["):
        return (_checked(read_our_file(text)),) if text else ()
    documents = read_json(text, "a robot file")
    if not 0 < len(documents) <= MAX_ROBOTS:
        raise InputError(f"should list from 1 to {MAX_ROBOTS} robots, not {len(documents):,}")
    files = []
    for number, document in enumerate(documents, 1):
        try:
            files.append(_checked(from_document(document)))
        except InputError as error:
            raise InputError(f"robot {number}: {error}") from None
    if len({file.walker.kit.name for file in files}) > 1:
        raise InputError("its robots should all be of one kit")
    return tuple(files)


def robots_or_nothing(text: str) -> str:
    read_robots(text := file_text(text))
    return text


def without_settings(text: str) -> str:
    files = read_robots(text)
    documents = [to_document(f.walker, "" if f.walker.notes else f.controller) for f in files]
    return orjson.dumps(documents).decode()


def _checked(file: WalkerFile) -> WalkerFile:
    placed = cells(file.walker.body)
    if len(set(placed)) < len(placed):
        raise InputError("this body has two modules in one cell, which a tree never has")
    if file.walker.is_ruled_out:
        raise InputError("parts of this body overlap at rest, so it would get no fitness")
    ids = tuple(map(_as_number, file.walker.hinge_ids))
    return replace(file, walker=replace(file.walker, hinge_ids=ids))


def _as_number(hinge_id: Hashable) -> Hashable:
    """Every descendant's genome stores the id, and a blind link shows genomes."""
    if not isinstance(hinge_id, str):
        return hinge_id
    return int.from_bytes(blake2b(hinge_id.encode(), digest_size=6).digest())

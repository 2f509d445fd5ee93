"""What a process has lately read from JSON. A run's jobs and steps read the same over and over."""

from functools import lru_cache

import orjson

from ...core.records import Json
from ..design import Design
from ..encodings.encoding import Genome
from ..settings import LocomotionSettings


def design_of(stored_settings: Json) -> Design:
    return _design(orjson.dumps(stored_settings))


def genome_of(design: Design, stored: Json) -> Genome:
    # A plug-in that changed a shared genome would make results depend on which worker bred.
    if _has_plug_ins(design):
        return design.encoding.from_json(stored)
    return _genome(design, orjson.dumps(stored, option=orjson.OPT_SERIALIZE_NUMPY))


@lru_cache(maxsize=32)
def _design(text: bytes) -> Design:
    return Design(LocomotionSettings.stored(orjson.loads(text)))


@lru_cache(maxsize=32)
def _has_plug_ins(design: Design) -> bool:
    return bool(design.settings.plug_ins())


@lru_cache(maxsize=512)
def _genome(design: Design, text: bytes) -> Genome:
    return design.encoding.from_json(orjson.loads(text))

"""Factors: settings with several levels. Each combination of levels is a cell.

Names come from keys and values, never from labels: an export finds its conditions by name, and
must still do so when a label has been reworded or a plug-in is gone.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2b
from itertools import product
from math import prod
from typing import Any, NamedTuple

from ..core.errors import InputError, Problem
from ..core.records import Json
from ..core.settings import UNKNOWN_KEY, Settings, extras, lower_keys
from .outline import MAX_CONDITIONS

Factors = Mapping[str, Sequence[Any]]  # the levels of each key, as JSON

VAGUE = ("any", "file", "random", "uniform")  # choices that say little without their setting


class Cell(NamedTuple):
    name: str
    levels: Json


def read_factors(model: type[Settings], typed: Json, rows: int) -> tuple[Factors, list[Problem]]:
    """The sound levels, and the problems of the others. `rows` are crossed with them."""
    typed = lower_keys(typed)
    _refuse_too_many([len(each) for each in typed.values() if isinstance(each, list)], rows)
    factors: dict[str, list[Any]] = {}
    problems = []
    for key, levels in typed.items():
        place = ("factors", key)
        if key not in model.model_fields:
            _, faults = model.sift({key: ""})
            problems.append(Problem(place, faults[0].message if faults else UNKNOWN_KEY))
        elif not isinstance(levels, list) or not levels:
            problems.append(Problem(place, "should be a list with at least one level"))
        else:
            for index, level in enumerate(levels):
                if faults := model.sift({key: level})[1]:
                    problems.append(Problem((*place, index), faults[0].message))
                elif (level := _tidied(model, key, level)) in factors.setdefault(key, []):
                    problems.append(Problem((*place, index), "is there already"))
                else:
                    factors[key].append(level)
    return factors, problems


def _refuse_too_many(counts: list[int], rows: int) -> None:
    counts = [count for count in (*counts, rows) if count > 1]
    if (total := prod(counts)) > MAX_CONDITIONS:
        how = f"{' × '.join(map(str, counts))} = " if 1 < len(counts) < 10 else ""
        cause = f"that makes {how}{total:,} conditions; the limit is {MAX_CONDITIONS}"
        raise InputError([Problem(("factors",), cause)])


def _tidied(model: type[Settings], key: str, level: Any) -> Any:
    """As its setting will hold it, so that two spellings are one level with one seed."""
    stored, extra = model.as_stored(key, level), extras(model.model_fields[key])
    if not isinstance(stored, str) or (extra.get("widget") == "file" and stored.strip()):
        return stored
    return stored.strip().lower() if "enum" in extra else stored.strip()


def cells(model: type[Settings], factors: Factors, row: str, rows: int) -> Iterator[Cell]:
    """Those of the row named `row`, which is one of so many `rows`. With no factors, itself."""
    if not factors:
        yield Cell(row, {})
        return
    names = [level_names(model, key, levels, list(factors)) for key, levels in factors.items()]
    for words, levels in zip(product(*names), product(*factors.values()), strict=True):
        name = ", ".join([row, *words] if rows > 1 else words)
        yield Cell(name, dict(zip(factors, levels, strict=True)))


def level_names(
    model: type[Settings], key: str, levels: Sequence[Any], beside: Sequence[str] = ()
) -> list[str]:
    """As in "rough", "feedback off" or "friction 0.5". `beside` has the other factors' keys."""
    words = key.replace("_", " ")
    others = {choice for other in beside if other != key for choice in _choices(model, other)}
    is_ambiguous = bool(others & _choices(model, key))

    def name(level: Any, text: str) -> str:
        if text == "none":
            return f"no {words}"
        is_word = isinstance(level, str) and not _is_free_text(model, key)
        return text if is_word and not is_ambiguous and text not in VAGUE else f"{words} {text}"

    return list(map(name, levels, level_texts(model, key, levels)))


def level_texts(model: type[Settings], key: str, levels: Sequence[Any]) -> list[str]:
    """Each level without its key. Lists and free text are numbered instead.

    A file is too long to show, and a function's name may give its author away on a blind link.
    """
    filled = [level for level in levels if level not in ("", [])]

    def text(place: int, level: Any) -> str:
        if level in ("", []):
            return "none"
        if isinstance(level, bool):
            return "on" if level else "off"
        if isinstance(level, list) or _is_free_text(model, key):
            return str(place + 1 - sum(each not in filled for each in levels[:place]))
        return f"{level:.12g}" if isinstance(level, float) else str(level)

    return [text(*each) for each in enumerate(levels)]


def _extras(model: type[Settings], key: str) -> Json:
    return extras(model.model_fields[key]) if key in model.model_fields else {}


def _choices(model: type[Settings], key: str) -> set[str]:
    return set(_extras(model, key).get("choices", ())) - {"none"}


def _is_free_text(model: type[Settings], key: str) -> bool:
    is_text = key in model.model_fields and model.model_fields[key].annotation is str
    extra = _extras(model, key)
    return is_text and "enum" not in extra and extra.get("widget") != "condition"


def seed_key(model: type[Settings], factors: Factors, levels: Json, row: str) -> int:
    """What stands for a cell in its runs' seeds, whichever other cells there are.

    Free text counts by its number, so that the definition on a blind link gives the same runs.
    """
    counted = {
        key: level_texts(model, key, factors[key])[factors[key].index(level)]
        if _is_free_text(model, key)
        else level
        for key, level in levels.items()
    }
    text = json.dumps([row, counted], sort_keys=True)
    return int.from_bytes(blake2b(text.encode(), digest_size=16).digest())

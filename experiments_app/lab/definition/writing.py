"""From conditions back to what was typed: the shared values, the factors and each one's own."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic_core import to_jsonable_python

from ..core.records import Json
from ..core.settings import Settings
from .factors import Factors
from .outline import SOLE_CONDITION, Condition, Outline


class _Row(NamedTuple):
    """What the cells of one row of `conditions` have in common."""

    name: str
    values: Json
    own: set[str]
    following: set[str]  # their defaults follow a level, and should for one added later too


def tables(
    model: type[Settings], conditions: Sequence[Condition], factors: Factors, overridden: Json
) -> Json:
    """All of a definition but its name, study and seed."""
    values = {
        each.name: {"replicates": each.replicates, **each.settings.model_dump(mode="json")}
        for each in conditions
    }
    cells_by_row = defaultdict(list)
    for each in conditions:
        cells_by_row[each.row or each.name].append(each)
    rows = {name: _row(name, cells, values) for name, cells in cells_by_row.items()}
    shared = _shared(model, list(rows.values()), overridden)
    shared |= {key: overridden[key] for key in factors if key in overridden}
    written = [
        {"name": row.name}
        | {
            key: value
            for key, value in row.values.items()
            if key in row.own or value != shared.get(key)
        }
        for row in rows.values()
    ]
    top = {"replicates": shared.pop("replicates"), "settings": shared}
    if not factors:
        return top | {"conditions": written}
    of_cells = [
        {"name": each.name} | own
        for each in conditions
        if (own := _beyond(rows[each.row], each, values[each.name]))
    ]
    return top | {
        "factors": {key: _levels(key, factors, conditions, values) for key in factors},
        "conditions": [] if written == [{"name": SOLE_CONDITION}] else written,
        **({"cells": of_cells} if of_cells else {}),
    }


def _row(name: str, cells: list[Condition], values: dict[str, Json]) -> _Row:
    def is_default(cell: Condition, key: str) -> bool:
        settings = vars(cell.settings)
        return key in settings and settings[key] == cell.settings.defaults(settings)[key]

    common, following = {}, set()
    for key in dict.fromkeys(key for cell in cells for key in values[cell.name]):
        if key in cells[0].levels:
            continue
        users = [cell for cell in cells if key in values[cell.name]]
        found = [values[cell.name][key] for cell in users]
        if found.count(found[0]) < len(found) and all(is_default(cell, key) for cell in users):
            following.add(key)
        else:
            heirs = [values[cell.name][key] for cell in users if key not in cell.own]
            common[key] = _commonest(heirs or found)
    return _Row(name, common, set.intersection(*(set(cell.own) for cell in cells)), following)


def _shared(model: type[Settings], rows: list[_Row], overridden: Json) -> Json:
    fields = Outline.model_fields | model.model_fields
    shared = {}
    # A plug-in's settings stand only in the conditions that use it.
    for key in dict.fromkeys(key for row in rows for key in row.values):
        if any(key in row.following for row in rows):
            continue
        if heirs := [row.values[key] for row in rows if key in row.values and key not in row.own]:
            shared[key] = _commonest(heirs)
        elif key in fields:
            shared[key] = overridden.get(key, to_jsonable_python(fields[key].default))
    return shared


def _beyond(row: _Row, cell: Condition, values: Json) -> Json:
    """What neither its row nor its levels say of a cell."""
    said = row.values | {key: values.get(key) for key in cell.levels}
    return {key: value for key, value in values.items() if value != said.get(key)}


def _levels(
    key: str, factors: Factors, conditions: Sequence[Condition], values: dict[str, Json]
) -> list[Any]:
    """Texts are as the cells' settings hold them, since a blind link has changed those."""

    def held(text: str) -> Any:
        first = next(each for each in conditions if each.levels[key] == text)
        return values[first.name].get(key, text)

    return [held(level) if isinstance(level, str) else level for level in factors[key]]


def _commonest(values: list[Any]) -> Any:
    # An empty value wins, so that what only some conditions have, such as a founder, stays theirs.
    return next((value for value in values if value == ""), max(values, key=values.count))

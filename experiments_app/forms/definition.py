"""The New experiment form. Its fields come from the study's settings model.

A field's name is its path in the definition, such as `conditions.0.population`, so the
definition's own checks validate the form and their problems land on the right fields.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from pydantic import BaseModel

from ..lab import catalog
from ..lab.core.errors import InputError, Problem
from ..lab.core.records import Json
from ..lab.definition import SOLE_CONDITION, Definition, Outline
from .draft import Draft
from .setting_fields import Field, field_of, from_text, is_number

ROW_FIELD = re.compile(r"(conditions|cells)\.(\d{1,6})\.(\w+)")
LEVEL_FIELD = re.compile(r"factors\.(\w+)\.\d{1,6}")
HEAD = ("name", "study", "seed", "replicates")


@dataclass
class ConditionFields:
    """Of a row of `conditions` or of `cells`."""

    prefix: str
    name: Field
    overrides: list[Field]
    error: str


@dataclass
class FactorFields:
    setting: Field
    levels: list[Field]
    error: str


class DefinitionForm:
    def __init__(self, values: Json) -> None:
        self.study = catalog.study(values.get("study", ""))
        self._model = self.study.settings_model
        self._values = values
        self.draft = Draft(self._model, values)
        self._problems: list[Problem] = []
        self.definition: Definition | None = None
        try:
            self.definition = Definition.parse(values)
            self.definition.require_launchable()
        except InputError as error:
            self.refuse(error)

    @classmethod
    def from_post(cls, data: Mapping[str, str]) -> Self:
        """A setting that still has the default it was shown with is left to follow the others."""
        model = catalog.study(data.get("study", "")).settings_model
        shown = _shown_defaults(data.get("defaults", ""))
        settings: Json = {}
        factors: Json = {}
        rows: dict[str, dict[int, Json]] = defaultdict(lambda: defaultdict(dict))
        for name, text in data.items():
            if name.startswith("settings."):
                if text != shown.get(key := name.removeprefix("settings.")):
                    settings[key] = from_text(model, key, text)
            elif match := ROW_FIELD.fullmatch(name):
                rows[match[1]][int(match[2])][match[3]] = from_text(model, match[3], text)
            elif match := LEVEL_FIELD.fullmatch(name):
                levels = factors.setdefault(match[1], [])
                if text.strip() or not is_number(model, match[1]):  # one that is yet to be typed
                    levels.append(from_text(model, match[1], text))
        head = {key: data[key] for key in HEAD if key in data}
        tables = {name: [table[index] for index in sorted(table)] for name, table in rows.items()}
        return cls({**head, "settings": settings, "factors": factors, **tables})

    def refuse(self, error: InputError) -> None:
        self._problems = error.problems
        self.definition = None

    @property
    def problems(self) -> list[str]:
        return [self._in_words(problem) for problem in self._problems]

    @property
    def inert(self) -> list[list[str]]:
        return self.draft.inert

    @property
    def shown_defaults(self) -> str:
        return json.dumps(self.draft.defaults)

    @property
    def head(self) -> dict[str, Field]:
        keys = ("name", "seed", "replicates")
        return {key: self._field(Outline, (key,), key, self._values.get(key)) for key in keys}

    @cached_property
    def every_setting(self) -> list[Field]:
        values = self.draft.defaults | self._values.get("settings", {})
        return [
            self._field(self._model, ("settings", key), key, values[key])
            for key in self._model.fields()
        ]

    @cached_property
    def shared(self) -> list[Field]:
        """Those that offer a choice. A mistake is shown even where its setting does not count."""
        fields = [each for each in self.every_setting if each.error or each.offers_a_choice]
        for each in fields:
            is_idle = not each.error and all(each.key in keys for keys in self.inert)
            each.is_hidden = is_idle or each.key in self.draft.factors
        return fields

    @property
    def main(self) -> list[Field]:
        return [each for each in self.shared if each.main]

    @property
    def folded(self) -> dict[str, list[Field]]:
        groups: dict[str, list[Field]] = {}
        for each in self.shared:
            if not each.main and each.kind != "condition":
                groups.setdefault(each.group, []).append(each)
        return groups

    @cached_property
    def blanks(self) -> list[Field]:
        """What the page copies to make a level, or a condition's own value."""
        settings = (
            replace(field_of(self._model, each.key), name=each.name) for each in self.shared
        )
        return [field_of(Outline, "replicates"), *settings]

    @property
    def factors(self) -> list[FactorFields]:
        return [
            FactorFields(
                field_of(self._model, key),
                [
                    self._field(self._model, ("factors", key, k), key, v)
                    for k, v in enumerate(levels)
                ],
                _sentence(p.message for p in self._problems if p.path == ("factors", key)),
            )
            for key, levels in self.draft.factors.items()
        ]

    @property
    def conditions(self) -> list[ConditionFields]:
        rows = self._values.get("conditions") or [{"name": SOLE_CONDITION}]
        return [self._row(("conditions", index), row) for index, row in enumerate(rows)]

    @property
    def cells(self) -> list[ConditionFields]:
        """Less the defaults that a download spells out for each, which would only be in the way."""
        rows = self._values.get("cells", [])
        if self.definition:
            rows = [self.draft.beyond_defaults(row, self.definition) for row in rows]
        numbered = (pair for pair in enumerate(rows) if len(pair[1]) > 1 or not self.definition)
        return [self._row(("cells", index), row) for index, row in numbered]

    def _row(self, place: tuple[str, int], row: Json) -> ConditionFields:
        overrides = [
            self._field(Outline if key == "replicates" else self._model, (*place, key), key, value)
            for key, value in row.items()
            if key == "replicates" or key in self._model.model_fields
        ]
        name = self._field(Outline, (*place, "name"), "name", row.get("name", ""))
        shown = {each.key for each in (name, *overrides)}
        error = _sentence(
            self._in_words(Problem(path[2:], message))
            for path, message in self._problems
            if path[:2] == place and not shown.intersection(path[2:3])
        )
        return ConditionFields("{}.{}".format(*place), name, overrides, error)

    def _field(
        self, model: type[BaseModel], path: tuple[str | int, ...], key: str, value: Any
    ) -> Field:
        error = _sentence(p.message for p in self._problems if p.path[: len(path)] == path)
        return replace(field_of(model, key, value), name=".".join(map(str, path)), error=error)

    def _in_words(self, problem: Problem) -> str:
        fields = Outline.model_fields | self._model.model_fields

        def label(key: str | int) -> str:
            return (key in fields and fields[str(key)].title) or str(key)

        match problem.path:
            case ("conditions" | "cells" as table, int(index), *keys):
                place = [f"{'Cell' if table == 'cells' else 'Condition'} {index + 1}"]
            case ("factors", key, int(index), *keys):
                place = [label(key), f"level {index + 1}"]
            case ("settings" | "factors", *keys) if keys:
                place = []
            case _:
                place, keys = [], list(problem.path)
        place += [label(key) for key in keys if isinstance(key, str)]
        return f"{', '.join(place)}: {problem.message}" if place else problem.message


def _shown_defaults(text: str) -> Json:
    with suppress(ValueError, RecursionError):
        if isinstance(shown := json.loads(text), dict):
            return shown
    return {}


def _sentence(messages: Iterable[str]) -> str:
    text = "; ".join(messages)
    return text[:1].upper() + text[1:]

"""The New experiment form. Its fields come from the study's settings model.

A field's name is its path in the definition, such as `conditions.0.population`, so the
definition's own checks validate the form and their problems land on the right fields.
"""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from ..lab import catalog
from ..lab.core.errors import InputError, Problem
from ..lab.core.records import Json
from ..lab.core.settings import Settings, extras
from ..lab.definition import SOLE_CONDITION, Definition, Outline

CONDITION_FIELD = re.compile(r"conditions\.(\d{1,6})\.(\w+)")
HEAD = ("name", "study", "seed", "replicates")


@dataclass
class Field:
    name: str
    key: str
    label: str
    value: str
    kind: str  # "select", "number", "text", "checks", or one of the settings' widgets
    help: str = ""
    unit: str = ""
    paper: str = ""
    group: str = ""
    main: bool = False
    limits: str = ""
    choices: Mapping[str, str] = field(default_factory=dict)
    error: str = ""
    proposal: str = ""  # as JSON
    counts: str = ""  # when, in words; "" for always
    is_hidden: bool = False

    @property
    def checked(self) -> list[str]:
        return _items(self.value)


@dataclass
class ConditionFields:
    prefix: str
    name: Field
    overrides: list[Field]
    error: str


class DefinitionForm:
    def __init__(self, values: Json) -> None:
        self.study = catalog.study(values.get("study", ""))
        self._model = self.study.settings_model
        self._values = values
        self._problems: list[Problem] = []
        self.definition: Definition | None = None
        try:
            self.definition = Definition.parse(values)
            self.definition.require_launchable()
        except InputError as error:
            self.refuse(error)

    @classmethod
    def from_post(cls, data: Mapping[str, str]) -> Self:
        fields = catalog.study(data.get("study", "")).settings_model.model_fields

        def typed(key: str, text: str) -> Any:
            is_list = key in fields and get_origin(fields[key].annotation) is tuple
            return _items(text) if is_list else text.replace("\r\n", "\n")

        settings: Json = {}
        conditions: dict[int, Json] = {}
        for name, text in data.items():
            if name.startswith("settings."):
                key = name.removeprefix("settings.")
                settings[key] = typed(key, text)
            elif match := CONDITION_FIELD.fullmatch(name):
                conditions.setdefault(int(match[1]), {})[match[2]] = typed(match[2], text)
        head = {key: data[key] for key in HEAD if key in data}
        ordered = [conditions[index] for index in sorted(conditions)]
        return cls({**head, "settings": settings, "conditions": ordered})

    def refuse(self, error: InputError) -> None:
        self._problems = error.problems
        self.definition = None

    @property
    def problems(self) -> list[str]:
        return [self._in_words(problem) for problem in self._problems]

    @property
    def head(self) -> dict[str, Field]:
        keys = ("name", "seed", "replicates")
        return {key: self._field(Outline, (key,), self._values) for key in keys}

    @cached_property
    def inert(self) -> list[list[str]]:
        """For each condition, the keys of the settings that have no effect in it."""
        rows = self._values.get("conditions") or [{}]
        return [list(self._model.inert(self._values.get("settings", {}) | row)) for row in rows]

    @cached_property
    def every_setting(self) -> list[Field]:
        values = self._values.get("settings", {})
        return [self._field(self._model, ("settings", key), values) for key in self._model.fields()]

    @cached_property
    def shared(self) -> list[Field]:
        """Those that offer a choice. A mistake is shown even where its setting does not count."""
        fields = [each for each in self.every_setting if each.error or _offers_a_choice(each)]
        for each in fields:
            each.is_hidden = not each.error and all(each.key in keys for keys in self.inert)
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

    @property
    def overridable(self) -> list[Field]:
        return [self.head["replicates"], *self.shared]

    @property
    def conditions(self) -> list[ConditionFields]:
        rows = self._values.get("conditions") or [{"name": SOLE_CONDITION}]
        return [self._condition(index, row) for index, row in enumerate(rows)]

    def _condition(self, index: int, row: Json) -> ConditionFields:
        place = ("conditions", index)
        overrides = [
            self._field(Outline if key == "replicates" else self._model, (*place, key), row)
            for key in row
            if key == "replicates" or key in self._model.model_fields
        ]
        name = self._field(Outline, (*place, "name"), row)
        shown = {each.key for each in (name, *overrides)}
        error = _sentence(
            self._in_words(Problem(path[2:], message))
            for path, message in self._problems
            if path[:2] == place and not shown.intersection(path[2:3])
        )
        return ConditionFields(f"conditions.{index}", name, overrides, error)

    def _field(self, model: type[BaseModel], path: tuple[str | int, ...], values: Json) -> Field:
        key = str(path[-1])
        info = model.model_fields[key]
        extra = extras(info)
        value = _as_text(values.get(key, info.default))
        kind = "number" if info.annotation in {int, float} else "text"
        choices = _choices(info, extra.get("choices", {}))
        if issubclass(model, Settings):
            choices = model.choices_here(key) or choices
        if "items" in extra:  # several names from a list
            kind, choices = "checks", {each: each for each in _items(value)} | dict(choices)
        elif choices:
            kind, choices = "select", {**choices, value: choices.get(value, value)}
        return Field(
            name=".".join(map(str, path)),
            key=key,
            label=info.title or key,
            value=value,
            kind=extra.get("widget") or kind,
            help=info.description or "",
            limits=limits(info) if kind == "number" else "",
            choices=choices,
            proposal=self._proposal(extra.get("proposes")),
            counts=" and ".join(f"`{w.key}` is {w.wanted}" for w in extra.get("counts", ())),
            error=_sentence(p.message for p in self._problems if p.path[: len(path)] == path),
            **{name: extra[name] for name in ("unit", "paper", "group", "main") if name in extra},
        )

    def _proposal(self, proposal: Json | None) -> str:
        if not proposal or proposal["key"] not in self._model.model_fields:
            return ""
        default = self._model.model_fields[proposal["key"]].default
        return json.dumps(proposal | {"replaces": _as_text(default)})

    def _in_words(self, problem: Problem) -> str:
        fields = Outline.model_fields | self._model.model_fields
        path, place = list(problem.path), []
        if path[:1] == ["conditions"] and len(path) > 1:
            place.append(f"Condition {int(path[1]) + 1}")
            path = path[2:]
        keys = [key for key in path if isinstance(key, str) and key != "settings"]
        place += [(key in fields and fields[key].title) or key for key in keys]
        return f"{', '.join(place)}: {problem.message}" if place else problem.message


def _items(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text)


def limits(info: FieldInfo) -> str:
    bounds = {
        side: getattr(rule, side)
        for rule in info.metadata
        for side in ("ge", "gt", "le")
        if hasattr(rule, side)
    }
    if "le" not in bounds or len(bounds) == 1:
        return ""
    if "gt" in bounds:
        return f"above {bounds['gt']:,}, up to {bounds['le']:,}"
    return f"{bounds['ge']:,} to {bounds['le']:,}"


def _offers_a_choice(field: Field) -> bool:
    return len(field.choices) > {"select": 1, "checks": 0}.get(field.kind, -1)


def _choices(info: FieldInfo, labels: Mapping[str, str]) -> Mapping[str, str]:
    if info.annotation is bool:
        return {"true": "On", "false": "Off"}
    if get_origin(info.annotation) is Literal:
        return {value: labels.get(value, value) for value in get_args(info.annotation)}
    return labels


def _as_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_as_text, value))
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _sentence(messages: Iterable[str]) -> str:
    text = "; ".join(messages)
    return text[:1].upper() + text[1:]

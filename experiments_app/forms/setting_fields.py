"""One setting as a field of a form, and its value as text."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from ..lab.core.records import Json
from ..lab.core.settings import Settings, extras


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
    is_hidden: bool = False

    @property
    def shown_unit(self) -> str:
        """None that the label has already, as "Learning trials" does."""
        return "" if self.unit in self.label.lower().split() else self.unit

    @property
    def checked(self) -> list[str]:
        return _items(self.value)

    @property
    def offers_a_choice(self) -> bool:
        return len(self.choices) > {"select": 1, "checks": 0}.get(self.kind, -1)


def field_of(model: type[BaseModel], key: str, value: Any = None) -> Field:
    """Named by its key. Without a `value`, it shows the default."""
    info = model.model_fields[key]
    extra = extras(info)
    text = as_text(info.default if value is None else value)
    kind = "number" if is_number(model, key) else "text"
    choices = _choices(info, extra.get("choices", {}))
    if issubclass(model, Settings):
        choices = model.choices_here(key) or choices
    if "items" in extra:  # several names from a list
        kind, choices = "checks", {each: each for each in _items(text)} | dict(choices)
    elif choices:
        kind, choices = "select", {**choices, text: choices.get(text, text)}
    return Field(
        name=key,
        key=key,
        label=info.title or key,
        value=text,
        kind=extra.get("widget") or kind,
        help=info.description or "",
        limits=limits(info) if kind == "number" else "",
        choices=choices,
        proposal=_proposal(model, extra.get("proposes")),
        **{name: extra[name] for name in ("unit", "paper", "group", "main") if name in extra},
    )


def is_number(model: type[BaseModel], key: str) -> bool:
    return key in model.model_fields and model.model_fields[key].annotation in {int, float}


def from_text(model: type[BaseModel], key: str, text: str) -> Any:
    """What was typed in a field, as a definition would hold it."""
    info = model.model_fields.get(key)
    is_list = info and get_origin(info.annotation) is tuple
    return _items(text) if is_list else text.replace("\r\n", "\n")


def as_text(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(as_text, value))
    if isinstance(value, bool):
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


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


def _items(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text)


def _choices(info: FieldInfo, labels: Mapping[str, str]) -> Mapping[str, str]:
    if info.annotation is bool:
        return {"true": "On", "false": "Off"}
    if get_origin(info.annotation) is Literal:
        return {value: labels.get(value, value) for value in get_args(info.annotation)}
    return labels


def _proposal(model: type[BaseModel], proposal: Json | None) -> str:
    if not proposal or proposal["key"] not in model.model_fields:
        return ""
    default = model.model_fields[proposal["key"]].default
    return json.dumps(proposal | {"replaces": as_text(default)})

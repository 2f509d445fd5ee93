"""How a study declares its settings: the form, the file, the API and the reference all read it."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError, ValidationInfo, field_validator

from .errors import InputError, Problem

# "condition" picks another condition of the experiment; "file" holds the text of an uploaded file.
Widget = Literal["", "condition", "file"]

PLAINER = {"missing": "is missing", "string_too_short": "should not be empty"}


def setting(
    default: Any,
    label: str,
    help: str,
    *,
    group: str,
    unit: str = "",
    paper: str = "",
    main: bool = False,
    widget: Widget = "",
    choices: Mapping[str, str] | None = None,
    **limits: Any,
) -> Any:
    """Declare a setting. `choices` labels a Literal's values; `main` ones are not folded away.

    A value is a bool, number, string or tuple of numbers. TOML has no null, so "unset" is "" or ().
    """
    extra: dict[str, Any] = {
        "group": group,
        "unit": unit,
        "paper": paper,
        "main": main,
        "widget": widget,
        "choices": dict(choices or {}),
    }
    return Field(default, title=label, description=help, json_schema_extra=extra, **limits)


def lower_keys(values: Mapping[str, Any]) -> dict[str, Any]:
    lowered: dict[str, Any] = {}
    for key, value in values.items():
        if key.lower() in lowered:
            raise InputError([Problem((key,), "is given twice, in different letter case")])
        lowered[key.lower()] = value
    return lowered


class StrictModel(BaseModel):
    """A frozen model whose complaints read well: they name the field and suggest the nearest."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Check values as people type them: keys and choices may be in any letter case."""
        tidy = {key: cls._as_choice(key, value) for key, value in lower_keys(values).items()}
        try:
            return cls.model_validate(tidy)
        except ValidationError as error:
            raise InputError(cls._problems(error)) from None

    @field_validator("*", mode="before")
    @classmethod
    def _is_no_number(cls, value: Any, info: ValidationInfo) -> Any:
        """Pydantic would read `true` as 1."""
        annotation = cls.model_fields[info.field_name or ""].annotation
        if isinstance(value, bool) and annotation in {int, float}:
            raise ValueError("should be a number")
        return value

    @classmethod
    def _as_choice(cls, key: str, value: Any) -> Any:
        choices = get_args(cls.model_fields[key].annotation) if key in cls.model_fields else ()
        if isinstance(value, str) and value.strip().lower() in choices:
            return value.strip().lower()
        return value

    @classmethod
    def _problems(cls, error: ValidationError) -> Iterator[Problem]:
        for detail in error.errors():
            cause = detail.get("ctx", {}).get("error")
            if isinstance(cause, InputError):
                for path, message in cause.problems:
                    yield Problem((*detail["loc"], *path), message)
            elif detail["type"] == "extra_forbidden":
                known = get_close_matches(str(detail["loc"][-1]), cls.model_fields, 1, 0)
                yield Problem(detail["loc"], f"unknown key; the nearest known one is {known[0]}")
            elif detail["type"] in PLAINER:
                yield Problem(detail["loc"], PLAINER[detail["type"]])
            else:
                message = str(
                    cause or re.sub(r"^(Input|String) |, unable to parse.*", "", detail["msg"])
                )
                yield Problem(detail["loc"], message)


class Settings(StrictModel):
    """The settings of one condition. A validator blames a field by raising `InputError`."""

    generations: int

    @property
    def founder_condition(self) -> str:
        """The condition whose champions found this one's runs, if any."""
        return ""

    @classmethod
    def choices_here(cls, key: str) -> Mapping[str, str] | None:
        """The choices to offer for `key`, where they depend on what is installed."""
        return None

"""How a study declares its settings: the form, the file, the API and the reference all read it."""

import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any, Literal, NamedTuple, Self, TypeVar, get_args

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    field_validator,
)

from .errors import InputError, Problem
from .records import Preview
from .typed import number_text

MAX_KEYS = 100  # in one table; no study has half as many settings
BROKEN_CHARACTER = re.compile("[\ud800-\udfff]")  # JSON can spell these, but no text holds them

# "condition" picks another condition of the experiment; "file" holds the text of an uploaded file.
Widget = Literal["", "condition", "file"]

UNKNOWN_KEY = "unknown key"
PLAINER = {"missing": "is missing", "string_too_short": "should not be empty"}


class Proposal(NamedTuple):
    """When a setting takes a value, the form moves another one off its default, and says why."""

    when: str  # "" for any value but an empty one
    key: str
    value: str
    reason: str
    for_all_conditions: bool = False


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
    proposes: Proposal | None = None,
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
    if proposes:
        extra["proposes"] = proposes._asdict()
    return Field(default, title=label, description=help, json_schema_extra=extra, **limits)


def lower_keys(values: Mapping[str, Any]) -> dict[str, Any]:
    if len(values) > MAX_KEYS:
        raise InputError(f"there are {len(values):,} keys in one table; the limit is {MAX_KEYS}")
    lowered: dict[str, Any] = {}
    for key, value in values.items():
        if BROKEN_CHARACTER.search(key):
            raise InputError("a key holds a broken character")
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
        model, problems = cls.check(values)
        if model is None or problems:
            raise InputError(problems)
        return model

    @classmethod
    def check(cls, values: Mapping[str, Any]) -> tuple[Self | None, list[Problem]]:
        """Every problem at once, and the model with a default for each bad value, if that works."""
        sound, problems = cls.sift(values)
        try:
            return cls.model_validate(sound), problems
        except ValidationError as error:
            blamed = {problem.path[:1] for problem in problems}
            return None, problems + [p for p in cls._problems(error) if p.path[:1] not in blamed]

    @classmethod
    def sift(cls, values: Mapping[str, Any]) -> tuple[dict[str, Any], list[Problem]]:
        """The values that are sound each on its own, and the problems of the others."""
        tidy = {key: cls._as_choice(key, value) for key, value in lower_keys(values).items()}
        try:
            cls.model_validate(tidy)
        except ValidationError as error:
            bad = {detail["loc"][0] for detail in error.errors() if detail["loc"]}
            problems = [p for p in cls._problems(error) if p.path and p.path[0] in bad]
            return {key: value for key, value in tidy.items() if key not in bad}, problems
        return tidy, []

    @classmethod
    def as_stored(cls, key: str, value: Any) -> Any:
        """A value that `sift` has passed, as JSON."""
        annotation: Any = cls.model_fields[key].annotation
        adapter = TypeAdapter(annotation)
        return adapter.dump_python(adapter.validate_python(cls._tidy(key, value)), mode="json")

    @field_validator("*", mode="before")
    @classmethod
    def _is_tidy(cls, value: Any, info: ValidationInfo) -> Any:
        return cls._tidy(info.field_name or "", value)

    @classmethod
    def _tidy(cls, key: str, value: Any) -> Any:
        annotation = cls.model_fields[key].annotation
        if isinstance(value, str) and BROKEN_CHARACTER.search(value):
            raise ValueError("holds a broken character")
        if annotation not in {int, float}:
            return value
        if isinstance(value, bool):  # Pydantic would read `true` as 1
            raise ValueError("should be a number")
        return number_text(value, whole=annotation is int) if isinstance(value, str) else value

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
                known = get_close_matches(str(detail["loc"][-1])[:40], cls.model_fields, 1)
                hint = f"; the nearest known one is {known[0]}" if known else ""
                yield Problem(detail["loc"], UNKNOWN_KEY + hint)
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

    @classmethod
    def stored(cls, values: Mapping[str, Any]) -> Self:
        """Settings that were valid once. They open even if a plug-in that they name is gone."""
        return cls.model_validate(values)

    @property
    def founder_condition(self) -> str:
        """The condition whose champions found this one's runs, if any."""
        return ""

    @classmethod
    def choices_here(cls, key: str) -> Mapping[str, str] | None:
        """The choices to offer for `key`, where they depend on what is installed."""
        return None

    def launch_problems(self) -> list[Problem]:
        """What keeps new runs from starting here. Stored settings can be read all the same."""
        return []

    def previews(self) -> Mapping[str, Preview]:
        """What each setting that holds a file turns into, by key."""
        return {}


S = TypeVar("S", bound=Settings)

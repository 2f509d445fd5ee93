"""How a study declares its settings: the form, the file, the API and the reference all read it."""

import re
from collections.abc import Iterator, Mapping, Set
from difflib import get_close_matches
from functools import cache
from typing import Any, ClassVar, Literal, NamedTuple, Self, TypeVar, get_args

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from .errors import InputError, Problem
from .typed import number_text

MAX_KEYS = 100  # in one table; no study has half as many settings
MAX_ITEMS = 1_000  # in one list, each of which could be a mistake to report
BROKEN_CHARACTER = re.compile("[\ud800-\udfff]")  # JSON can spell these, but no text holds them

# "condition" picks another condition of the experiment; "file" holds the text of an uploaded file.
Widget = Literal["", "condition", "file"]

UNKNOWN_KEY = "unknown key"
PLAINER = {"missing": "is missing", "string_too_short": "should not be empty"}


class When(NamedTuple):
    """A setting has one of some values, or else is at least so high."""

    key: str
    one_of: tuple[str, ...] = ()
    at_least: float = 0
    otherwise: "When | None" = None  # in `counts`: another way for the setting to count

    def holds(self, value: Any) -> bool:
        if not self.one_of:
            return value is not None and value >= self.at_least
        return any(each in self.one_of for each in (value if isinstance(value, tuple) else [value]))

    @property
    def wanted(self) -> str:
        own = " or ".join(f"“{each}”" for each in self.one_of) or f"at least {self.at_least:g}"
        other = self.otherwise
        return f"{own}, or {other.key} is {other.wanted}" if other else own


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
    group: str = "Settings",
    unit: str = "",
    paper: str = "",
    main: bool = False,
    widget: Widget = "",
    choices: Mapping[str, str] | None = None,
    proposes: Proposal | None = None,
    counts: When | None = None,
    **limits: Any,
) -> Any:
    """Declare a setting. `choices` labels a Literal's values; `main` ones are not folded away.

    With `counts`, it has an effect, and is shown, only then. A part's settings count while the
    part is chosen, and stand in the group of the setting that chooses it.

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
    if counts:
        extra["counts"] = [counts]
    if proposes:
        extra["proposes"] = proposes._asdict()
    return Field(default, title=label, description=help, json_schema_extra=extra, **limits)


def extras(info: FieldInfo) -> dict[str, Any]:
    """What `setting` declared beyond the default, the label, the help and the limits."""
    return dict(info.json_schema_extra) if isinstance(info.json_schema_extra, dict) else {}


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


@cache
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    return TypeAdapter(annotation)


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
        model, sound, problems = cls._first_try(values)
        try:
            return model or cls.model_validate(sound), problems
        except ValidationError as error:
            blamed = {problem.path[:1] for problem in problems}
            return None, problems + [p for p in cls.problems_in(error) if p.path[:1] not in blamed]

    @classmethod
    def sift(cls, values: Mapping[str, Any]) -> tuple[dict[str, Any], list[Problem]]:
        """The values that are sound each on its own, and the problems of the others."""
        return cls._first_try(values)[1:]

    @classmethod
    def _first_try(
        cls, values: Mapping[str, Any]
    ) -> tuple[Self | None, dict[str, Any], list[Problem]]:
        tidy = {key: cls._as_choice(key, value) for key, value in lower_keys(values).items()}
        try:
            return cls.model_validate(tidy), tidy, []
        except ValidationError as error:
            bad = {detail["loc"][0] for detail in error.errors() if detail["loc"]}
            problems = [p for p in cls.problems_in(error) if p.path and p.path[0] in bad]
            return None, {key: value for key, value in tidy.items() if key not in bad}, problems

    @classmethod
    def as_stored(cls, key: str, value: Any) -> Any:
        """A value that `sift` has passed, as JSON."""
        return to_jsonable_python(cls.typed(key, value))

    @classmethod
    def typed(cls, key: str, value: Any) -> Any:
        """One value in its setting's type, whatever its limits. May raise `ValueError`."""
        tidy = cls._tidy(key, cls._as_choice(key, value))
        annotation: Any = cls.model_fields[key].annotation
        return _adapter(annotation).validate_python(tidy)

    @field_validator("*", mode="before")
    @classmethod
    def _is_tidy(cls, value: Any, info: ValidationInfo) -> Any:
        return cls._tidy(info.field_name or "", value)

    @classmethod
    def _tidy(cls, key: str, value: Any) -> Any:
        annotation = cls.model_fields[key].annotation
        if isinstance(value, str) and BROKEN_CHARACTER.search(value):
            raise ValueError("holds a broken character")
        if isinstance(value, list) and len(value) > MAX_ITEMS:
            raise ValueError(f"is far too long, with {len(value):,} items")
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
    def problems_in(cls, error: ValidationError) -> Iterator[Problem]:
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

    order: ClassVar[tuple[str, ...]] = ()  # of its keys, if not that of their declaration

    generations: int

    @classmethod
    def fields(cls) -> dict[str, FieldInfo]:
        return {key: cls.model_fields[key] for key in cls.order or cls.model_fields}

    @classmethod
    def keys_in(cls, group: str) -> list[str]:
        return [key for key, info in cls.fields().items() if extras(info).get("group") == group]

    @classmethod
    def implied(cls, values: Mapping[str, Any]) -> dict[str, Any]:
        """The defaults that these values change. They may be as people type them."""
        return {}

    @classmethod
    def defaults(cls, values: Mapping[str, Any]) -> dict[str, Any]:
        """Every setting's default beside these values."""
        return _defaults(cls) | cls.implied(values)

    @classmethod
    def idle_choices(cls, values: Mapping[str, Any]) -> dict[str, list[str]]:
        """By key, the choices that do not go with these values, and need not be offered."""
        return {}

    @model_validator(mode="before")
    @classmethod
    def _with_implied(cls, values: Any) -> Any:
        return cls.implied(values) | values if isinstance(values, dict) else values

    @classmethod
    def inert(cls, values: Mapping[str, Any]) -> dict[str, list[When]]:
        """The settings that have no effect beside these values, with what each is waiting for.

        The values may be as people type them. One that cannot be read silences nothing.
        """
        rules, defaults = _rules(cls), cls.defaults(values)

        def unmet(key: str) -> list[When]:
            own = [when for when in rules.get(key, ()) if not holds(when)]
            return [*(more for when in rules.get(key, ()) for more in unmet(when.key)), *own]

        @cache  # many settings wait for the same
        def holds(when: When) -> bool:
            if when.otherwise and holds(when.otherwise):
                return True
            try:
                return when.holds(cls.typed(when.key, values.get(when.key, defaults[when.key])))
            except ValueError:
                return True

        return {key: [*dict.fromkeys(waiting)] for key in rules if (waiting := unmet(key))}

    def without_inert(self) -> Self:
        """The same experiment, with every setting that has no effect at its default."""
        inert = self.inert(vars(self))
        # One default may follow another setting that is being put back, too.
        defaults = self.defaults({key: value for key, value in self if key not in inert})
        return self.model_copy(update={key: defaults[key] for key in inert})

    def plug_ins(self) -> list[str]:
        """The parts in use that are not ours, as in "learner:bayes", and their distributions."""
        return []

    @classmethod
    def stored(cls, values: Mapping[str, Any]) -> Self:
        """Settings that were valid once. They open even if a plug-in that they name is gone."""
        return cls.model_validate(values)

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """With some values as people type them. The others stay as valid as they were."""
        sound, problems = self.sift(changes)
        if problems:
            raise InputError(problems)
        try:
            return self.stored(self.model_dump(mode="json") | sound)
        except ValidationError as error:
            raise InputError(self.problems_in(error)) from None

    @property
    def founder_condition(self) -> str:
        """The condition whose champions found this one's runs, if any."""
        return ""

    @classmethod
    def choices_here(cls, key: str) -> Mapping[str, str] | None:
        """The choices to offer for `key`, where they depend on what is installed."""
        return None

    @classmethod
    def observing_keys(cls) -> Set[str]:
        """The settings that only say what to record."""
        return frozenset()

    def launch_problems(self) -> list[Problem]:
        """What keeps new runs from starting here. Stored settings can be read all the same."""
        return []


@cache
def _defaults(model: type[Settings]) -> dict[str, Any]:
    return {key: info.default for key, info in model.model_fields.items()}


@cache
def _rules(model: type[Settings]) -> dict[str, list[When]]:
    rules = {key: extras(info).get("counts") for key, info in model.model_fields.items()}
    return {key: rule for key, rule in rules.items() if rule}


S = TypeVar("S", bound=Settings)

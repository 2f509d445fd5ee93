"""A plug-in's part is held to the types of its protocol: as declared, and in every answer."""

import inspect
import json
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, ClassVar, Literal, get_args, get_origin, get_type_hints

import numpy as np
from pydantic import ConfigDict, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from .records import Json
from .settings import StrictModel

SCALARS = (bool, int, float, str)
STORED_AS_GIVEN = (Json, list[Any])  # answers of these types go into the database


def flaws(part: Any, protocol: Any) -> Iterator[str]:
    """What is wrong with how a subclass of `protocol` is declared."""
    declared = _class_variables(protocol)
    missing = sorted(part.__abstractmethods__) + [k for k in declared if not hasattr(part, k)]
    if missing:
        yield f"it lacks {', '.join(missing)}"
    for key, info in part.model_fields.items():
        if hasattr(protocol, key):
            yield f"its setting {key} has the name of something that every {protocol.__name__} has"
        elif cause := _flaw_of_setting(key, info):
            yield f"its setting {key} {cause}"
    for key, annotation in declared.items():
        try:
            _adapter(annotation).validate_python((getattr(part, key),), strict=True)
        except ValidationError as error:
            yield f"its {key} is wrong: {_cause(error)}"
    _, problems = part.sift({key: info.default for key, info in part.model_fields.items()})
    yield from (f"the default of its setting {problem}" for problem in problems)


def vetted(part: Any, protocol: Any, called: str) -> Any:
    """A subclass whose methods give what the protocol says, or an `InputError` that names it."""

    def checked(name: str, declaration: Callable[..., Any], is_property: bool) -> Any:
        annotation = get_type_hints(declaration)["return"]

        def method(self: Any, *arguments: Any, **options: Any) -> Any:
            with self.blamed():
                member = getattr(super(subclass, self), name)
                answer = member if is_property else member(*arguments, **options)
            try:
                return _as(annotation, answer)
            except (ValueError, TypeError) as error:
                cause = _cause(error) if isinstance(error, ValidationError) else error
                raise self.fault(f"gave {answer!r:.80} from {name}(): {cause}") from None

        return property(method) if is_property else method

    members = {
        name: checked(name, getattr(member, "fget", member), isinstance(member, property))
        for name, member in inspect.getmembers(protocol, _is_method_or_property)
        if not (name.startswith("_") or hasattr(StrictModel, name))
    }
    subclass: Any = type(part.__name__, (part,), members | {"__module__": part.__module__})
    subclass._called = called
    return subclass


def _flaw_of_setting(key: str, info: FieldInfo) -> str:
    """Settings are hashed, and written as TOML."""
    kind, arguments = get_origin(info.annotation) or info.annotation, get_args(info.annotation)
    is_choice = kind is Literal and all(isinstance(each, str) for each in arguments)
    is_list = kind is tuple and all(each in (*SCALARS, ...) for each in arguments)
    if key != key.lower():
        return "should be in lower case"
    if not (kind in SCALARS or is_choice or is_list):
        return "should be a bool, int, float or str, a Literal of strings, or a tuple"
    return "" if isinstance(info.default, (*SCALARS, tuple)) else "should have a default"


def _as(annotation: Any, answer: Any) -> Any:
    """The answer in plain Python, since parts compute with NumPy."""
    if annotation is Any:
        return answer
    if annotation in STORED_AS_GIVEN:
        answer = json.loads(json.dumps(answer, allow_nan=False, default=_from_numpy))
    elif isinstance(answer, np.ndarray | np.generic):
        answer = answer.tolist()
    return _adapter(annotation).validate_python((answer,))[0]


def _from_numpy(value: Any) -> Any:
    if not isinstance(value, np.ndarray | np.generic):
        raise TypeError(f"JSON cannot hold a {type(value).__name__}")
    return value.tolist()


@cache
def _adapter(annotation: Any) -> TypeAdapter[Any]:
    """Of a tuple of one, since a dataclass on its own takes no configuration."""
    config = ConfigDict(arbitrary_types_allowed=True, revalidate_instances="always")
    return TypeAdapter(tuple[annotation], config=config)


def _cause(error: ValidationError) -> str:
    detail = error.errors()[0]
    place = ".".join(map(str, detail["loc"][1:])) or "it"
    text = detail["msg"]
    return place + text.removeprefix("Input") if text.startswith("Input") else f"{place}: {text}"


def _class_variables(protocol: Any) -> dict[str, Any]:
    hints: dict[str, Any] = {}
    for each in reversed(protocol.__mro__[: protocol.__mro__.index(StrictModel)]):
        hints |= inspect.get_annotations(each)
    return {key: get_args(hint)[0] for key, hint in hints.items() if get_origin(hint) is ClassVar}


def _is_method_or_property(member: Any) -> bool:
    return inspect.isfunction(member) or isinstance(member, property)

"""Settings that choose parts. The parts' own settings stand flat beside the study's."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import (
    Field,
    PrivateAttr,
    SerializerFunctionWrapHandler,
    ValidationError,
    ValidationInfo,
    create_model,
    field_validator,
    model_serializer,
    model_validator,
)
from pydantic.fields import FieldInfo

from .errors import InputError, Problem
from .parts import Part, Registry
from .records import Json
from .settings import Settings, When, extras

Declaration = tuple[Any, Any]  # a field's annotation and default
P = TypeVar("P", bound=Part)
C = TypeVar("C", bound="ComposedSettings")
OF_A_DEFINITION = (
    "name",
    "study",
    "seed",
    "replicates",
    "settings",
    "factors",
    "cells",
    "conditions",
)


class ComposedSettings(Settings):
    """`with_parts` makes the model to use from a subclass of this."""

    # The keys that choose parts: a text names one, a tuple several.
    choosers: ClassVar[Mapping[str, Registry[Any]]] = {}
    plug_in_keys: ClassVar[frozenset[str]] = frozenset()
    # Stored values that no installed part accepts. They are kept, for when theirs is back.
    _orphans: Json = PrivateAttr(default_factory=dict)

    @classmethod
    def stored(cls, values: Mapping[str, Any]) -> Self:
        context = {"is_stored": True}
        try:
            return cls.model_validate(values, context=context)
        except ValidationError as error:
            refused = {str(detail["loc"][0]) for detail in error.errors() if detail["loc"]}
        ours = cls.model_fields.keys() - cls.plug_in_keys
        orphans = {key: values[key] for key in values if key in refused - ours}
        rest = {key: value for key, value in values.items() if key not in orphans}
        settings = cls.model_validate(rest, context=context)
        settings._orphans = orphans
        return settings

    def part(self, registry: Registry[type[P]], name: str) -> P:
        """Raises `InputError` if it is not installed, or does not take the stored settings."""
        kind = registry.load(name)
        values = {key: self._orphans.get(key, getattr(self, key)) for key in kind.model_fields}
        with kind.blamed():
            part, problems = kind.check(values)
        if self._orphans.keys() & values.keys():
            raise kind.fault(f"no longer takes these settings: {InputError(problems)}")
        if part is None or problems:
            raise InputError(problems)
        return part

    @classmethod
    def keys_under(cls, chooser: str) -> set[str]:
        """The settings of all the parts that this key chooses between."""
        parts = cls.choosers[chooser].working().values()
        return {key for part in parts for key in part.model_fields}

    def chosen(self) -> Iterator[tuple[str, Registry[Any], str]]:
        """The key, registry and name of each part in use."""
        inert = self.inert(vars(self))
        for key, registry in self.choosers.items():
            names = getattr(self, key)
            for name in () if key in inert else [names] if isinstance(names, str) else names:
                yield key, registry, name

    def plug_ins(self) -> list[str]:
        names = []
        for _, registry, name in self.chosen():
            if name in registry.working() and (package := registry.package(name)):
                names += [f"{registry.kind}:{name}", package]
        return names

    def conflicts(self) -> list[Problem]:
        """Between the study's own settings."""
        return []

    def launch_problems(self) -> list[Problem]:
        return self._problems_of_parts()  # these may be stored settings

    def _problems_of_parts(self) -> list[Problem]:
        problems: list[Problem] = []
        for key, registry, name in self.chosen():
            try:
                part = self.part(registry, name)
            except InputError as error:
                problems += (Problem(path or (key,), cause) for path, cause in error.problems)
                continue
            with part.blamed():
                problems += (
                    Problem((when.key,), f"should be {when.wanted}, since {because}")
                    for when, because in part.needs
                    if not when.holds(getattr(self, when.key, None))
                )
        return problems

    @field_validator("*")
    @classmethod
    def _names_parts(cls, value: Any, info: ValidationInfo) -> Any:
        if (registry := cls.choosers.get(info.field_name or "")) is None or info.context:
            return value
        names = [name.strip().lower() for name in ([value] if isinstance(value, str) else value)]
        for name in names:
            registry.load(name)
        return names[0] if isinstance(value, str) else tuple(dict.fromkeys(names))

    @model_validator(mode="after")
    def _fit_together(self, info: ValidationInfo) -> Self:
        if problems := self.conflicts() + ([] if info.context else self._problems_of_parts()):
            raise InputError(problems)
        return self

    @model_serializer(mode="wrap")
    def _without_unused_plug_ins(self, dump: SerializerFunctionWrapHandler) -> Json:
        """Or an experiment would need every plug-in that happened to be installed beside it."""
        values = dump(self)
        unused = self.plug_in_keys and self.plug_in_keys.intersection(self.inert(vars(self)))
        wanted = (key for key in self.order if key in values and key not in unused)
        return {key: values[key] for key in wanted} | self._orphans


def with_parts(base: type[C], name: str) -> type[C]:
    """The model of `base`'s settings and those of every installed part, each after its chooser.

    `base`'s module must hold it under `name`, or it could not be pickled.
    """
    fields: dict[str, Declaration] = {}
    plug_in_keys: set[str] = set()
    reserved = {*OF_A_DEFINITION, *base.model_fields, *dir(base)}
    for key, info in base.model_fields.items():
        fields[key] = _amended(info)
        if registry := base.choosers.get(key):
            others = (each for each in base.choosers.values() if each is not registry)
            owners = _owners(base, registry, taken={*reserved, *fields, *_our_keys(others)})
            offered = sorted(registry.working(), key=lambda name: name != info.default)
            titles = {name: registry.load(name).title for name in offered}
            names = {"enum": list(titles)}
            schema = names if info.annotation is str else {"items": {"type": "string", **names}}
            fields[key] = _amended(info, choices=titles, **schema)
            for own, parts in owners.items():
                declared = registry.load(parts[0]).model_fields[own]
                counts = [When(key, tuple(parts)), *extras(declared).get("counts", ())]
                fields[own] = _amended(declared, group=extras(info)["group"], counts=counts)
                plug_in_keys |= {own} if all(map(registry.package, parts)) else set()
    definitions: Any = fields
    model = create_model(name, __base__=base, __module__=base.__module__, **definitions)
    model.plug_in_keys, model.order = frozenset(plug_in_keys), tuple(fields)
    return model


def _our_keys(registries: Iterable[Registry[Any]]) -> set[str]:
    """No plug-in may take one of these, though its kind comes first."""
    ours = (part for each in registries for part in each.working().values())
    return {key for part in ours if not part.is_plug_in() for key in part.model_fields}


def _owners(base: type[Settings], registry: Registry[Any], taken: set[str]) -> dict[str, list[str]]:
    """The parts that have each key. They may share one only by declaring it alike."""
    owners: dict[str, list[str]] = {}
    declarations: dict[str, str] = {}
    for name, part in registry.working().items():
        own = {key: repr(info) for key, info in part.model_fields.items()}
        clashes = [k for k in own if k in taken or declarations.get(k, own[k]) != own[k]]
        if clashes:
            registry.reject(name, f"the name of its setting {clashes[0]} is taken")
        elif cause := _rule_that_cannot_hold(base, part):
            registry.reject(name, cause)
        else:
            declarations |= own
            for key in own:
                owners.setdefault(key, []).append(name)
    return owners


def _rule_that_cannot_hold(base: type[Settings], part: type[Part]) -> str:
    """A setting may count by one of the study's, or by an earlier one of its own part."""
    known = dict(base.model_fields)
    for key, info in part.model_fields.items():
        for when in extras(info).get("counts", ()):
            is_known = isinstance(when, When) and when.key in known
            if not (is_known and (when.one_of or isinstance(known[when.key].default, int | float))):
                return f"its setting {key} counts by {when}, which no earlier setting can meet"
        known[key] = info
    return ""


def _amended(info: FieldInfo, **changes: Any) -> Declaration:
    """A later `Field` in an annotation overrides an earlier one."""
    more = Field(json_schema_extra=extras(info) | changes)
    return Annotated[info.annotation, info, more], info.default

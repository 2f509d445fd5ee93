"""An experiment's definition: conditions × replicates. The form, file and API are views of it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Self

import numpy as np
import tomli_w
from pydantic import AfterValidator, Field, StringConstraints
from pydantic_core import to_jsonable_python

from . import catalog
from .core.errors import InputError, Problem
from .core.records import Json
from .core.settings import BROKEN_CHARACTER, UNKNOWN_KEY, Settings, StrictModel, lower_keys
from .core.study import Study
from .core.typed import read_toml

MAX_CONDITIONS = 100
MAX_REPLICATES = 2_000
MAX_RUNS = 20_000
MAX_SEED = 2**32 - 1
MAX_PROBLEMS = 30  # after so many, further conditions are not looked at
SOLE_CONDITION = "Default"


def _storable(name: str) -> str:
    if "\0" in name:
        raise ValueError("should not hold a null character")
    return name


Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=200),
    AfterValidator(_storable),
]
Replicates = Annotated[int, Field(ge=1, le=MAX_REPLICATES)]


class Outline(StrictModel):
    """The top level of a definition."""

    name: Name = Field("Untitled experiment", title="Name")
    study: str = Field(title="Study")
    seed: int = Field(
        1,
        ge=0,
        le=MAX_SEED,
        title="Seed",
        description="Another seed gives independent runs; the same one repeats them.",
    )
    replicates: Replicates = Field(
        1, title="Replicates", description="Independent runs of each condition."
    )
    settings: Json = Field(default_factory=dict, description="Shared by all conditions.")
    conditions: list[Json] = Field(
        default_factory=list,
        max_length=MAX_CONDITIONS,
        description="Each has a name, and the settings and replicates in which it differs.",
    )


class _ConditionHead(StrictModel):
    name: Name
    replicates: Replicates


@dataclass(frozen=True)
class Condition:
    name: str
    replicates: int
    settings: Settings
    # The keys that it sets itself, `replicates` among them. It has the shared values of the rest.
    own: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True)
class Definition:
    name: str
    study: Study[Any]
    seed: int
    conditions: tuple[Condition, ...]
    # Shared values that every condition overrides, which one that is added later would have.
    overridden: Json = field(default_factory=dict, compare=False)

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Check a definition, reporting every problem that can be told apart."""
        outline, problems = Outline.check(values)
        if outline is None:
            raise InputError(_explained(problems, None))
        try:
            study = catalog.study(outline.study)
        except InputError as error:
            raise InputError(_explained(problems, None) + error.problems) from None
        shared, faults = study.settings_model.sift(outline.settings)
        problems += (Problem(("settings", *path), message) for path, message in faults)
        reader = _ConditionReader(study.settings_model, shared, outline.replicates, problems)
        rows = outline.conditions or [{"name": SOLE_CONDITION}]
        read = [reader.read(index, row) for index, row in enumerate(rows)]
        conditions = [condition for condition in read if condition]
        problems += _repeated_names(rows)
        if len(conditions) == len(rows):
            problems += _conflicts(conditions)
        if problems:
            raise InputError(_explained(problems, study))
        unused = _overridden(shared | {"replicates": outline.replicates}, conditions)
        overridden = {
            key: study.settings_model.as_stored(key, value) if key in shared else value
            for key, value in unused.items()
        }
        return cls(outline.name, study, outline.seed, tuple(conditions), overridden)

    @classmethod
    def stored(cls, values: Json) -> Self:
        """What `to_dict` once gave. It opens even if a plug-in that it names is gone."""
        study, shared = catalog.study(values["study"]), values["settings"]
        conditions = []
        for row in values["conditions"]:
            own = {key: value for key, value in row.items() if key != "name"}
            keys, replicates = tuple(own), own.pop("replicates", values["replicates"])
            settings = study.settings_model.stored(shared | own)
            conditions.append(Condition(row["name"], replicates, settings, keys))
        overridden = _overridden(shared | {"replicates": values["replicates"]}, conditions)
        return cls(values["name"], study, values["seed"], tuple(conditions), overridden)

    @classmethod
    def from_toml(cls, text: str) -> Self:
        return cls.parse(read_toml(text))

    @classmethod
    def from_preset(cls, key: str) -> Self:
        return cls.parse(catalog.preset(key).definition)

    def to_dict(self) -> Json:
        """Every setting spelled out, so that a later change of a default changes nothing."""
        rows = [
            {"replicates": each.replicates, **each.settings.model_dump(mode="json")}
            for each in self.conditions
        ]
        fields = Outline.model_fields | self.study.settings_model.model_fields
        pairs = list(zip(self.conditions, rows, strict=True))
        shared = {}
        # A plug-in's settings stand only in the conditions that use it.
        for key in dict.fromkeys(key for row in rows for key in row):
            heirs = [row[key] for each, row in pairs if key in row and key not in each.own]
            if heirs:
                shared[key] = _commonest(heirs)
            elif key in fields:
                shared[key] = self.overridden.get(key, to_jsonable_python(fields[key].default))
        conditions = [
            {"name": condition.name}
            | {k: value for k, value in row.items() if k in condition.own or value != shared.get(k)}
            for condition, row in pairs
        ]
        return {
            "name": self.name,
            "study": self.study.name,
            "seed": self.seed,
            "replicates": shared.pop("replicates"),
            "settings": shared,
            "conditions": conditions,
        }

    def require_launchable(self) -> None:
        """Refuse what can be read, as a stored experiment must be, but not run here."""
        found = [each.settings.launch_problems() for each in self.conditions]
        problems = [
            _locate(problem, index, condition.own, all(problem in others for others in found))
            for index, condition in enumerate(self.conditions)
            for problem in found[index]
        ]
        if problems := problems + list(self._idle_settings()):
            raise InputError(dict.fromkeys(problems))

    def _idle_settings(self) -> Iterator[Problem]:
        """Values other than the default that count in no condition."""
        fields = self.study.settings_model.model_fields
        inert = [each.settings.inert(vars(each.settings)) for each in self.conditions]
        pairs = list(zip(self.conditions, inert, strict=True))
        in_use = {entry for each, idle in pairs for entry in each.settings if entry[0] not in idle}
        for index, (condition, idle) in enumerate(pairs):
            for key, unmet in idle.items():
                value = getattr(condition.settings, key)
                if value != fields[key].default and (key, value) not in in_use:
                    cure = " and ".join(f"{when.key} is {when.wanted}" for when in unmet)
                    problem = Problem((key,), f"has no effect; it counts only when {cure}")
                    yield _locate(problem, index, condition.own, is_general=True)

    def to_toml(self) -> str:
        values = self.to_dict()
        # tomli-w would write short conditions as inline tables, which are awkward to edit.
        conditions = values.pop("conditions")
        tables = (f"[[conditions]]\n{tomli_w.dumps(condition)}" for condition in conditions)
        return "\n".join([tomli_w.dumps(values), *tables])

    def renamed(self, name: str) -> Self:
        return replace(self, name=Outline.parse({"name": name, "study": self.study.name}).name)

    def run_seed(self, condition_index: int, replicate: int) -> int:
        """Independent for every run, and short enough for a spreadsheet to keep."""
        sequence = np.random.SeedSequence(self.seed, spawn_key=(condition_index, replicate))
        return int(sequence.generate_state(1, np.uint64)[0]) >> 16

    def estimate(self) -> float:
        """CPU-seconds for all runs."""
        return sum(c.replicates * self.study.estimate(c.settings) for c in self.conditions)


def _overridden(shared: Json, conditions: list[Condition]) -> Json:
    return {key: shared[key] for key in shared if all(key in each.own for each in conditions)}


def _commonest(values: list[Any]) -> Any:
    # An empty value wins, so that what only some conditions have, such as a founder, stays theirs.
    return next((value for value in values if value == ""), max(values, key=values.count))


class _ConditionReader:
    """Adds to `problems` as it reads."""

    def __init__(
        self, model: type[Settings], shared: Json, replicates: int, problems: list[Problem]
    ) -> None:
        self._model, self._shared, self._replicates = model, shared, replicates
        self._problems = problems
        alone, self._of_shared = model.check(shared)
        self._inherited = {*shared, *(alone.model_fields_set if alone else ())}

    def read(self, index: int, row: Json) -> Condition | None:
        if len(self._problems) >= MAX_PROBLEMS:
            return None
        own = lower_keys(row)
        keys = tuple(key for key in own if key != "name")
        top = {key: own.pop(key) for key in _ConditionHead.model_fields if key in own}
        head, faults = _ConditionHead.check({"replicates": self._replicates} | top)
        settings, more = self._model.check(self._shared | own)
        for fault in faults + more:
            problem = _locate(fault, index, ("name", *keys), fault in self._of_shared)
            # A bad shared value has been left out, so its absence is no further fault.
            if all(problem.path != earlier.path for earlier in self._problems):
                self._problems.append(problem)
        if not (head and settings):
            return None
        implied = sorted(settings.model_fields_set - self._inherited - set(keys))
        return Condition(head.name, head.replicates, settings, (*keys, *implied))


def _locate(problem: Problem, index: int, own: tuple[str, ...], is_general: bool) -> Problem:
    """Blame the shared settings only for what would be wrong without the condition's own."""
    is_shared = is_general and not (problem.path and problem.path[0] in own)
    place: tuple[str | int, ...] = ("settings",) if is_shared else ("conditions", index)
    return Problem((*place, *problem.path), problem.message)


def _explained(problems: list[Problem], study: Study[Any] | None) -> list[Problem]:
    """A key that is unknown where it stands may belong elsewhere."""

    def proper_place(path: tuple[str | int, ...]) -> str:
        key = str(path[-1])
        if len(path) > 1 and key in Outline.model_fields:
            return "belongs at the top of the definition, above [settings] and [[conditions]]"
        for each in sorted(catalog.studies(), key=lambda each: each is not study):
            if key in each.settings_model.model_fields:
                is_ours = study in (each, None)
                return "belongs under [settings]" if is_ours else f"is for the {each.name} study"
        return ""

    return [
        Problem(path, (message.startswith(UNKNOWN_KEY) and proper_place(path)) or message)
        for path, message in problems[:MAX_PROBLEMS]
    ]


def _repeated_names(rows: list[Json]) -> Iterator[Problem]:
    seen = set()
    for index, row in enumerate(rows):
        name = next((value for key, value in row.items() if key.lower() == "name"), None)
        if isinstance(name, str) and (name := name.strip()) and not BROKEN_CHARACTER.search(name):
            if name in seen:
                yield Problem(("conditions", index, "name"), f"“{name[:200]}” is used twice")
            seen.add(name)


def _conflicts(conditions: list[Condition]) -> Iterator[Problem]:
    by_name = {condition.name: condition for condition in reversed(conditions)}
    for index, condition in enumerate(conditions):
        if cause := _founding_fault(condition, by_name):
            yield Problem(("conditions", index), cause)
    if (runs := sum(condition.replicates for condition in conditions)) > MAX_RUNS:
        yield Problem(("replicates",), f"that makes {runs:,} runs; the limit is {MAX_RUNS:,}")


def _founding_fault(condition: Condition, by_name: Mapping[str, Condition]) -> str:
    name = condition.settings.founder_condition
    if not name:
        return ""
    if name not in by_name:
        return f"it takes champions from “{name}”, but no condition has that name"
    source = by_name[name]
    if source.settings.founder_condition:
        return f"it takes champions from “{name}”, which itself waits for champions"
    if source.replicates < condition.replicates:
        return (
            f"it needs {condition.replicates} champions, but “{name}” has {source.replicates} runs"
        )
    return ""

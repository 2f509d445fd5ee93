"""An experiment's definition: conditions × replicates. The form, file and API are views of it."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

import numpy as np
import tomli_w
from pydantic import AfterValidator, Field, StringConstraints

from . import catalog
from .errors import InputError, Problem
from .records import Json
from .settings import Settings, StrictModel, lower_keys
from .study import Study

MAX_CONDITIONS = 100
MAX_REPLICATES = 2_000
MAX_RUNS = 20_000
MAX_SEED = 2**32 - 1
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
        1, ge=0, le=MAX_SEED, title="Seed", description="The same seed gives the same results."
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


@dataclass(frozen=True)
class Definition:
    name: str
    study: Study[Any]
    seed: int
    conditions: tuple[Condition, ...]

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Check a definition, reporting every problem that can be told apart."""
        outline = Outline.parse(values)
        study = catalog.study(outline.study)
        conditions: list[Condition] = []
        problems: list[Problem] = []
        for index, own in enumerate(outline.conditions or [{"name": SOLE_CONDITION}]):
            try:
                conditions.append(_condition(study, outline, own))
            except InputError as error:
                problems += (_locate(problem, index, own) for problem in error.problems)
        if problems := list(dict.fromkeys(problems)) or list(_conflicts(conditions)):
            raise InputError(problems)
        return cls(outline.name, study, outline.seed, tuple(conditions))

    @classmethod
    def from_toml(cls, text: str) -> Self:
        try:
            values = tomllib.loads(text)
        except ValueError as error:
            raise InputError(f"not valid TOML: {error}") from None
        except RecursionError:
            raise InputError("nested too deeply to be a definition") from None
        return cls.parse(values)

    @classmethod
    def from_preset(cls, key: str) -> Self:
        return cls.parse(catalog.preset(key).definition)

    def to_dict(self) -> Json:
        """Every setting spelled out, so that a later change of a default changes nothing."""
        rows = [condition.settings.model_dump(mode="json") for condition in self.conditions]
        shared = {key: _commonest([row[key] for row in rows]) for key in rows[0]}
        replicates = _commonest([condition.replicates for condition in self.conditions])
        return {
            "name": self.name,
            "study": self.study.name,
            "seed": self.seed,
            "replicates": replicates,
            "settings": shared,
            "conditions": [
                {"name": condition.name}
                | (
                    {}
                    if condition.replicates == replicates
                    else {"replicates": condition.replicates}
                )
                | {key: value for key, value in row.items() if value != shared[key]}
                for condition, row in zip(self.conditions, rows, strict=True)
            ],
        }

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


def _commonest(values: list[Any]) -> Any:
    # An empty value wins, so that what only some conditions have, such as a founder, stays theirs.
    return next((value for value in values if value == ""), max(values, key=values.count))


def _condition(study: Study[Any], outline: Outline, own: Json) -> Condition:
    overrides = {"replicates": outline.replicates, **lower_keys(own)}
    head = {key: overrides.pop(key) for key in _ConditionHead.model_fields if key in overrides}
    settings = study.settings_model.parse(lower_keys(outline.settings) | overrides)
    parsed = _ConditionHead.parse(head)
    return Condition(parsed.name, parsed.replicates, settings)


def _locate(problem: Problem, index: int, own: Json) -> Problem:
    """Blame the condition for what it sets itself, and the shared settings for the rest."""
    is_own = problem.path and problem.path[0] in {"name", *map(str.lower, own)}
    place: tuple[str | int, ...] = ("conditions", index) if is_own else ("settings",)
    return Problem((*place, *problem.path), problem.message)


def _conflicts(conditions: list[Condition]) -> Iterator[Problem]:
    by_name: dict[str, Condition] = {}
    for index, condition in enumerate(conditions):
        if by_name.setdefault(condition.name, condition) is not condition:
            yield Problem(("conditions", index, "name"), f"“{condition.name}” is used twice")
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

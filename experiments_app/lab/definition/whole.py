"""A definition as a whole: reading it, writing it, and what follows from it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import tomli_w

from .. import catalog
from ..core.errors import InputError, Problem
from ..core.records import Json
from ..core.study import Study
from ..core.typed import read_toml
from .factors import Factors, cells, seed_key
from .outline import SOLE_CONDITION, Condition, Outline
from .reading import Reader, explained, locate, row_numbers
from .writing import tables


@dataclass(frozen=True)
class Definition:
    name: str
    study: Study[Any]
    seed: int
    conditions: tuple[Condition, ...]  # with factors, every cell
    # Shared values that every condition overrides, which one that is added later would have.
    overridden: Json = field(default_factory=dict, compare=False)

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Check a definition, reporting every problem that can be told apart."""
        outline, problems = Outline.check(values)
        if outline is None:
            raise InputError(explained(problems, None))
        try:
            study = catalog.study(outline.study)
        except InputError as error:
            raise InputError(explained(problems, None) + error.problems) from None
        reader = Reader(study.settings_model, outline, problems)
        conditions = reader.conditions()
        if problems:
            raise InputError(explained(problems, study))
        unused = _overridden(reader.shared | {"replicates": outline.replicates}, conditions)
        overridden = {
            key: study.settings_model.as_stored(key, value) if key in reader.shared else value
            for key, value in unused.items()
        }
        return cls(outline.name, study, outline.seed, tuple(conditions), overridden)

    @classmethod
    def stored(cls, values: Json) -> Self:
        """What `to_dict` once gave. It opens even if a plug-in that it names is gone."""
        study, shared = catalog.study(values["study"]), values["settings"]
        model, factors = study.settings_model, values.get("factors", {})
        rows = values.get("conditions") or [{"name": SOLE_CONDITION}]
        of_cells = {cell["name"]: cell for cell in values.get("cells", ())}
        conditions = []
        for row in rows:
            for name, levels in cells(model, factors, row["name"], len(rows)):
                own = row | of_cells.get(name, {})
                del own["name"]
                keys, replicates = tuple(own), own.pop("replicates", values["replicates"])
                settings = model.stored(shared | own | levels)
                row_name = row["name"] if levels else ""
                conditions.append(Condition(name, replicates, settings, keys, levels, row_name))
        overridden = _overridden(shared | {"replicates": values["replicates"]}, conditions)
        return cls(values["name"], study, values["seed"], tuple(conditions), overridden)

    @classmethod
    def from_toml(cls, text: str) -> Self:
        return cls.parse(read_toml(text))

    @classmethod
    def from_preset(cls, key: str) -> Self:
        return cls.parse(catalog.preset(key).definition)

    @cached_property
    def factors(self) -> Factors:
        found: dict[str, list[Any]] = {}
        for condition in self.conditions:
            for key, level in condition.levels.items():
                if level not in found.setdefault(key, []):
                    found[key].append(level)
        return found

    def to_dict(self) -> Json:
        """Every setting spelled out, so that a later change of a default changes nothing."""
        head = {"name": self.name, "study": self.study.name, "seed": self.seed}
        model = self.study.settings_model
        return head | tables(model, self.conditions, self.factors, self.overridden)

    def to_toml(self) -> str:
        values = self.to_dict()
        # tomli-w would write short rows as inline tables, which are awkward to edit.
        rows = [
            f"[[{key}]]\n{tomli_w.dumps(row)}"
            for key in ("conditions", "cells")
            for row in values.pop(key, ())
        ]
        return "\n".join([tomli_w.dumps(values), *rows])

    def require_launchable(self) -> None:
        """Refuse what can be read, as a stored experiment must be, but not run here."""
        found = [each.settings.launch_problems() for each in self.conditions]
        rows = row_numbers(self.conditions)
        located = (
            locate(
                problem,
                ("conditions", row),
                each,
                each.own,
                all(problem in others for others in found),
            )
            for row, each, problems in zip(rows, self.conditions, found, strict=True)
            for problem in problems
        )
        if problems := [*located, *self._idle_settings(rows)]:
            raise InputError(dict.fromkeys(problems))

    def _idle_settings(self, rows: list[int]) -> Iterator[Problem]:
        """Factors, and values other than the default, that count in no condition."""
        fields = self.study.settings_model.model_fields
        inert = [each.settings.inert(vars(each.settings)) for each in self.conditions]
        pairs = list(zip(self.conditions, inert, strict=True))
        in_use = {entry for each, idle in pairs for entry in each.settings if entry[0] not in idle}
        for row, (condition, idle) in zip(rows, pairs, strict=True):
            implied = condition.settings.defaults(vars(condition.settings))
            for key, unmet in idle.items():
                value = getattr(condition.settings, key)
                is_set = key in condition.levels or value not in (fields[key].default, implied[key])
                if is_set and (key, value) not in in_use:
                    cure = " and ".join(f"{when.key} is {when.wanted}" for when in unmet)
                    problem = Problem((key,), f"has no effect; it counts only when {cure}")
                    place = ("conditions", row)
                    yield locate(problem, place, condition, condition.own, is_general=True)

    def renamed(self, name: str) -> Self:
        return replace(self, name=Outline.parse({"name": name, "study": self.study.name}).name)

    def run_seed(self, condition_index: int, replicate: int) -> int:
        """Independent for every run, and short enough for a spreadsheet to keep."""
        key = self._seed_keys[condition_index] if self.factors else condition_index
        sequence = np.random.SeedSequence(self.seed, spawn_key=(key, replicate))
        return int(sequence.generate_state(1, np.uint64)[0]) >> 16

    @cached_property
    def _seed_keys(self) -> list[int]:
        model, has_rows = self.study.settings_model, any(row_numbers(self.conditions))
        return [
            seed_key(model, self.factors, each.levels, each.row if has_rows else "")
            for each in self.conditions
        ]

    def estimate(self) -> float:
        """CPU-seconds for all runs."""
        return sum(c.replicates * self.study.estimate(c.settings) for c in self.conditions)


def _overridden(shared: Json, conditions: list[Condition]) -> Json:
    return {
        key: value
        for key, value in shared.items()
        if all(key in each.own or key in each.levels for each in conditions)
    }

"""What follows from a definition that is still being typed, and may not yet be valid."""

from functools import cached_property
from itertools import islice, product

from ..lab.core.records import Json
from ..lab.core.settings import Settings
from ..lab.definition import MAX_CONDITIONS, Definition
from .setting_fields import as_text


class Draft:
    def __init__(self, model: type[Settings], values: Json) -> None:
        self._model, self._shared = model, values.get("settings", {})
        self._rows = (values.get("conditions") or [{}])[:MAX_CONDITIONS]
        factors = values.get("factors", {}).items()
        self.factors = {key: levels or [""] for key, levels in factors if key in model.model_fields}

    @cached_property
    def _own(self) -> list[list[Json]]:
        """For each row of `conditions`, what each of its cells sets."""
        combinations = islice(product(*self.factors.values()), MAX_CONDITIONS // len(self._rows))
        levels = [dict(zip(self.factors, each, strict=True)) for each in combinations]
        return [[row | each for each in levels] for row in self._rows]

    @cached_property
    def inert(self) -> list[list[str]]:
        """For each row of `conditions`, the keys of the settings that have no effect in it."""
        found = [[self._model.inert(self._shared | own) for own in cells] for cells in self._own]
        return [[key for key in row[0] if all(key in cell for cell in row)] for row in found]

    @cached_property
    def defaults(self) -> dict[str, str]:
        """As text, in the conditions that share the setting; "" where they differ in it."""
        cells = [
            (own, self._model.defaults(self._shared | own)) for row in self._own for own in row
        ]
        found = {}
        for key, alone in self._model.defaults(self._shared).items():
            first, *others = [each[key] for own, each in cells if key not in own] or [alone]
            found[key] = as_text(first) if others.count(first) == len(others) else ""
        return found

    @cached_property
    def idle_choices(self) -> dict[str, list[str]]:
        """By key, those that no condition can use."""
        first, *others = (
            self._model.idle_choices(self._shared | own) for row in self._own for own in row
        )
        return {
            key: [each for each in choices if all(each in other.get(key, ()) for other in others)]
            for key, choices in first.items()
        }

    def beyond_defaults(self, cell: Json, definition: Definition) -> Json:
        """A row of `cells`, less what it would have all the same."""
        condition = next(each for each in definition.conditions if each.name == cell["name"])
        defaults = self._model.defaults(vars(condition.settings))
        said = {*self._shared, *(key for row in self._rows for key in row)}
        return {k: value for k, value in cell.items() if k in said or value != defaults.get(k)}

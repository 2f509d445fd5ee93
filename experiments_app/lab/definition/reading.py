"""From what was typed to conditions, with every problem blamed on the place to mend it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from .. import catalog
from ..core.errors import Problem
from ..core.records import Json
from ..core.settings import UNKNOWN_KEY, Settings, StrictModel, lower_keys
from ..core.study import Study
from .factors import Cell, cells, read_factors
from .outline import (
    MAX_NAME,
    MAX_RUNS,
    SOLE_CONDITION,
    Condition,
    Name,
    Outline,
    Replicates,
)

MAX_PROBLEMS = 30  # after so many, further conditions are not looked at

Path = tuple[str | int, ...]


class _Head(StrictModel):
    name: Name
    replicates: Replicates = 1


class _Own(NamedTuple):
    """What one row of `conditions` or of `cells` sets."""

    place: Path = ()
    name: str = ""  # "" if it is faulty
    values: Json = {}  # `replicates` may be among them


class Reader:
    """Adds to `problems` as it reads."""

    def __init__(self, model: type[Settings], outline: Outline, problems: list[Problem]) -> None:
        self._model, self._outline, self._problems = model, outline, problems
        self._rows = outline.conditions or [{"name": SOLE_CONDITION}]
        self.shared, faults = model.sift(outline.settings)
        self._report(("settings",), faults)
        self._factors, faults = read_factors(model, outline.factors, len(self._rows))
        self._report((), faults)
        alone, self._of_shared = model.check(self.shared)
        # What a condition's settings hold beyond these keys is its own, typed or implied.
        self._keys_of_all = {*(alone.model_fields_set if alone else self.shared), *self._factors}

    def conditions(self) -> list[Condition]:
        of_cells = {own.name: own for own in self._read("cells", self._outline.cells)}
        read = [
            self._condition(cell, row, of_cells.get(cell.name, _Own()) if cell.levels else _Own())
            for row in self._read("conditions", self._rows)
            for cell in cells(self._model, self._factors, row.name, len(self._rows))
        ]
        conditions = [condition for condition in read if condition]
        if len(conditions) == len(read):
            self._report((), _conflicts(conditions))
        if not self._problems:
            self._report((), _faulty_names(conditions, of_cells.values()))
        return conditions

    def _report(self, place: Path, faults: Iterable[Problem]) -> None:
        self._problems += [Problem((*place, *path), message) for path, message in faults]

    def _read(self, table: str, rows: list[Json]) -> Iterator[_Own]:
        names = set()
        for index, row in enumerate(rows):
            values = lower_keys(row)
            head, faults = _Head.check({k: values[k] for k in _Head.model_fields if k in values})
            values.pop("name", None)
            if head and "replicates" in values:
                values["replicates"] = head.replicates
            if head and head.name in names:
                faults.append(Problem(("name",), f"“{head.name}” is used twice"))
            faults += (
                Problem((key,), "is a factor too; remove it here or there")
                for key in values
                if key in self._factors
            )
            self._report((table, index), faults)
            names.add(name := head.name if head else "")
            yield _Own((table, index), name, values)

    def _condition(self, cell: Cell, row: _Own, alone: _Own) -> Condition | None:
        if len(self._problems) >= MAX_PROBLEMS:
            return None
        own = row.values | alone.values
        keys, replicates = list(own), own.pop("replicates", self._outline.replicates)
        settings, faults = self._model.check(self.shared | own | cell.levels)
        for fault in faults:
            if fault.path and fault.path[0] in alone.values:
                problem = Problem((*alone.place, *fault.path), fault.message)
            else:
                problem = locate(fault, row.place, cell, keys, fault in self._of_shared)
            # A bad shared value has been left out, so its absence is no further fault.
            if all(problem.path != earlier.path for earlier in self._problems):
                self._problems.append(problem)
        if not (settings and row.name):
            return None
        keys += sorted(settings.model_fields_set - self._keys_of_all - set(keys))
        row_name = row.name if cell.levels else ""
        return Condition(cell.name, replicates, settings, tuple(keys), cell.levels, row_name)


def _faulty_names(conditions: list[Condition], of_cells: Iterable[_Own]) -> Iterator[Problem]:
    """Those that were made for cells, and those by which `cells` calls them."""
    names = Counter(each.name for each in conditions if each.levels)
    for name, count in names.items():
        if count > 1 or len(name) > MAX_NAME:
            cause = "would be used twice" if count > 1 else f"is over {MAX_NAME} characters long"
            yield Problem(("factors",), f"the name “{name[:80]}” {cause}")
    for own in of_cells:
        if own.name not in names:
            yield Problem(own.place, f"no combination of levels is called “{own.name}”")


def locate(
    problem: Problem, row: Path, cell: Cell | Condition, own: Sequence[str], is_general: bool
) -> Problem:
    """Blame the shared settings only for what would be wrong without the condition's own."""
    key = problem.path[0] if problem.path else None
    message = problem.message
    if cell.levels and not is_general:
        message = f"{message} (in “{cell.name}”)"
    if key in cell.levels:
        return Problem(("factors", key), message)
    is_shared = key not in own and (is_general or bool(cell.levels))
    place = ("settings",) if is_shared else row
    return Problem((*place, *problem.path), message)


def row_numbers(conditions: Sequence[Condition]) -> list[int]:
    """For each, the place of the row of `conditions` that it comes from."""
    rows = list(dict.fromkeys(each.row or each.name for each in conditions))
    return [rows.index(each.row or each.name) for each in conditions]


def explained(problems: list[Problem], study: Study[Any] | None) -> list[Problem]:
    """A key that is unknown where it stands may belong elsewhere."""

    def proper_place(path: Path) -> str:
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


def _conflicts(conditions: list[Condition]) -> Iterator[Problem]:
    by_name = {condition.name: condition for condition in reversed(conditions)}
    faults = (
        Problem(("conditions", row), cause)
        for row, condition in zip(row_numbers(conditions), conditions, strict=True)
        if (cause := _founding_fault(condition, by_name))
    )
    yield from dict.fromkeys(faults)
    if (runs := sum(condition.replicates for condition in conditions)) > MAX_RUNS:
        yield Problem(("replicates",), f"that makes {runs:,} runs; the limit is {MAX_RUNS:,}")


def _founding_fault(condition: Condition, by_name: Mapping[str, Condition]) -> str:
    name = condition.settings.founder_condition
    if not name:
        return ""
    if name not in by_name:
        if cell := min((each.name for each in by_name.values() if each.row == name), default=""):
            return f"it takes champions from “{name}”; name one of its cells, such as “{cell}”"
        return f"it takes champions from “{name}”, but no condition has that name"
    source = by_name[name]
    if source.settings.founder_condition:
        return f"it takes champions from “{name}”, which itself waits for champions"
    if source.replicates < condition.replicates:
        return (
            f"it needs {condition.replicates} champions, but “{name}” has {source.replicates} runs"
        )
    return ""

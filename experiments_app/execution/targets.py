"""The definition that an experiment would have after going further."""

from ..lab.core.errors import InputError, Problem
from ..lab.core.records import Json
from ..lab.definition import MAX_REPLICATES, Definition
from ..lab.definition.reading import row_numbers


def resized(
    definition: Definition, names: set[str], replicates: int | None, generations: int | None
) -> Definition:
    """What changes for all conditions stays shared, and what changes for some becomes their own."""
    if generations and "generations" in definition.factors:
        raise InputError([Problem(("generations",), "it is a factor here; add a level instead")])
    chosen = [each for each in definition.conditions if each.name in names]
    for condition in chosen:
        if (total := condition.replicates + (replicates or 0)) > MAX_REPLICATES:
            cause = f"“{condition.name}” would have {total:,}; the limit is {MAX_REPLICATES:,}"
            raise InputError([Problem(("replicates",), cause)])
    values = definition.to_dict()
    if len(chosen) == len(definition.conditions):
        for table in (values, values["settings"], *values["conditions"], *values.get("cells", ())):
            if replicates and "replicates" in table:
                table["replicates"] = min(table["replicates"] + replicates, MAX_REPLICATES)
            if generations and "generations" in table:
                table["generations"] = generations
    else:
        place = "cells" if definition.factors else "conditions"
        rows = {row["name"]: row for row in values.get(place, ())}
        for condition in chosen:
            row = rows.setdefault(condition.name, {"name": condition.name})
            row |= {"generations": generations} if generations else {}
            row |= {"replicates": condition.replicates + replicates} if replicates else {}
        values[place] = list(rows.values())
    return _parsed(values, definition)


def with_levels(definition: Definition, levels: Json) -> Definition:
    """`levels` has a list of further ones for some of its factors."""
    values = definition.to_dict()
    for key, more in levels.items():
        if key not in definition.factors:
            known = ", ".join(definition.factors)
            cause = f"the factors are {known}" if known else "this experiment has none"
            raise InputError([Problem(("levels", key[:200]), f"is not a factor; {cause}")])
        if not more:
            raise InputError([Problem(("levels", key), "should have at least one level")])
        values["factors"][key] += more
    return _parsed(values, definition)


def _parsed(values: Json, before: Definition) -> Definition:
    try:
        return Definition.parse(values)
    except InputError as error:
        raise InputError(
            dict.fromkeys(_as_asked(each, before) for each in error.problems)
        ) from None


def _as_asked(problem: Problem, definition: Definition) -> Problem:
    """Blame what was asked for, since the user never saw the definition that it makes."""
    match problem.path:
        case ("factors", *place):
            return Problem(("levels", *place[:1]), problem.message)
        case (*_, "generations" | "replicates" as field):
            return Problem((field,), problem.message)
        case ("conditions", int(row)):
            condition = definition.conditions[row_numbers(definition.conditions).index(row)]
            return Problem((), f"“{condition.row or condition.name}”: {problem.message}")
    return problem

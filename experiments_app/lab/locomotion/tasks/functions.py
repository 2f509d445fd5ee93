"""Users' own fitness functions, which installed packages offer by entry point."""

from collections.abc import Callable
from functools import cache
from importlib.metadata import EntryPoint

from ...core.errors import InputError, Problem
from ...core.parts import installed_entry_points
from .task import Walk, defined

ENTRY_POINT_GROUP = "evosite.fitness"


def installed_functions() -> dict[str, EntryPoint]:
    """Unlike a part's, a function's name keeps its case."""
    return {each.name: each for each in installed_entry_points().select(group=ENTRY_POINT_GROUP)}


def find_function(name: str) -> EntryPoint:
    installed = installed_functions()
    if name not in installed:
        offer = f"those installed are {', '.join(installed)}" if installed else "none is"
        message = f"no fitness function “{name}” is installed; {offer}"
        raise InputError([Problem(("fitness_function",), message)])
    return installed[name]


def own_fitness(name: str, walk: Walk) -> float | None:
    """None, or a number that is not finite, gives the trial no fitness."""
    try:
        return defined(_load(name)(walk))
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"the fitness function “{name}” failed: {error!r}") from error


@cache
def _load(name: str) -> Callable[[Walk], float | None]:
    return find_function(name).load()

"""Refusals that say where in a file the fault is."""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from ..core.errors import InputError, Problem

MAX_CAUSE = 500  # characters


@contextmanager
def within(place: str) -> Iterator[None]:
    """Put the place before a refusal."""
    try:
        yield
    except InputError as error:
        raise _refusal(place, error) from None


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Turn whatever strange data makes a check raise into a refusal that names the place."""
    try:
        yield
    except ValidationError as error:
        first = error.errors()[0]
        cause = Problem(first["loc"], first["msg"].removeprefix("Value error, "))
        raise _refusal(place, cause) from None
    except InputError as error:
        raise _refusal(place, error) from None
    except (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError):
        raise _refusal(place, "not what this study stores") from None


def _refusal(place: str, cause: object) -> InputError:
    return InputError(f"{place}: {str(cause)[:MAX_CAUSE]}")

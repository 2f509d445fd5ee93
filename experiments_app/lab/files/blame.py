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
        raise InputError(f"{place}: {str(error)[:MAX_CAUSE]}") from None


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Turn whatever strange data makes a check raise into a refusal that names the place."""
    with within(place):
        try:
            yield
        except ValidationError as error:
            first = error.errors()[0]
            cause = Problem(first["loc"], first["msg"].removeprefix("Value error, "))
            raise InputError([cause]) from None
        except InputError:
            raise
        except (
            ArithmeticError,
            AssertionError,
            AttributeError,
            LookupError,
            TypeError,
            ValueError,
        ):
            raise InputError("not what this study stores") from None

"""The one error that means "the user's input is wrong", as opposed to a fault of ours."""

from collections.abc import Iterable
from typing import NamedTuple


class Problem(NamedTuple):
    """What is wrong with one field. `path` leads to it, as in ("conditions", 0, "population")."""

    path: tuple[str | int, ...]
    message: str

    def __str__(self) -> str:
        # People count conditions from 1.
        place = ".".join(str(part + 1) if isinstance(part, int) else part for part in self.path)
        return f"{place}: {self.message}" if place else self.message


class InputError(ValueError):
    """Bad input. The message names the field or line and the cause, and is fit to show."""

    def __init__(self, problems: str | Iterable[Problem]) -> None:
        self.problems = [Problem((), problems)] if isinstance(problems, str) else list(problems)
        super().__init__("; ".join(map(str, self.problems)))

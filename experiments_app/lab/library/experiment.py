"""What `lab.load` and `lab.run` return."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Self

from ..analysis.effects import effects
from ..core.errors import InputError
from ..core.results import ConditionResult, Results, RunResult, Status
from ..core.transferring import TransferResult
from ..files.sources import Source, with_transfers
from .robot import EvolvedRobot, Home
from .simulation import as_typed
from .transfer import Transfer, make_transfer

if TYPE_CHECKING:
    from pandas import DataFrame


def load(source: Source, *, token: str | None = None) -> "ExperimentResults":
    """Open an export's zip or folder, a .evosite archive, or an experiment on a site.

    An experiment's address needs an API `token`; a share link does not.
    """
    if isinstance(source, Results):
        return source if isinstance(source, ExperimentResults) else ExperimentResults.of(source)
    return ExperimentResults.of(*with_transfers(os.fspath(source), token))


@dataclass(frozen=True, repr=False)
class ExperimentResults(Results):
    """Results that lead to their robots. Every table, figure and test takes them."""

    _transfers: Sequence[TransferResult] = ()

    @classmethod
    def of(cls, results: Results, transfers: Sequence[TransferResult] = ()) -> Self:
        given = {each.name: getattr(results, each.name) for each in fields(Results)}
        return cls(**given, _transfers=transfers)

    def champions(self, condition: str | None = None) -> list[EvolvedRobot]:
        """The best robot of each finished run, in the order of runs.csv.

        A run in which no robot got a score has none.
        """
        return [
            home.robot(home.run.champion)
            for home in self._homes(condition, None)
            if home.run.status == Status.FINISHED and home.run.champion is not None
        ]

    def effects(self, metric: str) -> "DataFrame":
        """A row for each main effect and interaction of the settings that are fully crossed."""
        return effects(self, metric).frame()

    def robots(
        self, condition: str | None = None, replicate: int | None = None
    ) -> list[EvolvedRobot]:
        """All stored robots, or a condition's or a run's, by run and then in order of birth."""
        homes = self._homes(condition, replicate)
        return [home.robot(number) for home in homes for number in sorted(home.run.robots)]

    def robot(self, condition: str, replicate: int, number: int) -> EvolvedRobot:
        """The one whose row of individuals.csv starts with these three."""
        return next(self._homes(condition, replicate)).robot(number)

    @property
    def transfers(self) -> list[Transfer]:
        """The transfer tests that came with the export or archive, oldest first."""
        return [Transfer(self, each) for each in self._transfers]

    def transfer(self, **asked: Any) -> Transfer:
        """Test the champions in this process, as in `transfer(terrain=["flat", "rough"])`."""
        return Transfer(self, make_transfer(self, self.champions(), as_typed(asked)))

    def _homes(self, name: str | None, replicate: int | None) -> Iterator[Home]:
        conditions = self.conditions if name is None else [self._condition(name)]
        pairs: list[tuple[ConditionResult, RunResult]] = [
            (each, run)
            for each in conditions
            for run in each.runs
            if replicate in (None, run.replicate)
        ]
        if replicate is not None and not pairs:
            raise InputError(f"there is no replicate {replicate!r} of “{name or self.name}”")
        return (Home(self.study, each.name, each.settings, run) for each, run in pairs)

    def _condition(self, name: str) -> ConditionResult:
        for condition in self.conditions:
            if condition.name == name:
                return condition
        known = ", ".join(f"“{each.name}”" for each in self.conditions)
        raise InputError(f"there is no condition “{name}”; the conditions are {known}")

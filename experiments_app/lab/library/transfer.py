"""A transfer test in a notebook."""

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ..analysis.transfer import reports, words
from ..analysis.transfer.matrix import Matrix
from ..core.records import Json
from ..core.results import Results
from ..core.transferring import TestedChampion, TransferResult, Trial
from ..files.spreadsheets import read_table
from ..files.transfers import metric_keys, transfers_csv
from ..transfer.plan import Entrant, Entry, Plan, plan, software
from ..transfer.trials import Testing
from .robot import EvolvedRobot

if TYPE_CHECKING:
    from pandas import DataFrame


class Transfer:
    """Each method's `metric` is by default the one that the conditions were selected for."""

    def __init__(self, results: Results, result: TransferResult) -> None:
        self._study, self.result = results.study, result
        self._conditions = {each.name: each.settings for each in results.conditions}

    def __repr__(self) -> str:
        return f"<Transfer test on {', '.join(map(repr, self.result.scenarios[1:]))}>"

    def _repr_html_(self) -> str:
        return self.matrix().to_html(float_format="{:.3g}".format, na_rep="–")

    def _of(self, metric: str) -> Matrix:
        return Matrix(self._study, self._conditions, self.result, metric)

    def summary(self, metric: str = "") -> str:
        """What the matrix shows, and what to bear in mind."""
        matrix = self._of(metric)
        _, repetition = words.repetition(matrix)
        return " ".join([words.summary(matrix), repetition, *words.caveats(matrix)])

    def matrix(self, metric: str = "") -> "DataFrame":
        """The medians, with a row for each condition and a column for each scenario."""
        import pandas as pd

        rows = self._of(metric).own_rows
        return pd.DataFrame(
            [[cell.median for cell in row.cells] for row in rows],
            pd.Index([row.name for row in rows], name="evolved_on"),
            pd.Index(self.result.scenarios, name="tested_on"),
        )

    def tests(self, metric: str = "") -> "DataFrame":
        """A row for each cell in which something is changed, with its paired test."""
        return read_table(reports.tests_table(self._of(metric)).csv().encode())

    def trials(self) -> "DataFrame":
        """A row for each trial, as in an export's transfers.csv."""
        tests = [self.result]
        return read_table("".join(transfers_csv(metric_keys(tests), tests)).encode())

    def figure(self, metric: str = "") -> Json:
        """The matrix as a heat map, like those of `lab.figures`."""
        return reports.heat_map(self._of(metric))


def make_transfer(
    results: Results, champions: Sequence[EvolvedRobot], asked: Mapping[str, Any]
) -> TransferResult:
    by_run = {(each.condition, each.replicate): each for each in champions}
    entrants = [
        Entrant(each.name, run.replicate, run.status, by_run.get((each.name, run.replicate)))
        for each in results.conditions
        for run in each.runs
    ]
    conditions = {each.name: each.settings for each in results.conditions}
    planned = plan(results.study, conditions, entrants, asked)
    tested = [
        _tested(
            planned, entry, None if entry.left_out else by_run[entry.condition, entry.replicate]
        )
        for entry in planned.entries
    ]
    return TransferResult(1, [scenario.label for scenario in planned.scenarios], tested)


def _tested(planned: Plan, entry: Entry, robot: EvolvedRobot | None) -> TestedChampion:
    facts = entry.condition, entry.replicate, entry.number, entry.stored
    if not robot:
        return TestedChampion(*facts, note=entry.left_out)
    study, home = robot._checked_study(), robot._home
    testing = Testing(study, home.settings, home.run.seed, robot, planned.scenarios)
    outcome = testing.work(None, math.inf)
    while not outcome.done:
        outcome = testing.work(outcome.data, math.inf)
    trials = [Trial(*each) for each in outcome.data["trials"]]
    return TestedChampion(
        *facts, trials, software=software(study, home.settings, planned.scenarios)
    )

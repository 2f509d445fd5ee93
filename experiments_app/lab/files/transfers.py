"""transfers.csv, which an export has if its experiment has transfer tests: a row per trial."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from math import isnan
from typing import Any

import orjson

from ..core.errors import InputError
from ..core.records import Json
from ..core.transferring import AS_EVOLVED, TestedChampion, TransferResult, Trial
from .blame import blaming
from .spreadsheets import FIRST_ROW, csv_text, numbers, read_table

NAME = "transfers.csv"
FACTS = ("condition", "replicate", "number", "test", "tested_on", "variant", "changes")
STORED = "stored_"  # before a metric's key, for what the run measured
TEXTS = ("note", "software")


def transfers_csv(keys: Sequence[str], tests: Iterable[TransferResult]) -> Iterator[str]:
    """`keys` are the metrics'. A champion that made no trial has one row, which says why."""
    yield csv_text([[*FACTS, *keys, *(STORED + key for key in keys), *TEXTS]])
    for test in tests:
        yield csv_text(row for each in test.champions for row in _rows(keys, test.number, each))


def _rows(keys: Sequence[str], test: int, champion: TestedChampion) -> Iterator[list[Any]]:
    software = "; ".join(f"{name} {version}" for name, version in champion.software.items())
    for trial in champion.trials or [Trial("", "", None, {}, champion.note)]:
        yield [
            *(champion.condition, champion.replicate, champion.number, test),
            *(trial.scenario, trial.variant),
            None if trial.changes is None else orjson.dumps(trial.changes).decode(),
            *map(trial.metrics.get, keys),
            *map(champion.stored.get, keys),
            *(trial.note, software),
        ]


def metric_keys(tests: Iterable[TransferResult]) -> list[str]:
    return list({key: None for test in tests for each in test.champions for key in each.stored})


def read_transfers(data: bytes, conditions: Collection[str]) -> list[TransferResult]:
    """The rows may have been sorted, and some deleted."""
    table = read_table(data, [*FACTS, *TEXTS])
    keys = [column for column in table if STORED + column in table]
    places = numbers(table, ["test", "replicate"], whole=True).astype(int).tolist()
    values = numbers(table, ["number", *keys, *(STORED + key for key in keys)]).tolist()
    cells = table[[*FACTS, *TEXTS]].astype(object).fillna("").to_dict("records")
    found: dict[int, dict[tuple[str, int], Json]] = defaultdict(dict)
    for index, row, (test, replicate), own in zip(table.index, cells, places, values, strict=True):
        number, *measured = (None if isnan(each) else each for each in own)
        with blaming(f"row {index + FIRST_ROW:,}"):
            if row["condition"] not in conditions:
                raise InputError(f"“{row['condition']}” is none of the conditions")
            champion = found[test].setdefault((row["condition"], replicate), {"trials": []})
            champion["number"] = None if number is None else int(number)
            champion["stored"] = dict(zip(keys, measured[len(keys) :], strict=True))
            versions = (each.partition(" ") for each in str(row["software"]).split("; "))
            champion["software"] = {name: version for name, _, version in versions if name}
            trial = _trial(row, dict(zip(keys, measured, strict=False)))
        if trial.scenario:
            champion["trials"].append(trial)
        else:
            champion["note"] = trial.note
    return [_test(number, found[number]) for number in sorted(found)]


def _trial(row: Json, metrics: Json) -> Trial:
    scenario, variant, note = (
        str(row[column]).removeprefix("'") for column in ("tested_on", "variant", "note")
    )
    if not row["changes"]:
        return Trial(scenario, variant, None, {}, note)
    return Trial(scenario, variant, dict(orjson.loads(row["changes"])), metrics, note)


def _test(number: int, found: dict[tuple[str, int], Json]) -> TransferResult:
    labels = {AS_EVOLVED: None}
    for (condition, replicate), champion in found.items():
        trials = champion["trials"]
        trials.sort(key=lambda trial: trial.scenario != AS_EVOLVED)
        if trials and trials[0].scenario != AS_EVOLVED:
            run = f"replicate {replicate} of “{condition}”"
            raise InputError(f"in test {number}, {run} lacks its row “{AS_EVOLVED}”")
        labels |= dict.fromkeys(trial.scenario for trial in trials)
    champions = [TestedChampion(*run, **fields) for run, fields in found.items()]
    return TransferResult(number, list(labels), champions)

"""Transfer tests: an experiment's champions, tried under changes."""

from datetime import datetime
from enum import StrEnum
from math import isnan
from typing import Any

from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse
from ninja import Body, Field, Router, Schema, Status
from pydantic import BaseModel

from ..execution import questions, transfers
from ..lab.analysis.transfer import words
from ..lab.analysis.transfer.matrix import Cell
from ..lab.core import results
from ..lab.core.errors import InputError
from ..lab.core.records import Json
from ..lab.transfer.plan import Plan
from ..models import Answer, Role
from ..models.transfers import Transfer
from ..reading.transfers import StoredTest
from .experiments import access_to
from .results import EXPERIMENT
from .robots import Trial, trial_json

router = Router(tags=["Transfer tests"])

TRANSFERS = EXPERIMENT + "/transfers"
TRANSFER = TRANSFERS + "/{int:transfer_id}"
EXAMPLE = {"terrain": ["flat", "tilted", "rough"], "terrain_seed": [1, 2, 3], "damage": True}
REQUEST = {"requestBody": {"content": {"application/json": {"example": EXAMPLE}}}}

TransferAction = StrEnum("TransferAction", list(transfers.ACTIONS))  # type: ignore[misc]


class TransferCost(Schema):
    scenarios: list[str]
    champions: int
    trials: int
    cpu_seconds: float
    notes: list[str] = Field(description="What would be left out, and why.")

    @staticmethod
    def resolve_scenarios(plan: Plan) -> list[str]:
        return [scenario.label for scenario in plan.scenarios]


class ListedTransfer(Schema):
    id: int
    number: int = Field(description="Its `test` in transfers.csv.")
    url: str = Field(description="Ask here again while it is queued or running.")
    page: str
    created: datetime
    status: results.Status
    fraction: float
    scenarios: list[str]


class TransferCell(Schema):
    condition: str | None = Field(description="Null for all champions to whom it is a change.")
    tested_on: str
    is_home: bool = Field(description="Nothing is changed here.")
    n: int = Field(description="Champions.")
    median: float | None
    change: float | None = Field(description="The median of the champions' own changes.")
    change_low: float | None
    change_high: float | None
    relative_change: float | None
    p: float | None
    p_holm: float | None


class TransferDetail(ListedTransfer):
    metric: str
    summary: str = Field(description="What the matrix shows, once the test has ended.")
    notices: list[str]
    cells: list[TransferCell]


class TransferTrial(BaseModel, extra="allow"):  # others are refused, once access is settled
    """As in a row of transfers.csv."""

    condition: str = ""
    replicate: int = 1
    tested_on: str = ""
    variant: str = ""


def _find(request: HttpRequest, experiment_id: int, pk: int, role: Role = Role.VIEWER) -> Transfer:
    return get_object_or_404(access_to(request, experiment_id, role).experiment.transfers, pk=pk)


def _listed(request: HttpRequest, test: StoredTest) -> Json:
    transfer = test.transfer
    address = [transfer.experiment_id, transfer.pk]
    return {
        "id": transfer.pk,
        "number": transfer.number,
        "url": request.build_absolute_uri(reverse("api:transfer", args=address)),
        "page": request.build_absolute_uri(reverse("experiment:transfer", args=address)),
        "created": transfer.created,
        "status": test.progress.status,
        "fraction": test.progress.fraction,
        "scenarios": [scenario.label for scenario in transfer.scenarios],
    }


def _detail(request: HttpRequest, transfer: Transfer, metric: str = "") -> Json:
    test = StoredTest(transfer)
    matrix = test.matrix(metric)
    repeats, repetition = words.repetition(matrix)
    return _listed(request, test) | {
        "metric": matrix.metric.key,
        "summary": words.summary(matrix),
        "notices": [*test.warnings(), *([] if repeats else [repetition]), *words.caveats(matrix)],
        "cells": [_cell(cell) for row in matrix.rows for cell in row.cells],
    }


def _cell(cell: Cell) -> Json:
    numbers = {
        "median": cell.median,
        **dict(zip(("change", "change_low", "change_high"), cell.change, strict=True)),
        "relative_change": cell.share,
        "p": cell.test.p,
        "p_holm": cell.test.p_holm,
    }
    return {
        "condition": None if cell.is_pooled else cell.condition,
        "tested_on": cell.scenario,
        "is_home": cell.is_home,
        "n": cell.n,
        **{key: None if isnan(value) else value for key, value in numbers.items()},
    }


@router.post(TRANSFERS + "/cost", response=TransferCost, openapi_extra=REQUEST)
def read_transfer_cost(request: HttpRequest, experiment_id: int, asked: Body[Json]) -> Plan:
    """What such a test would try and cost. It changes nothing."""
    return transfers.plan(access_to(request, experiment_id, Role.EDITOR).experiment, asked)


@router.post(TRANSFERS, response={201: TransferDetail}, openapi_extra=REQUEST)
def start_transfer(request: HttpRequest, experiment_id: int, asked: Body[Json]) -> Status[Json]:
    """Test the champions on lists of terrain, tilt_degrees, bump_height, terrain_seed, friction,
    engine and trial_seconds, or with damage."""
    experiment = access_to(request, experiment_id, Role.EDITOR).experiment
    return Status(201, _detail(request, transfers.start(experiment, asked)))


@router.get(TRANSFERS, response=list[ListedTransfer])
def list_transfers(request: HttpRequest, experiment_id: int) -> Any:
    """The experiment's tests, oldest first. Their trials are in its file transfers.csv."""
    stored = access_to(request, experiment_id).experiment.transfers.all()
    return [_listed(request, StoredTest(each)) for each in stored]


@router.get(TRANSFER, response=TransferDetail, url_name="transfer")
def read_transfer(
    request: HttpRequest, experiment_id: int, transfer_id: int, metric: str = ""
) -> Json:
    """How far it is, and its matrix."""
    return _detail(request, _find(request, experiment_id, transfer_id), metric)


@router.delete(TRANSFER, response={204: None})
def delete_transfer(request: HttpRequest, experiment_id: int, transfer_id: int) -> Status[None]:
    """For good. The experiment stays as it is."""
    transfers.delete(_find(request, experiment_id, transfer_id, Role.EDITOR))
    return Status(204, None)


@router.post(TRANSFER + "/actions/{transfer_action}", response=TransferDetail)
def control_transfer(
    request: HttpRequest, experiment_id: int, transfer_id: int, transfer_action: TransferAction
) -> Json:
    """Cancel it, or resume it with the champions that are still untested."""
    transfer = _find(request, experiment_id, transfer_id, Role.EDITOR)
    transfers.ACTIONS[transfer_action](transfer)
    return _detail(request, transfer)


@router.post(TRANSFER + "/replays", response={200: Trial, 202: Trial})
def replay_transfer_trial(
    request: HttpRequest, experiment_id: int, transfer_id: int, which: TransferTrial
) -> Status[Trial]:
    """Have one of its trials made again, with a recording."""
    entries = _find(request, experiment_id, transfer_id).entries
    entry = entries.filter(condition__name=which.condition, replicate=which.replicate).first()
    made = [(each.scenario, each.variant) for each in entry.record.trials] if entry else []
    if which.model_extra or not entry or (which.tested_on, which.variant) not in made:
        raise InputError("This test has no such trial; transfers.csv lists those that it has.")
    stored = transfers.replay(
        entry,
        made.index((which.tested_on, which.variant)),
        asker=Answer.asker(request.user.pk),
        per_minute=questions.QUESTIONS_A_MINUTE,
    )
    return Status(202 if stored.data is None else 200, trial_json(request, stored))

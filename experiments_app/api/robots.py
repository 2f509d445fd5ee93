"""Taking one robot further: its files, and trials of it."""

from typing import Literal

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from ninja import Field, Router, Schema, Status
from pydantic import BaseModel

from ..exchange.downloads import download
from ..execution import questions
from ..lab.core.errors import InputError
from ..lab.core.records import Json
from ..lab.core.showing import Replayed
from ..lab.core.study import CHECK, REPLAY
from ..lab.files.blame import blaming
from ..lab.files.spreadsheets import csv_text
from ..models import Answer
from ..reading.lookup import find_robot
from .experiments import access_to
from .results import EXPERIMENT, RUN

router = Router(tags=["Robots"])

ROBOT = RUN + "/robots/{int:number}"
TRIAL = EXPERIMENT + "/trials/{int:trial_id}"

TrialStatus = Literal["waiting", "finished", "failed"]


class RobotFile(Schema):
    suffix: str
    label: str
    url: str


class TrialRequest(BaseModel, extra="allow"):  # others are refused, once access is settled
    kind: str = Field(REPLAY, pattern=r"^[a-z-]{1,40}$", description="replay, what-if or check.")
    options: Json = Field({}, description='For a what-if, the changes, as in {"friction": 0.5}.')


class Trial(Schema):
    id: int
    url: str = Field(description="Ask here again while it is waiting.")
    kind: str
    status: TrialStatus
    note: str = Field(description="Why it waits, has failed, or has no score.")
    metrics: dict[str, float | None] = Field(description="Of a replay or a what-if.")
    answer: Json | None = Field(description="All that the robot's page gets.")


@router.get(ROBOT + "/files", response=list[RobotFile])
def list_robot_files(
    request: HttpRequest, experiment_id: int, run_id: int, number: int
) -> list[RobotFile]:
    """The forms in which this robot can be downloaded."""
    access = access_to(request, experiment_id)
    run, robot = find_robot(access, run_id, number)
    start = request.build_absolute_uri(f"{request.path}/robot")
    return [
        RobotFile(suffix=each.suffix, label=each.label, url=start + each.suffix)
        for each in access.experiment.study.downloads(run.condition.settings, robot)
    ]


@router.get(ROBOT + "/files/robot.{suffix}")
def read_robot_file(
    request: HttpRequest, experiment_id: int, run_id: int, number: int, suffix: str
) -> HttpResponseBase:
    """One of those files, such as robot.urdf."""
    access = access_to(request, experiment_id)
    run, robot = find_robot(access, run_id, number)
    text = access.experiment.study.write(run.condition.settings, robot, f".{suffix}")
    return download(request, [text], f"robot {number}", f".{suffix}")


@router.post(ROBOT + "/trials", response={200: Trial, 202: Trial})
def start_trial(
    request: HttpRequest, experiment_id: int, run_id: int, number: int, trial: TrialRequest
) -> Status[Trial]:
    """Have a worker try the robot. A trial that has been made before comes back at once."""
    run, robot = find_robot(access_to(request, experiment_id), run_id, number)
    if trial.model_extra:
        raise InputError(f"{min(trial.model_extra)[:40]}: unknown key; changes go in options")
    stored = questions.ask(
        run,
        robot,
        trial.kind,
        trial.options,
        asker=Answer.asker(request.user.pk),
        per_minute=questions.QUESTIONS_A_MINUTE,
    )
    return Status(202 if stored.data is None else 200, trial_json(request, stored))


@router.get(TRIAL, response=Trial, url_name="trial")
def read_trial(request: HttpRequest, experiment_id: int, trial_id: int) -> Trial:
    """How far a trial is, and its result."""
    return trial_json(request, _find_trial(request, experiment_id, trial_id))


@router.get(TRIAL + "/table.csv")
def read_trial_table(request: HttpRequest, experiment_id: int, trial_id: int) -> HttpResponseBase:
    """A row for each frame of a walker, or each environment of a gripper."""
    stored = _find_trial(request, experiment_id, trial_id)
    if not (replayed := _replayed(stored)):
        raise InputError("Only a finished replay or what-if has a table.")
    if not (columns := replayed.columns):
        raise InputError(f"This trial has no table. {replayed.note}".strip())
    text = csv_text([list(columns), *zip(*columns.values(), strict=True)])
    return download(request, [text], f"robot {stored.number}", f"-{stored.kind}.csv")


def _find_trial(request: HttpRequest, experiment_id: int, trial_id: int) -> Answer:
    experiment = access_to(request, experiment_id).experiment
    return get_object_or_404(Answer, run__experiment=experiment, pk=trial_id)


def _replayed(stored: Answer) -> Replayed | None:
    if stored.data is None or stored.kind == CHECK:
        return None
    with blaming("its answer"):  # which may have come in an archive
        return stored.run.experiment.study.read_replay(stored.data)


def trial_json(request: HttpRequest, stored: Answer) -> Trial:
    replayed = _replayed(stored)
    status: TrialStatus
    if stored.error:
        status, note = "failed", stored.error
    elif stored.data is None:
        status, note = "waiting", questions.STRANDED if questions.is_stranded(stored) else ""
    else:
        status, note = "finished", replayed.note if replayed else ""
    path = reverse("api:trial", args=[stored.run.experiment_id, stored.pk])
    return Trial(
        id=stored.pk,
        url=request.build_absolute_uri(path),
        kind=stored.kind,
        status=status,
        note=note,
        metrics=dict(replayed.metrics) if replayed else {},
        answer=stored.data,
    )

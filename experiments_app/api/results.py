"""Reading an experiment's results."""

from dataclasses import asdict
from typing import Annotated, Any, Literal

import numpy as np
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponseBase
from ninja import Field, Router, Schema
from ninja.pagination import paginate

from ..exchange.archive import archive_of
from ..exchange.downloads import download, exported
from ..lab.analysis import basis, statistics
from ..lab.analysis.effects import Term, effects
from ..lab.analysis.runs import find_metric
from ..lab.core.records import Json
from ..lab.core.results import Status
from ..lab.files.archive.format import SUFFIX
from ..models import Individual, Run, Samples
from ..reading import robots
from ..reading.for_analysis import results_of
from ..reading.lookup import find_robot
from .experiments import Pages, access_to

router = Router(tags=["Results"])

EXPERIMENT = "/experiments/{int:experiment_id}"
RUN = EXPERIMENT + "/runs/{int:run_id}"

Interval = Annotated[list[float | None], Field(min_length=2, max_length=2)]
FileName = Literal[
    "export.zip", "definition.toml", "runs.csv", "samples.csv", "individuals.csv", "transfers.csv"
]


class RunFacts(Schema):
    id: int
    condition: str = Field(validation_alias="condition.name")
    replicate: int
    seed: int
    status: Status
    error: str
    progress: float
    generations: int
    trials: int
    cpu_seconds: float
    champion: int | None = Field(description="Its number among the run's robots.")
    score: float | None = Field(description="The champion's.")
    software: dict[str, str]


class Robot(Schema):
    number: int
    born: int
    score: float | None
    metrics: dict[str, float | None]
    parents: list[int]
    note: str = Field(description="Why it has no score.")
    genome: Json
    learned: Json | None


class DescribedRobot(Robot):
    description: Json = Field(description="Its body and brain, as the viewer draws them.")
    answers: Json = Field(description="Its replay and trust check, if they have been made.")


class Summary(Schema):
    condition: str
    n: int = Field(description="Finished runs with this metric.")
    median: float | None
    quartiles: Interval
    mean: float | None
    mean_interval: Interval = Field(description="95%.")
    scale: str = Field(description="What the metric measures here, if settings decide that.")


class Test(Schema):
    first: str
    second: str
    delta: float | None = Field(description="Cliff's δ.")
    delta_interval: Interval = Field(description="95%.")
    p: float | None = Field(description="Exact two-sided Mann-Whitney; null if not comparable.")
    p_holm: float | None
    reading: str


class Effect(Schema):
    term: str = Field(description="A factor's key, or those of an interaction joined by “ × ”.")
    p: float | None = Field(description="Null if it cannot be tested.")
    p_holm: float | None
    effect_size: float | None = Field(description="Partial η².")
    difference: float | None = Field(description="Of means, where each factor has two levels.")
    difference_interval: Interval = Field(description="95%.")
    reading: str


class Statistics(Schema):
    metric: str
    conditions: list[Summary]
    tests: list[Test]
    effects: list[Effect] = Field(description="Of the settings that are fully crossed, if any.")
    cautions: list[str] = Field(description="On unlike scales, and on runs of other versions.")
    common_metric: str | None = Field(description="One on a single scale, if this one is not.")


def _defined(*values: Any) -> list[float | None]:
    return [None if value is None or np.isnan(value) else float(value) for value in values]


@router.get(EXPERIMENT + "/runs", response=list[RunFacts])
def list_runs(request: HttpRequest, experiment_id: int) -> QuerySet[Run]:
    """Every run, by condition and replicate."""
    runs = access_to(request, experiment_id).experiment.runs
    return runs.prefetch_related("condition").order_by("condition__position", "replicate")


@router.get(RUN + "/samples", response=dict[str, list[float | None]])
def read_samples(request: HttpRequest, experiment_id: int, run_id: int) -> Json:
    """A list of values for each column, which `pandas.DataFrame` takes as it is."""
    history = Samples.history_of(access_to(request, experiment_id).run(run_id).pk)
    return {column: _defined(*history[column]) for column in history.columns}


@router.get(RUN + "/robots", response=list[Robot])
@paginate(Pages)
def list_robots(request: HttpRequest, experiment_id: int, run_id: int) -> QuerySet[Individual]:
    """The stored robots, in order of birth: every walker, or each gripper that was a champion."""
    return access_to(request, experiment_id).run(run_id).individuals.all()


@router.get(RUN + "/robots/{int:number}", response=DescribedRobot)
def read_robot(request: HttpRequest, experiment_id: int, run_id: int, number: int) -> Json:
    run, robot = find_robot(access_to(request, experiment_id), run_id, number)
    return asdict(robot) | robots.robot_json(run, robot)


@router.get(EXPERIMENT + "/statistics", response=Statistics)
def read_statistics(request: HttpRequest, experiment_id: int, metric: str = "") -> Json:
    """The findings page's tables, of finished runs' final values. `metric` is a column's name."""
    results = results_of(access_to(request, experiment_id).experiment)
    chosen = find_metric(
        results, metric or results.study.headline(results.conditions[-1].settings)[0]
    )
    groups = statistics.groups(results, chosen)
    common = basis.common_metric(results, chosen)
    return {
        "metric": chosen.key,
        "conditions": [_summary(group) for group in groups],
        "tests": [_test(test) for test in statistics.pairwise(groups)],
        "effects": [_effect(term) for term in effects(results, chosen).terms],
        "cautions": list(basis.cautions(results, chosen)),
        "common_metric": common and common.key,
    }


def _summary(group: statistics.Group) -> Summary:
    (median, *quartiles), (mean, *interval) = _defined(*group.median), _defined(*group.mean)
    return Summary(
        condition=group.name,
        n=group.n,
        median=median,
        quartiles=quartiles,
        mean=mean,
        mean_interval=interval,
        scale=group.basis.scale,
    )


def _effect(term: Term) -> Effect:
    p, p_holm, size, value, *ends = _defined(
        term.p, term.p_holm, term.effect_size, *term.difference
    )
    return Effect(
        term=term.term,
        p=p,
        p_holm=p_holm,
        effect_size=size,
        difference=value,
        difference_interval=ends,
        reading=term.reading,
    )


def _test(test: statistics.Comparison) -> Test:
    p, p_holm, delta, *interval = _defined(test.p, test.p_holm, *test.effect)
    return Test(
        first=test.first.name,
        second=test.second.name,
        delta=delta,
        delta_interval=interval,
        p=p,
        p_holm=p_holm,
        reading=test.reading,
    )


@router.get(EXPERIMENT + "/files/{name}")
def export_file(request: HttpRequest, experiment_id: int, name: FileName) -> HttpResponseBase:
    """The export, or one of its tidy files."""
    return exported(request, access_to(request, experiment_id), name)


@router.get(EXPERIMENT + "/archive")
def export_archive(request: HttpRequest, experiment_id: int) -> HttpResponseBase:
    """The whole experiment, for importing into another Evosite."""
    access = access_to(request, experiment_id)
    return download(request, archive_of(access.experiment), access.name, SUFFIX)

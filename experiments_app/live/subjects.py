"""What a page can watch over its websocket. Each subject is built once for all who watch."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import inf, isnan
from typing import Any

from django.db.models import Q

from ..execution import versions
from ..execution.progress import progress_of
from ..findings.maps import findings_maps
from ..lab.analysis import figures
from ..lab.analysis.figures import style
from ..lab.core import records
from ..lab.core.errors import InputError
from ..lab.core.records import Json, Metric
from ..lab.core.results import Status
from ..lab.core.study import CHECK
from ..lab.core.words import duration, quantity
from ..models import Experiment, Individual, Run, Samples
from ..models.experiments import RunQuerySet
from ..models.results import front_of
from ..reading import champions, discussion, family, maps, races, robots, seals
from ..reading.for_analysis import results_of
from ..reading.status import status_json

MAX_POINTS = 20_000  # of a population; older robots are left out, but for the champion
BORN = Metric("born", "Generation")


@dataclass(frozen=True)
class Request:
    experiment: Experiment
    blind: bool
    options: Mapping[str, str]

    @property
    def runs(self) -> RunQuerySet:
        """All of the experiment's, unless the options name a run or a condition."""
        runs = self.experiment.runs.all()
        for option, lookup in (("run", "pk"), ("condition", "condition__position")):
            if value := self.options.get(option):
                if not value.isdecimal():
                    raise InputError(f"{option}: should be a number")
                runs = runs.filter(**{lookup: int(value)})
        return runs

    @property
    def run(self) -> Run:
        if not (run := self.runs.first()):
            raise InputError("There is no such run.")
        return run


@dataclass(frozen=True)
class Subject:
    build: Callable[[Request], Any]  # None means "keep showing what you have"
    least_seconds: float  # between builds
    most_seconds: float = inf  # for what can change with no new revision
    is_chart: bool = False


def status(request: Request) -> Json:
    return status_json(request.experiment, request.runs, request.blind)


def runs(request: Request) -> list[Json]:
    experiment, study = request.experiment, request.experiment.study
    progress = progress_of(experiment)
    rows: dict[int, list[list[Any]]] = {}
    columns = ("condition", "pk", "replicate", "status", "progress", "generations", "headline")
    for condition, *row in experiment.runs.values_list(*columns):
        rows.setdefault(condition, []).append(row)

    artefacts = _artefact_champions(experiment) if CHECK in study.final_questions else {}
    conditions = []
    for condition in experiment.conditions.all():
        recorded = study.metrics_of([condition.settings])
        metric = robots.metric(recorded, study.headline(condition.settings)[0])
        assert metric
        cost = progress.run_cost[condition.pk]
        table = [
            [pk, replicate, state, round(done, 3), generations, quantity(value, metric)]
            + ([duration(cost * (1 - done))] if state == Status.RUNNING else [])
            for pk, replicate, state, done, generations, value in rows[condition.pk]
        ]
        conditions.append(
            {
                "name": condition.name,
                "colour": figures.colour(condition.position),
                "metric": metric.label,
                "generations": condition.settings.generations,
                "source": condition.settings.founder_condition,
                "runs": table,
                "artefacts": {str(pk): artefacts[pk] for pk, *_ in table if pk in artefacts},
            }
        )
    return conditions


def _artefact_champions(experiment: Experiment) -> dict[int, str]:
    numbers = dict(experiment.runs.values_list("pk", "champion"))
    found = champions.artefacts(experiment.runs.all())
    return {run: reason for (run, number), reason in found.items() if numbers.get(run) == number}


def curves(request: Request) -> Json:
    results = results_of(request.experiment, request.runs)
    return figures.curves(results, request.options.get("metric", ""))


def champion(request: Request) -> Json | None:
    """The best robot so far, once a worker has recorded it."""
    runs = champions.ranked(request.experiment, request.runs)
    run = runs.select_related("condition__experiment").first()
    robot = run and Individual.find(run.pk, run.champion)
    if not run or not robot:
        return {}
    shown = robots.robot_json(run, robot, request.blind)
    recording = run.jobs.filter(answer__number=robot.number, answer__kind__in=shown["unanswered"])
    return None if recording.filter(software=versions.for_questions(run)).exists() else shown


def timeline(request: Request) -> list[tuple[int, int]]:
    """Each sampled generation of a run, with its champion's number."""
    history = Samples.history_of(request.run.pk)
    pairs = zip(history["generation"], history["champion"], strict=True)
    return [(int(generation), int(number)) for generation, number in pairs if not isnan(number)]


def race(request: Request) -> Json:
    if "run" in request.options:
        return races.of_generations(request.run)
    return races.Races(request.experiment).line_up(request.options.get("who", ""))


def population(request: Request) -> Json:
    """A run's Pareto front if it keeps one, or else every robot it has built."""
    run, study = request.run, request.experiment.study
    objectives = study.front_axes(run.condition.settings)
    members = front_of(run.pk) if objectives else _born(run)
    x, y = (_robot_metric(run, request.options.get(axis, "")) for axis in "xy")
    third = next((key for key in objectives if key not in {x.key, y.key}), None)
    colour = _robot_metric(run, third) if third else None if objectives else BORN
    is_fleeting = not study.keeps_every_robot and run.status != Status.FINISHED
    figure = figures.scatter(
        members,
        x,
        y,
        run_id=run.pk,
        colour=colour,
        champion=run.champion,
        artefacts={number for _, number in champions.artefacts([run])},
        seals={robot.number: seals.seal(run, robot) for robot in members if is_fleeting},
    )
    return style.with_run(figure, run.pk, run.condition.name, run.replicate)


def run_map(request: Request) -> Json:
    run, generation = request.run, request.options.get("generation", "")
    if not (grid := request.experiment.study.map_grid(run.condition.settings)):
        return {}
    if generation and not (generation.isdecimal() and len(generation) < 10):
        raise InputError("generation: should be a number")
    return maps.run_map(grid, run, int(generation) if generation else None)


def condition_maps(request: Request) -> Json:
    return findings_maps(request.experiment)


def _born(run: Run) -> list[records.Individual]:
    newest = run.individuals.reverse().values("pk")[:MAX_POINTS]
    shown = Q(pk__in=newest) | Q(number=run.champion)
    rows = run.individuals.filter(shown).values_list("number", "born", "score", "metrics")
    return [
        records.Individual(number, born, {}, score, metrics | {BORN.key: born})
        for number, born, score, metrics in rows
    ]


def _robot_metric(run: Run, key: str) -> Metric:
    recorded = run.experiment.study.robot_metrics_of([run.condition.settings])
    if not (metric := robots.metric(recorded, key)):
        raise InputError(f"Robots have no metric called “{key}”.")
    return metric


def discussion_stamp(request: Request) -> str:
    return "" if request.blind else discussion.stamp(request.experiment)


SUBJECTS = {
    "status": Subject(status, 0.15, most_seconds=2),  # workers come and go
    "runs": Subject(runs, 0.5),
    "curves": Subject(curves, 1, is_chart=True),
    "champion": Subject(champion, 0.5),
    "timeline": Subject(timeline, 1),
    "race": Subject(race, 2),
    "population": Subject(population, 1, is_chart=True),
    "family": Subject(lambda request: family.family_tree(request.run), 3, is_chart=True),
    "map": Subject(run_map, 0.5),
    "maps": Subject(condition_maps, 2, is_chart=True),
    "discussion": Subject(discussion_stamp, 1, most_seconds=30),  # the admin deletes comments too
}

"""The best bodies of each run."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import F, Window
from django.db.models.functions import RowNumber

from ..models import Experiment, Individual, Run
from ..reading import champions, robots
from ..reading.run_cache import RunCache

BODIES = 3
CANDIDATES = 25  # a run's best robots often share one body


class Exhibit(NamedTuple):
    number: int
    picture: str
    headline: str
    artefact: str | None = None


_drawn: RunCache[list[Exhibit]] = RunCache(1_000)


def best_bodies(experiment: Experiment, runs: Sequence[Run]) -> list[tuple[Run, list[Exhibit]]]:
    drawn = _drawn.get(experiment, runs, lambda ids: _draw([run for run in runs if run.pk in ids]))
    artefacts = champions.artefacts(runs)  # a check comes with no new step, so is not cached

    def marked(run: Run, exhibit: Exhibit) -> Exhibit:
        return exhibit._replace(artefact=artefacts.get((run.pk, exhibit.number)))

    return [(run, [marked(run, exhibit) for exhibit in drawn[run.pk]]) for run in runs]


def _draw(runs: Sequence[Run]) -> dict[int, list[Exhibit]]:
    rank = Window(RowNumber(), partition_by="run", order_by=(F("score").desc(), "number"))
    scored = Individual.objects.filter(run__in=runs).exclude(score=None)
    best = scored.annotate(rank=rank).filter(rank__lte=CANDIDATES).values("pk")
    candidates = defaultdict(list)
    for robot in Individual.objects.filter(pk__in=best).order_by("-score", "number"):
        candidates[robot.run_id].append(robot)
    return {run.pk: _distinct(run, candidates[run.pk]) for run in runs}


def _distinct(run: Run, ranked: Iterable[Individual]) -> list[Exhibit]:
    by_picture: dict[str, Exhibit] = {}
    for robot in ranked:
        picture = robots.picture(
            run.condition.experiment.study, run.condition.settings, robot.record
        )
        headline = robots.headline(run, robot.record)
        by_picture.setdefault(picture, Exhibit(robot.number, picture, headline))
        if len(by_picture) == BODIES:
            break
    return list(by_picture.values())

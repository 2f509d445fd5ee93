"""The best bodies of each run."""

import threading
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from cachetools import LRUCache
from django.db.models import F, Window
from django.db.models.functions import RowNumber

from ..models import Individual, Run
from ..reading import champions, robots

BODIES = 3
CANDIDATES = 25  # a run's best robots often share one body


class Exhibit(NamedTuple):
    number: int
    picture: str
    headline: str
    artefact: str | None = None


_drawn: LRUCache[Hashable, list[Exhibit]] = LRUCache(1_000)
_drawn_lock = threading.Lock()


def best_bodies(runs: Sequence[Run]) -> list[tuple[Run, list[Exhibit]]]:
    keys = {run: (run.condition.experiment.created, run.pk, run.step) for run in runs}
    with _drawn_lock:
        found = {run: _drawn[key] for run, key in keys.items() if key in _drawn}
    missing = [run for run in runs if run not in found]
    rank = Window(RowNumber(), partition_by="run", order_by=(F("score").desc(), "number"))
    scored = Individual.objects.filter(run__in=missing).exclude(score=None)
    best = scored.annotate(rank=rank).filter(rank__lte=CANDIDATES).values("pk")
    candidates = defaultdict(list)
    for robot in Individual.objects.filter(pk__in=best).order_by("-score", "number"):
        candidates[robot.run_id].append(robot)
    fresh = {run: _distinct(run, candidates[run.pk]) for run in missing}
    with _drawn_lock:
        _drawn.update((keys[run], bodies) for run, bodies in fresh.items())
    artefacts = champions.artefacts(runs)  # a check comes with no new step, so is not cached

    def marked(run: Run, body: Exhibit) -> Exhibit:
        return body._replace(artefact=artefacts.get((run.pk, body.number)))

    found |= fresh
    return [(run, [marked(run, body) for body in found[run]]) for run in runs]


def _distinct(run: Run, ranked: Iterable[Individual]) -> list[Exhibit]:
    bodies: dict[str, Exhibit] = {}
    for robot in ranked:
        picture = run.condition.experiment.study.picture(run.condition.settings, robot.record)
        bodies.setdefault(
            picture, Exhibit(robot.number, picture, robots.headline(run, robot.record))
        )
        if len(bodies) == BODIES:
            break
    return list(bodies.values())

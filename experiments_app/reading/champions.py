"""Which champion stands for an experiment, and which of its robots are artefacts."""

import threading
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, zip_longest

from cachetools import LRUCache, cached

from ..lab.core.study import CHECK, SCORE
from ..models import Answer, Condition, Experiment, Run
from ..models.experiments import RunQuerySet


# No change to an experiment touches its scales, and the home page asks for many every two seconds.
@cached(LRUCache(10_000), key=lambda it: (it.pk, it.created), lock=threading.Lock())
def have_one_scale(experiment: Experiment) -> bool:
    """Whether the scores of all its conditions can be ranked against each other."""
    conditions = experiment.conditions.all()
    return len({experiment.study.scale(each.settings, SCORE) for each in conditions}) == 1


def ranked(experiment: Experiment, runs: RunQuerySet) -> RunQuerySet:
    """Those that have a champion, best first.

    Unlike scales are ranked within each condition, starting with the last.
    """
    best = runs.best_first()
    if have_one_scale(experiment):
        return best
    return best.order_by("-condition__position", *best.query.order_by)


def in_turn(best_first: Iterable[Run]) -> list[Run]:
    """Each condition's best, then each one's second best, and so on."""
    by_condition = defaultdict(list)
    for run in best_first:
        by_condition[run.condition_id].append(run)
    return list(filter(None, chain.from_iterable(zip_longest(*by_condition.values()))))


def featured_condition(experiment: Experiment) -> Condition | None:
    """Whose champion to show first, where there is no champion of all conditions."""
    if have_one_scale(experiment):
        return None
    if run := ranked(experiment, experiment.runs.all()).first():
        return run.condition
    return next(each for each in experiment.conditions.all() if not each.settings.founder_condition)


def artefacts(runs: Iterable[Run | int]) -> dict[tuple[int, int], str]:
    """What the trust check found against each robot that failed it, by run and number."""
    checks = Answer.objects.filter(run__in=runs, kind=CHECK)
    return {
        (run, number): check["summary"]
        for run, number, check in checks.values_list("run", "number", "data")
        if check and check["verdict"] == "artefact"
    }

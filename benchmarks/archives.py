"""Archives and the offline page, in CPU time: `uv run python -m benchmarks.archives [PART…]`.

The parts are `offline`, `paper` and `long`. The walkers are bred, but never tried.
"""

import argparse
import logging
import os
import resource
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from io import BytesIO
from operator import itemgetter
from typing import Any, TypeVar

import django
import psutil

from evosite.cli import configure

T = TypeVar("T")

POPULATION = 100
PAPER = [{"name": "Evolution"}, {"name": "Learning", "learning_trials": 100}]


def timed(label: str, work: Callable[[], T]) -> T:
    started = time.process_time()
    result = work()
    print(f"  {label}: {time.process_time() - started:.2f} s", flush=True)
    return result


def bred(settings: Any, champion: Any, count: int, random: Any) -> Iterator[Any]:
    """A run's robots, selected for having the 27 modules of the paper's. All else is made up."""
    from experiments_app.lab.locomotion.design import Design

    design, alive = Design(settings), []
    encoding, controller = design.encoding, design.controller
    for number in range(count):
        if number < POPULATION:
            genome = encoding.random(random)
        else:
            rivals = (random.integers(len(alive), size=2) for _ in range(2))
            parents = [min((alive[k] for k in pair), key=itemgetter(0))[1] for pair in rivals]
            genome = encoding.offspring(parents, True, random)
        walker = design.develop(genome)
        alive = [
            *alive[1 - POPULATION :],
            (abs(len(walker.body) - 27) + random.normal(0, 3), genome),
        ]
        learned = None
        if settings.learning_trials:
            start, end = map(controller.to_json, random.random((2, len(walker.parameters))))
            curve = [[trial, *random.random(2)] for trial in range(0, 100, 20)]
            learned = {"start": start, controller.key: end, "curve": curve}
        yield replace(champion, number=number, genome=encoding.to_json(genome), learned=learned)


def generate(conditions: list[Any], runs: int, robots: int) -> Any:
    """An experiment whose runs are copies of a short real one, with other robots and samples."""
    import numpy as np  # only after `configure`, or its idle threads would be counted
    from django.db import transaction

    from experiments_app.execution.launch import launch
    from experiments_app.lab.core.results import COUNTERS, History
    from experiments_app.models import Answer, Checkpoint, Individual, Run, Samples
    from tests.support.definitions import walkers
    from tests.support.work import finished

    real = finished(walkers(generations=1, trial_seconds=30)).runs.get()
    champion, history = Individual.find(real.pk, real.champion), Samples.history_of(real.pk)
    answers = list(real.answers.filter(number=real.champion).values("kind", "data"))
    experiment = launch(walkers(*conditions, replicates=runs, generations=30), None)
    experiment.jobs.all().delete()
    random = np.random.default_rng(1)
    with transaction.atomic():
        for run in experiment.runs.prefetch_related("condition"):
            own = bred(run.condition.settings, champion, robots, random)
            Individual.objects.bulk_create(Individual.holding(run.pk, each) for each in own)
            Answer.objects.bulk_create(Answer(run=run, number=0, **each) for each in answers)
            values = random.random((30, len(history.columns))).cumsum(axis=0)
            values[:, : len(COUNTERS)] = [[k, robots, robots, 0] for k in range(30)]
            Samples.holding(run.pk, History(history.columns, values)).save()
            state = experiment.study.start(run.condition.settings, run.seed, None)
            Checkpoint.objects.create(run=run, state=state)
            facts = {"step": 1, "progress": 1, "generations": 30, "champion": 0}
            Run.objects.filter(pk=run.pk).update(status="finished", score=random.random(), **facts)
    return experiment


def paper() -> None:
    from experiments_app.exchange.archive import archive_of, import_archive

    experiment = generate(PAPER, 10, 1_550)
    print("20 runs of 1,550 robots, half of which learn")
    data = timed("writing", lambda: b"".join(archive_of(experiment)))
    timed(f"importing {len(data) / 1e6:.0f} MB", lambda: import_archive(BytesIO(data), None))


def long() -> None:
    from django.db.models import Max

    from experiments_app.exchange.archive import archive_of
    from experiments_app.models import Individual

    experiment = generate(PAPER[:1], 1, 1_000)
    robots = experiment.runs.get().individuals
    some = list(robots.all())
    for size in (100_000, 400_000):
        for start in range(robots.aggregate(last=Max("number"))["last"] + 1, size, len(some)):
            for number, robot in enumerate(some, start):
                robot.pk, robot.number = None, number
            Individual.objects.bulk_create(some)
        print(f"one run of {size:,} robots")
        timed("writing", lambda: sum(map(len, archive_of(experiment))))


def offline() -> None:
    from experiments_app.models import Experiment, Role
    from experiments_app.views.offline import Reader, offline_page

    def page_of(experiment: Experiment) -> str:
        Experiment.lock(experiment.pk)  # so that nothing is cached
        return offline_page(Reader(Experiment.objects.get(pk=experiment.pk), Role.LINK_HOLDER))

    page_of(generate(PAPER, 2, 1))  # its imports are not the page's cost
    for count in (25, 100):
        rows = [{"name": f"Condition {k + 1}", "friction": 0.5 + k / 100} for k in range(count)]
        experiment = generate(rows, 5, 1)
        print(f"{count} conditions of 5 runs")
        before = psutil.Process().memory_info().rss
        size = len(timed("the offline page", partial(page_of, experiment)))
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
        print(f"  it has {size / 1e6:.0f} MB, and took {(peak - before) / 1e6:.0f} MB of memory")


PARTS = {part.__name__: part for part in (offline, paper, long)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(EVOSITE_DATA=folder, DATABASE_URL="", BROKER_URL="")
        configure()
        django.setup()
        from evosite.supervisor import migrate

        logging.disable(logging.INFO)
        migrate()
        for part in parser.parse_args().parts:
            PARTS[part]()

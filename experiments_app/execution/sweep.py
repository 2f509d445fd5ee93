"""Removing what was deleted or rewound, in transactions so short that nobody waits for them.

All that is left to do shows in the database, so a sweep that is cut short loses nothing.
"""

import logging
import random
import time
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now

from ..models import Experiment, Run
from ..models.transfers import TransferEntry
from . import endings
from .wake import wake_on_commit

logger = logging.getLogger(__name__)

ROBOTS_AT_ONCE, ANSWERS_AT_ONCE = 1_000, 20
TURN_SECONDS = 0.1
# A writer that waits for SQLite looks again only every 0.1 s.
PAUSE_SECONDS, IDLE_SECONDS = 0.15, 0.5


def sweep_forever() -> None:
    while True:
        try:
            has_swept = sweep()
        except Exception as error:  # it must outlive any trouble
            logger.warning("could not remove discarded results: %s", error)
            connection.close()
            has_swept = False
        time.sleep(PAUSE_SECONDS if has_swept else IDLE_SECONDS)


def sweep() -> bool:
    """Take one short turn, and say whether there was anything to do. Someone awaits a rewinding."""
    rewinding = Run.objects.filter(rewinding=True, experiment__discard_at=None).order_by()
    due = Experiment.with_hidden.filter(discard_at__lte=Now())
    deadline = time.monotonic() + TURN_SECONDS
    if awaited := list(rewinding.values_list("experiment", flat=True).distinct()):
        pk = random.choice(awaited)  # so that a huge one does not hold up the others
        with transaction.atomic():
            Experiment.lock(pk)
            while _rewind_a_little(rewinding.filter(experiment=pk)) and time.monotonic() < deadline:
                pass
            wake_on_commit()
    elif due.exists():
        with transaction.atomic():
            experiment = due.select_for_update().first()
            while experiment and _delete_a_little(experiment) and time.monotonic() < deadline:
                pass
    else:
        return False
    return True


def _rewind_a_little(runs: QuerySet[Run]) -> bool:
    if not (run := runs.select_related("condition__experiment").first()):
        return False
    later = run.individuals.filter(born__gte=run.generations).order_by("-number")
    orphaned = run.answers.exclude(number__in=run.individuals.values("number"))
    if run.generations:  # a gripper that was champion only at the ending is yet to come back
        ending = run.endings.defer("snapshot").get(generations=run.generations)
        orphaned = orphaned.exclude(number=ending.counters["champion"])
    if not (_delete_some(later, ROBOTS_AT_ONCE) or _delete_some(orphaned, ANSWERS_AT_ONCE)):
        endings.arrive(run)
    return True


def _delete_a_little(experiment: Experiment) -> bool:
    entries = TransferEntry.objects.filter(transfer__experiment=experiment)
    if _delete_some(entries, ROBOTS_AT_ONCE):
        return True
    # A run that founds another would take that one's robots with it, all at once.
    if not (run := experiment.runs.filter(dependents=None).first()):
        experiment.delete()
        return False
    if not (
        _delete_some(run.individuals.all(), ROBOTS_AT_ONCE)
        or _delete_some(run.answers.all(), ANSWERS_AT_ONCE)
    ):
        run.delete()
    return True


def _delete_some(rows: QuerySet[Any], count: int) -> bool:
    # Only the keys, since Django would first load every answer's trajectory.
    deleted, _ = rows.model.objects.filter(pk__in=rows.values("pk")[:count]).only("pk").delete()
    return bool(deleted)

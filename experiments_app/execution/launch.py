"""Turning a definition into runs."""

import hashlib
import logging

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, QuerySet

from ..lab import catalog
from ..lab.definition import Definition
from ..lab.errors import InputError
from ..lab.results import Status
from ..models import Condition, Experiment, Run
from ..models.experiments import UNFINISHED
from . import control, lifecycle, versions
from .extension import extend
from .quota import within_limit
from .wake import wake_on_commit

logger = logging.getLogger(__name__)


def launch(definition: Definition, owner: User | None, command_line_key: str = "") -> Experiment:
    # Whoever has the command line has the machine, so the limit is not for them.
    with within_limit(owner.pk if owner and not command_line_key else None):
        experiment = store_definition(definition, owner, command_line_key)
        _create_missing_runs(experiment, definition)
    logger.info("experiment %d launched", experiment.pk)
    return experiment


@transaction.atomic
def store_definition(
    definition: Definition, owner: User | None, command_line_key: str = ""
) -> Experiment:
    """An experiment with its conditions, and no runs yet."""
    experiment = Experiment.objects.create(
        owner=owner,
        name=definition.name,
        study_name=definition.study.name,
        seed=definition.seed,
        command_line_key=command_line_key,
    )
    Condition.objects.bulk_create(
        Condition(
            experiment=experiment,
            position=position,
            name=condition.name,
            replicates=condition.replicates,
            values=condition.settings.model_dump(mode="json"),
        )
        for position, condition in enumerate(definition.conditions)
    )
    return experiment


def launch_or_continue(definition: Definition) -> Experiment:
    """For the command line, where giving the same command again means "go on"."""
    key = hashlib.sha256(definition.to_toml().encode()).hexdigest()
    open_statuses = (*UNFINISHED, Status.FAILED)
    begun = Experiment.objects.filter(command_line_key=key, runs__status__in=open_statuses).first()
    if not begun or any(map(versions.objection, versions.software_of(begun.runs.all()))):
        return launch(definition, User.objects.order_by("pk").first(), key)
    control.retry(begun, begun.runs.filter(status=Status.FAILED))
    control.resume(begun, begun.runs.all())
    return begun


def grow(
    experiment: Experiment,
    conditions: QuerySet[Condition],
    replicates: int | None = None,
    generations: int | None = None,
) -> None:
    """Add `replicates`, or go on to `generations`, as if they had been asked for at the start."""
    if not replicates and not generations:
        raise InputError("Give a number of replicates to add, or of generations to reach.")
    with within_limit(experiment.owner_id):
        Experiment.lock(experiment.pk, command_line_key="")
        if generations:
            for condition in conditions.all():
                extend(condition, generations)
        conditions.update(replicates=F("replicates") + (replicates or 0))
        _create_missing_runs(experiment, Definition.parse(experiment.definition().to_dict()))


def _create_missing_runs(experiment: Experiment, definition: Definition) -> None:
    newest = experiment.runs.values_list("pk", flat=True).last() or 0
    # Founding conditions come first, so that the others can point at their runs.
    for condition in sorted(
        experiment.conditions.all(), key=lambda c: c.settings.founder_condition
    ):
        software = catalog.software(definition.study, condition.settings)
        if missing := [name for name in software if not catalog.installed_version(name)]:
            raise InputError(f"“{condition.name}” needs {missing[0]}, which is not installed")
        founders = experiment.runs.filter(condition__name=condition.settings.founder_condition)
        sources = dict(founders.values_list("replicate", "pk"))
        Run.objects.bulk_create(
            Run(
                experiment=experiment,
                condition=condition,
                replicate=replicate,
                seed=definition.run_seed(condition.position, replicate),
                source_id=sources.get(replicate),
                software=software,
            )
            for replicate in range(condition.runs.count() + 1, condition.replicates + 1)
        )
    created = experiment.runs.filter(pk__gt=newest)
    lifecycle.enqueue(created)
    orphans = created.filter(source__status__in=(Status.FAILED, Status.CANCELLED))
    lifecycle.stop(
        orphans, Status.FAILED, "It waits for the champion of a run that did not finish."
    )
    wake_on_commit()

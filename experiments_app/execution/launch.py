"""Turning a definition into runs, and changing how many and how long they are."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from ..lab import catalog
from ..lab import definition as design
from ..lab.core.errors import InputError
from ..lab.core.records import Json
from ..lab.core.results import Status
from ..lab.definition import MAX_CONDITIONS, Definition
from ..models import Condition, Experiment, Job, Run
from . import lifecycle, plans
from .extension import set_length
from .plans import Plan
from .quota import within_limit
from .wake import wake_on_commit

logger = logging.getLogger(__name__)


def launch(definition: Definition, owner: User | None, command_line_key: str = "") -> Experiment:
    definition.require_launchable()
    # Whoever has the command line has the machine, so the limit is not for them.
    with within_limit(owner.pk if owner and not command_line_key else None):
        experiment = store_definition(definition, owner=owner, command_line_key=command_line_key)
        _create_missing_runs(experiment, definition)
    logger.info("experiment %d launched", experiment.pk)
    return experiment


@transaction.atomic
def store_definition(definition: Definition, **fields: Any) -> Experiment:
    """An experiment with its conditions, and no runs yet."""
    experiment = Experiment.objects.create(
        name=definition.name,
        study_name=definition.study.name,
        seed=definition.seed,
        overridden=definition.overridden,
        **fields,
    )
    Condition.objects.bulk_create(
        _stored(experiment, position, condition)
        for position, condition in enumerate(definition.conditions)
    )
    return experiment


def _stored(experiment: Experiment, position: int, condition: design.Condition) -> Condition:
    return Condition(
        experiment=experiment,
        position=position,
        name=condition.name,
        replicates=condition.replicates,
        # A dump leaves out a plug-in's setting where it does not count, though it is a level.
        values=condition.settings.model_dump(mode="json") | condition.levels,
        own=condition.own,
        levels=condition.levels,
        row=condition.row,
    )


def grow(
    experiment: Experiment,
    conditions: QuerySet[Condition],
    replicates: int | None = None,
    generations: int | None = None,
    levels: Json | None = None,
) -> Plan:
    """Add `replicates` or `levels`, or go on to `generations`, as if asked for at the start."""
    with resizing(experiment):
        plan = plans.change(experiment, conditions, replicates, generations, levels)
        if shorter := next((each for each in plan.changes if each.is_shorter), None):
            raise InputError(
                f"“{shorter.condition.name}” already has {shorter.before.generations:,} "
                "generations; ask for more, or shorten it"
            )
        return carry_out(plan)


def shorten(experiment: Experiment, conditions: QuerySet[Condition], generations: int) -> Plan:
    """End at `generations`, as if that had been asked for at the start."""
    with resizing(experiment):
        plan = plans.change(experiment, conditions, None, generations)
        if longer := next((each for each in plan.changes if each.is_longer), None):
            raise InputError(
                f"“{longer.condition.name}” has only {longer.before.generations:,} generations"
            )
        return carry_out(plan)


def take_back(experiment: Experiment) -> Plan:
    """Return to the design from before the last extension."""
    with resizing(experiment):
        return carry_out(plans.take_back(experiment))


@contextmanager
def resizing(experiment: Experiment) -> Iterator[None]:
    """The transaction in which a plan is made and carried out."""
    with within_limit(experiment.owner_id), lifecycle.changing(experiment):
        experiment.refresh_from_db()
        yield


def carry_out(plan: Plan) -> Plan:
    experiment = plan.experiment
    before = experiment.definition()
    _discard_spare_runs(plan, before)
    for change in plan.changes:
        if change.is_longer or change.is_shorter:
            set_length(change.condition, change.after.generations)
    _arrange_conditions(plan)
    Experiment.lock(
        experiment.pk,
        overridden=plan.target.overridden,
        command_line_key="",
        edition=F("edition") + 1,
    )
    experiment.refresh_from_db()
    _create_missing_runs(experiment, plan.target)

    # Only a smaller design can be returned to.
    experiment.extensions.create(before=before.to_dict())
    for extension in experiment.extensions.all():
        if not plans.is_smaller(Definition.stored(extension.before), plan.target):
            extension.delete()
    return plan


def _discard_spare_runs(plan: Plan, before: Definition) -> None:
    """They move to a hidden experiment, which `sweep` removes like any deleted one."""
    kept = dict.fromkeys(plan.removed, 0) | {
        each.condition: each.after.replicates
        for each in plan.changes
        if each.after.replicates < each.before.replicates
    }
    if not kept:
        return
    hidden = store_definition(before, discard_at=Now())
    for condition, replicates in kept.items():
        spare = condition.runs.filter(replicate__gt=replicates)
        Job.objects.filter(run__in=spare).delete()
        spare.update(
            experiment=hidden,
            condition=hidden.conditions.get(position=condition.position),
            source=None,
            status=Status.CANCELLED,
        )


def _arrange_conditions(plan: Plan) -> None:
    """The cells of a new level stand among the others, just as a file would order them."""
    conditions = plan.experiment.conditions
    if plan.removed:
        conditions.filter(pk__in=[each.pk for each in plan.removed]).delete()
        plan.experiment.transfers.filter(entries=None).delete()  # they tested nothing else
    conditions.update(position=F("position") + MAX_CONDITIONS)  # so that no two ever share one
    for position, wanted in enumerate(plan.target.conditions):
        stored = conditions.filter(name=wanted.name)
        if not stored.update(position=position, replicates=wanted.replicates, own=wanted.own):
            _stored(plan.experiment, position, wanted).save()


def _create_missing_runs(experiment: Experiment, definition: Definition) -> None:
    newest = experiment.runs.values_list("pk", flat=True).last() or 0
    # Founding conditions come first, so that the others can point at their runs.
    for condition in sorted(
        experiment.conditions.all(), key=lambda c: c.settings.founder_condition
    ):
        software = catalog.software(definition.study, condition.settings)
        added = range(condition.runs.count() + 1, condition.replicates + 1)
        if not added:
            continue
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
            for replicate in added
        )
    created = experiment.runs.filter(pk__gt=newest)
    lifecycle.enqueue(created)
    orphans = created.filter(source__status__in=(Status.FAILED, Status.CANCELLED))
    lifecycle.stop(
        orphans, Status.FAILED, "It waits for the champion of a run that did not finish."
    )
    wake_on_commit()

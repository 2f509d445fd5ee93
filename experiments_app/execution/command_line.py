"""Experiments of `evosite run`, where giving the same command again means "go on"."""

import hashlib

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q

from ..lab.core.errors import InputError
from ..lab.core.results import Status
from ..lab.definition import Definition
from ..lab.definition.shares import Shard, shares
from ..models import Experiment, Job, WorkerStatus
from . import control, versions
from .launch import launch


def launch_or_continue(definition: Definition, afresh: bool = False) -> Experiment:
    begun = next((each for each in _made_from(definition) if each.command_line_key), None)
    if begun and not afresh:
        if objection := _objection(begun, Status.FINISHED):
            raise InputError(
                f"its unfinished experiment {objection}. Install that version to continue it, "
                "or add --afresh to start again from the beginning."
            )
        control.retry(begun, begun.runs.all())
        control.resume(begun, begun.runs.all())
        return begun
    experiment = launch(definition, User.objects.order_by("pk").first(), _key(definition))
    if begun:
        control.cancel(begun, begun.runs.all())
        close(begun)
    return experiment


@transaction.atomic
def launch_or_continue_shard(definition: Definition, shard: Shard) -> Experiment:
    """In a database of the shard's own, on which no worker is running."""
    is_begun = Experiment.objects.exists()
    if is_begun and not _made_from(definition):
        raise InputError(
            f"{shard} was begun with another definition. Put that back to continue it, "
            "or add --afresh to start again from the beginning."
        )
    experiment = launch_or_continue(definition)
    if is_begun:
        # Their holders were stopped from outside, which says nothing against the jobs.
        Job.objects.update(lease=None, lease_until=None, worker="", attempts=0)
        WorkerStatus.objects.all().delete()
        return experiment
    share = shares(definition, shard.total)[shard.number - 1]
    for condition in experiment.conditions.all():
        own = [replicate for position, replicate in share if position == condition.position]
        condition.runs.exclude(replicate__in=own).delete()
    return experiment


def close(experiment: Experiment) -> None:
    """From now on, the same command makes a new experiment."""
    Experiment.lock(experiment.pk, command_line_key="")


def own_exports(definition: Definition) -> set[str]:
    """The digests of files that running this definition would only complete or repeat."""
    return {
        digest
        for each in _made_from(definition)
        if each.command_line_key or not _objection(each)
        for digest in each.exported
    }


def _key(definition: Definition) -> str:
    return hashlib.sha256(definition.to_toml().encode()).hexdigest()


def _made_from(definition: Definition) -> list[Experiment]:
    """The key outlasts a renaming, and the name an upgrade that spells definitions otherwise."""

    def design(of: Definition) -> object:
        return [(each.name, each.replicates, each.settings.model_dump()) for each in of.conditions]

    candidates = Experiment.objects.filter(
        Q(command_line_key=_key(definition)) | Q(name=definition.name),
        study_name=definition.study.name,
        seed=definition.seed,
    )
    return [each for each in candidates if design(each.definition()) == design(definition)]


def _objection(experiment: Experiment, *ignored: Status) -> str:
    software = versions.software_of(experiment.runs.exclude(status__in=ignored))
    return next(filter(None, map(versions.objection, software)), "")

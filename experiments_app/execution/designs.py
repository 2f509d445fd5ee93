"""Keeping designs, trying them, and launching experiments from them."""

import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models.functions import Now

from ..lab.core.changes import Changed
from ..lab.core.errors import InputError
from ..lab.core.records import Json
from ..lab.core.results import Status
from ..lab.core.study import REPLAY
from ..lab.definition import Definition
from ..models import Answer, Design, Experiment, Scratch
from ..models.experiments import ACTIVE
from ..models.fields import encode
from . import questions
from .launch import launch, store_definition

MAX_DESIGNS = 500  # for each user
MAX_DOCUMENT_LENGTH = 200_000
TRIALS_KEPT = timedelta(minutes=10)
SEEDS = 10**9
TOO_LONG = f"A design's file may have at most {MAX_DOCUMENT_LENGTH:,} characters."


@transaction.atomic
def keep(design: Design, document: Json, new_name: str = "") -> Design:
    """Save a design as a page has it. If it has changed elsewhere meanwhile, both are kept."""
    if len(encode(document)) > MAX_DOCUMENT_LENGTH:
        raise InputError(TOO_LONG)
    stored = design.owner.designs.select_for_update().filter(pk=design.pk).first()
    if stored and (stored.revision == design.revision or stored.document == document):
        stored.revision += stored.document != document
        stored.document, stored.name = document, new_name or stored.name
        stored.save()
        return stored
    if design.owner.designs.count() >= MAX_DESIGNS:
        raise InputError(f"You have {MAX_DESIGNS} designs, which is the limit. Delete some first.")
    name = new_name or (f"{design.name[:90]} (copy)" if stored else design.name)
    return design.owner.designs.create(name=name, document=document)


def try_out(design: Design) -> Answer:
    """Its replay, as a question within its owner's rate limit."""
    settings, robot = design.editor.trial(design.document)
    run = _scratch(design).run
    _tidy()
    question, asker = Changed(settings, REPLAY, {}), Answer.asker(design.owner_id)
    return questions.put(run, robot, question, asker, questions.QUESTIONS_A_MINUTE)


def _scratch(design: Design) -> Scratch:
    own = Scratch.objects.filter(user=design.owner)
    if scratch := own.first():
        return scratch
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=design.owner_id)  # only one makes it
        if scratch := own.first():
            return scratch
        definition = Definition.parse({"name": "Trials of designs", "study": design.study_name})
        experiment = store_definition(definition)
        experiment.runs.create(
            condition=experiment.conditions.get(),
            replicate=1,
            seed=0,
            software={},
            status=Status.CANCELLED,
        )
        return Scratch.objects.create(user=design.owner, experiment=experiment)


def _tidy() -> None:
    """Each new trial clears away some old ones, anybody's, so that they cannot pile up."""
    scratches = Scratch.objects.values("experiment")
    old = Answer.objects.filter(run__experiment__in=scratches, asked__lt=Now() - TRIALS_KEPT)
    if experiment := old.values_list("run__experiment", flat=True).first():
        with transaction.atomic():
            Experiment.lock(experiment)
            old.filter(run__experiment=experiment).only("pk").delete()
    if deserted := list(scratches.filter(user=None).values_list("experiment", flat=True)):
        Experiment.objects.filter(pk__in=deserted).update(discard_at=Now())


@transaction.atomic
def launch_sequel(design: Design, kind: str) -> None:
    """Unless the same one is already under way, as after a double click."""
    design = Design.objects.select_for_update().get(pk=design.pk)
    if not (sequel := design.editor.sequels(design.document).get(kind)):
        raise InputError("Choose the experiment to launch.")
    if sequel.obstacle:
        raise InputError(sequel.obstacle)
    same = design.sequels.filter(kind=kind, revision=design.revision, experiment__discard_at=None)
    if same.filter(experiment__runs__status__in=ACTIVE).exists():
        return
    values = {
        "name": f"{design.name}: {sequel.label.lower()}",
        "study": design.study_name,
        "seed": secrets.randbelow(SEEDS),
        "replicates": 1,
        "settings": sequel.settings,
    }
    experiment = launch(Definition.parse(values), design.owner)
    design.sequels.create(experiment=experiment, kind=kind, revision=design.revision)

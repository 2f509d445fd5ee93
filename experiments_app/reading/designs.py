"""Designs as their pages show them."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ..access import visible_to
from ..execution.estimates import Estimates
from ..lab import catalog
from ..lab.core.errors import InputError
from ..lab.core.parts import naming_plug_ins
from ..lab.core.records import Json
from ..lab.core.words import duration
from ..models import Design, DesignSequel, Individual
from ..models.experiments import ACTIVE
from . import champions, robots

MOST_SEQUELS = 5


def design_json(design: Design, view: Json) -> Json:
    """`view` is the editor's, of this document."""
    return {
        "id": design.pk,
        "url": design.get_absolute_url() if design.pk else None,
        "name": design.name,
        "revision": design.revision,
        "document": design.document,
        "view": view,
        "sequels": list(_offers(design)),
    }


def _offers(design: Design) -> Iterator[Json]:
    study, estimates = catalog.study(design.study_name), Estimates()
    for kind, (label, summary, values, obstacle) in design.editor.sequels(design.document).items():
        if not obstacle:
            try:
                cost = estimates.of_run(study, study.settings_model.parse(values))
                summary += f"\nAbout {duration(cost)} of CPU."
            except InputError as error:
                obstacle = str(error)
        yield {"kind": kind, "label": label, "summary": summary, "obstacle": obstacle}


def cards(designs: Iterable[Design]) -> list[Json]:
    return [{"design": each, "preview": each.editor.preview(each.document)} for each in designs]


def sequels_json(design: Design) -> list[Json]:
    """The newest experiments that were launched from it."""
    shown = design.sequels.filter(experiment__in=visible_to(design.owner))
    return [
        _sequel_json(design, each) for each in shown.select_related("experiment")[:MOST_SEQUELS]
    ]


def _sequel_json(design: Design, sequel: DesignSequel) -> Json:
    experiment = sequel.experiment
    run = experiment.runs.best_first().first() or experiment.runs.all()[0]
    found = {
        "name": experiment.name,
        "url": experiment.get_absolute_url(),
        "kind": sequel.kind,
        "status": run.status,
        "is_active": run.status in ACTIVE,
        "progress": run.progress,
    }
    if (champion := Individual.find(run.pk, run.champion)) and champion.score is not None:
        with suppress(InputError), naming_plug_ins():  # its own page says what is wrong
            found["champion"] = {
                "headline": robots.headline(run, champion),
                "artefact": champions.artefacts([run]).get((run.pk, champion.number)),
                "document": design.editor.of_robot(run.condition.settings, champion).document,
            }
    return found

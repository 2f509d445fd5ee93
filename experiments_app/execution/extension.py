"""Making a condition last longer, with the same result as if that had been asked at the start."""

from django.db.models import F

from ..lab.errors import InputError
from ..lab.results import History, Status
from ..lab.sampling import on_grid
from ..models import Condition, Run, Samples
from ..models.experiments import UNFINISHED
from . import lifecycle, versions


def extend(condition: Condition, generations: int) -> None:
    """For a caller that holds the experiment's lock."""
    study, before = condition.experiment.study, condition.settings.generations
    if generations <= before:
        raise InputError(f"“{condition.name}” already has {before:,} generations; ask for more")
    if Run.objects.filter(source__condition=condition, source__status=Status.FINISHED).exists():
        raise InputError(
            f"“{condition.name}” cannot be extended: its champions have founded others"
        )
    for software in versions.software_of(condition.runs.all()):
        if objection := versions.objection(software):
            raise InputError(f"“{condition.name}” cannot be extended here: it {objection}")
    settings = study.settings_model.parse(condition.values | {"generations": generations})
    condition.values = settings.model_dump(mode="json")
    condition.save(update_fields=["values"])

    finished = lifecycle.pinned(condition.runs.filter(status=Status.FINISHED))
    if not on_grid(before - 1):
        for run in finished:
            _forget_last_sample(run)
    lifecycle.reactivate(finished)
    condition.runs.update(progress=F("progress") * before / generations, step=F("step") + 1)
    lifecycle.enqueue(condition.runs.filter(status__in=UNFINISHED))


def _forget_last_sample(run: Run) -> None:
    whole = Samples.history_of(run.pk)
    Samples.holding(run.pk, History(whole.columns, whole.values[:-1])).save()

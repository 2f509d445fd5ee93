"""Where a run once finished: noting that, moving on from it, and returning to it.

Callers hold the experiment's lock.
"""

import numpy as np
from django.db.models import Expression, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from ..lab.core import records
from ..lab.core.results import History, Status
from ..lab.core.sampling import on_grid
from ..models import Checkpoint, Ending, Individual, Job, Run, Samples
from ..models.experiments import UNFINISHED
from . import lifecycle

AT_START = {
    **dict.fromkeys(("robots", "trials", "simulations", "cpu_seconds", "trial_seconds"), 0),
    **dict.fromkeys(("champion", "score", "headline"), None),
}


def note(finished: QuerySet[Run]) -> None:
    """Only counters, so that extending thousands of runs is quick. `move_on` keeps the rest."""
    Ending.objects.bulk_create(
        Ending(run_id=row.pop("pk"), generations=row.pop("generations"), counters=row)
        for row in finished.values("pk", "generations", *AT_START)
    )


def move_on(run: Run) -> None:
    """Call as a run is picked up from its checkpoint, in case it had finished there."""
    history = Samples.history_of(run.pk)
    if not len(history):
        return
    if ending := run.endings.filter(generations=run.generations, snapshot=None).first():
        ending.snapshot = {
            **Checkpoint.objects.values("state", "front").get(run=run),
            "sample": history.values[-1],
            "champion": Individual.find(run.pk, run.champion),
        }
        ending.save()
    # A longer run would not have taken this sample.
    if not on_grid(int(history.last["generation"])):
        Samples.holding(run.pk, History(history.columns, history.values[:-1])).save()


def drop_unsampled_champions(run: Run) -> None:
    """Dropping a run's last samples may leave their champions behind."""
    if not run.condition.experiment.study.keeps_every_robot:
        sampled = Samples.history_of(run.pk)["champion"].astype(int).tolist()
        run.individuals.exclude(number__in=sampled).delete()


def latest_within(generations: int) -> Expression:
    """For a query of runs: the last length up to `generations` at which each finished, or 0."""
    reached = Ending.objects.filter(run=OuterRef("pk"), generations__lte=OuterRef("generations"))
    within = reached.filter(generations__lte=generations).order_by("-generations")
    return Coalesce(Subquery(within.values("generations")[:1]), 0)


def rewind(runs: QuerySet[Run], generations: Expression) -> None:
    """Send runs back to one of their endings, or to 0. `sweep` does the rest, a piece at a time."""
    Job.objects.filter(run__in=runs).of_evolution().delete()
    runs.update(rewinding=True, generations=generations, progress=0, step=F("step") + 1, **AT_START)


def arrive(run: Run) -> None:
    """End a rewinding, once the robots born since have been removed."""
    run.endings.filter(generations__gt=run.generations).delete()
    this = Run.objects.filter(pk=run.pk)
    ending = run.endings.filter(generations=run.generations).first()
    if ending:
        _restore(run, ending)
    else:
        Samples.objects.filter(run=run).delete()
        Checkpoint.objects.filter(run=run).delete()
    length = run.condition.settings.generations
    counters = ending.counters if ending else {}
    this.update(rewinding=False, progress=run.generations / length, step=F("step") + 1, **counters)
    if ending and ending.generations == length:
        ending.delete()
        this.update(status=Status.FINISHED, error="")
        lifecycle.release_dependents(run)
    else:
        lifecycle.enqueue(this.filter(status__in=UNFINISHED))


def _restore(run: Run, ending: Ending) -> None:
    if not (snapshot := ending.snapshot):
        return
    Checkpoint.objects.filter(run=run).update(state=snapshot["state"], front=snapshot["front"])
    history = Samples.history_of(run.pk)
    earlier = history.values[history["generation"] < ending.generations - 1]
    rows = np.vstack([earlier, np.array(snapshot["sample"], dtype=float)])
    Samples.holding(run.pk, History(history.columns, rows)).save()

    run.individuals.filter(died__gte=ending.generations).update(died=None)
    drop_unsampled_champions(run)
    if snapshot["champion"]:
        champion = Individual.holding(run.pk, records.Individual(**snapshot["champion"]))
        Individual.objects.bulk_create([champion], ignore_conflicts=True)

"""One run: its curves, its population, and its champion at any generation."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from ..access import Access, needs
from ..lab.core.results import with_stored
from ..models import Role
from ..reading.status import status_json
from .responses import experiment_page


@require_safe
@needs(Role.LINK_HOLDER)
def run(request: HttpRequest, access: Access, run_id: int) -> HttpResponse:
    experiment, shown = access.experiment, access.run(run_id)
    study, settings = experiment.study, shown.condition.settings
    alone = experiment.runs.filter(pk=run_id)
    status = status_json(experiment, alone, access.blind)
    robot_metrics = study.robot_metrics_of([settings])
    metric, robot_metric = study.headline(settings)
    return experiment_page(
        request,
        access,
        "run.html",
        {"run": run_id, "status": status},
        run=shown,
        metrics=with_stored(study.metrics_of([settings]), alone.sample_columns()),
        robot_metrics=robot_metrics,
        metric=metric,
        has_front=bool(study.front_axes(settings)),
        axes=study.population_axes(settings) or (robot_metrics[-1].key, robot_metric),
    )

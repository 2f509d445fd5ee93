"""One run: its curves, its population, and its champion at any generation."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from ..access import Access, needs
from ..models import Role
from ..reading.status import status_json
from .responses import experiment_page


@require_safe
@needs(Role.LINK_HOLDER)
def run(request: HttpRequest, access: Access, run_id: int) -> HttpResponse:
    experiment, shown = access.experiment, access.run(run_id)
    study, settings = experiment.study, shown.condition.settings
    status = status_json(experiment, experiment.runs.filter(pk=run_id), access.blind)
    return experiment_page(
        request,
        access,
        "run.html",
        {"run": run_id, "status": status},
        run=shown,
        metrics=study.metrics_of([settings]),
        robot_metrics=study.robot_metrics_of([settings]),
        metric=study.headline(settings)[0],
        has_front=bool(study.front_axes(settings)),
        axes=study.population_axes(settings),
    )

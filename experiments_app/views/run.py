"""One run: its curves, its population or map, and its champion at any generation."""

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_safe

from ..access import Access, needs
from ..lab.core.maps import QD_SCORE
from ..lab.core.results import with_stored
from ..models import Role
from ..reading import robots
from ..reading.lookup import find_robot
from ..reading.status import status_json
from .responses import experiment_page

PICTURE_SECONDS = 3600  # a map asks by the experiment's edition, within which no robot changes


@require_safe
@needs(Role.LINK_HOLDER)
def run(request: HttpRequest, access: Access, run_id: int) -> HttpResponse:
    experiment, shown = access.experiment, access.run(run_id)
    study, settings = experiment.study, shown.condition.settings
    alone = experiment.runs.filter(pk=run_id)
    status = status_json(experiment, alone, access.blind)
    robot_metrics = study.robot_metrics_of([settings])
    metric, robot_metric = study.headline(settings)
    has_map = bool(study.map_grid(settings))
    return experiment_page(
        request,
        access,
        "run.html",
        {"run": run_id, "status": status},
        run=shown,
        metrics=with_stored(study.metrics_of([settings]), alone.sample_columns()),
        robot_metrics=robot_metrics,
        metric=QD_SCORE.key if has_map else metric,
        has_map=has_map,
        has_front=bool(study.front_axes(settings)),
        axes=study.population_axes(settings) or (robot_metrics[-1].key, robot_metric),
    )


@require_safe
@needs(Role.LINK_HOLDER)
def picture(request: HttpRequest, access: Access, run_id: int, number: int) -> HttpResponse:
    """For a cell of a map, whose live updates would be heavy if they held every picture."""
    shown, robot = find_robot(access, run_id, number)
    svg = robots.picture(access.experiment.study, shown.condition.settings, robot)
    if svg == robots.NO_PICTURE:
        raise Http404("This robot cannot be drawn.")
    response = HttpResponse(svg, "image/svg+xml; charset=utf-8")
    patch_cache_control(response, private=True, max_age=PICTURE_SECONDS)
    return response

"""One robot: its page, its files, its ancestors, and questions about it for the workers."""

from collections.abc import Iterator
from functools import partial

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST, require_safe

from ..access import Access, needs
from ..exchange.downloads import download
from ..execution import questions
from ..lab.core import records
from ..lab.core.records import Json
from ..lab.core.results import with_stored
from ..lab.core.words import quantity
from ..models import Answer, Individual, Role, Run
from ..reading import champions, robots, seals
from ..reading.lookup import find_robot
from .asking import answer_response, asked
from .responses import experiment_page, json_response

MAX_ANCESTORS = 30  # on one page; the oldest leads on


@require_safe
@needs(Role.LINK_HOLDER)
def robot(request: HttpRequest, access: Access, run_id: int, number: int) -> HttpResponse:
    run, shown = find_robot(access, run_id, number, request.GET)
    study, settings = access.experiment.study, run.condition.settings
    data = robots.robot_json(run, shown, access.blind)
    if not run.individuals.filter(number=number).exists():
        data["seal"] = seals.seal(run, shown)
    recorded = with_stored(study.robot_metrics_of([settings]), [shown.metrics])
    defined = (m for m in recorded if shown.metrics.get(m.key) is not None)
    return experiment_page(
        request,
        access,
        "robot.html",
        {"robot": data},
        run=run,
        robot=shown,
        facts=[(metric, quantity(shown.metrics[metric.key], metric)) for metric in defined],
        **({} if "problem" in data else _from_study(run, shown)),
    )


def _from_study(run: Run, robot: records.Individual) -> Json:
    """What the page holds beyond the stored measures."""
    study, settings = run.condition.experiment.study, run.condition.settings
    return {
        "downloads": study.downloads(settings, robot),
        "sequels": study.sequels(settings, robot),
        "lineage": list(_lineage(run, robot))[::-1] if study.keeps_every_robot else [],
    }


def _lineage(run: Run, robot: records.Individual | None) -> Iterator[Json]:
    """The robot, its first parent, that one's first parent, and so on."""
    study, settings = run.condition.experiment.study, run.condition.settings
    artefacts = champions.artefacts([run])
    for _ in range(MAX_ANCESTORS):
        if not robot:
            return
        parent = Individual.find(run.pk, robot.parents[0]) if robot.parents else None
        yield {
            "robot": robot,
            "picture": robots.picture(study, settings, robot),
            "headline": robots.headline(run, robot),
            "artefact": artefacts.get((run.pk, robot.number)),
            "change": study.changes(settings, parent, robot) if parent else "",
            "mates": robot.parents[1:],
        }
        robot = parent


@require_safe
@needs(Role.LINK_HOLDER)
def robot_data(request: HttpRequest, access: Access, run_id: int, number: int) -> HttpResponse:
    run, shown = find_robot(access, run_id, number, request.GET)
    return json_response(robots.robot_json(run, shown, access.blind))


@require_safe
@needs(Role.LINK_HOLDER)
def robot_file(
    request: HttpRequest, access: Access, run_id: int, number: int, suffix: str
) -> HttpResponseBase:
    run, shown = find_robot(access, run_id, number, request.GET)
    study, settings = access.experiment.study, access.settings_of(run)
    if f".{suffix}" not in [each.suffix for each in study.downloads(settings, shown)]:
        raise Http404
    text = study.write(settings, shown, f".{suffix}")
    return download(request, [text], f"robot {number}", f".{suffix}")


@require_POST
@needs(Role.LINK_HOLDER)
def ask(request: HttpRequest, access: Access, run_id: int, number: int) -> HttpResponse:
    run, shown = find_robot(access, run_id, number, request.GET)
    return asked(request, access, partial(questions.ask, run, shown))


@require_safe
@needs(Role.LINK_HOLDER)
def answer(request: HttpRequest, access: Access, answer_id: int) -> HttpResponse:
    answers = Answer.objects.filter(run__experiment=access.experiment)
    return answer_response(access, get_object_or_404(answers, pk=answer_id))

"""Figures for a paper: any chart as a file, the gallery at one scale, and a gait's filmstrip."""

import re
from typing import Literal

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.text import slugify
from django.views.decorators.http import require_POST, require_safe
from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from ..access import Access, needs
from ..exchange.downloads import download, file_stem
from ..guards.costly import costly
from ..lab.analysis.figures import gait, pictures, saving
from ..lab.core.blind import problem_text
from ..lab.core.errors import InputError
from ..lab.core.parts import naming_plug_ins
from ..lab.core.records import Json
from ..lab.core.study import REPLAY
from ..models import Role, Run
from ..reading import champions
from ..reading.for_analysis import results_of
from ..reading.lookup import find_robot
from .responses import experiment_page, json_response, with_status

NAME_BYTES = 50  # of each part of a file's name, so that no system cuts the whole


class Shown(BaseModel):
    """A chart as a page shows it, so that what is saved is what was seen."""

    figure: Json
    suffix: str
    columns: Literal[1, 2] = 1
    chart: str = ""
    run: int | None = Field(None, ge=0, lt=2**63)
    robot: int | None = None


class Moments(BaseModel):
    start: FiniteFloat | None = None
    end: FiniteFloat | None = None


@require_POST
@costly
@needs(Role.LINK_HOLDER)
def save(request: HttpRequest, access: Access) -> HttpResponseBase:
    return saved(request, access.name, access.experiment.runs.all())


def saved(request: HttpRequest, title: str, runs: QuerySet[Run]) -> HttpResponseBase:
    """The posted chart as a file. It is named after `title`, and after one of `runs` if it says."""
    try:
        shown = Shown.model_validate_json(request.body)
        title, ending = _short(title), _ending(runs, shown)
        name = file_stem(title) + ending
        content = saving.figure_file(shown.figure, shown.suffix, columns=shown.columns, name=name)
    except ValidationError:
        return json_response({"error": "Send JSON with a `figure`, a `suffix` and `columns`."}, 400)
    except InputError as error:
        return json_response({"error": f"It could not be saved: {error}"}, 400)
    return download(request, [content], title, f"{ending}.{saving.checked_suffix(shown.suffix)}")


def _ending(runs: QuerySet[Run], shown: Shown) -> str:
    """As in "-evolution-2-curves-speed-against-generation-1col"."""
    run = get_object_or_404(runs, pk=shown.run) if shown.run else None
    with saving.reading_a_figure():
        subject = _short(re.sub(r" \([^()]*\)", "", saving.subject(shown.figure)))
    parts = [
        *([_short(run.condition.name), str(run.replicate)] if run else []),
        "" if shown.robot is None else _short(f"robot {shown.robot}"),
        "" if _short(shown.chart) in subject else _short(shown.chart),
        subject,
        "" if shown.suffix == "csv" else f"{shown.columns}col",
    ]
    return "".join(f"-{part}" for part in parts if part)


def _short(words: str) -> str:
    """Long names tend to differ at one end or the other."""
    slug = slugify(re.sub(r"(?<=\d)\.(?=\d)", "_", words), allow_unicode=True).encode()
    if len(slug) > NAME_BYTES:
        slug = slug[: NAME_BYTES // 2] + b"-" + slug[-NAME_BYTES // 2 :]
    return slugify(slug.decode(errors="ignore"), allow_unicode=True)


@require_safe
@costly
@needs(Role.LINK_HOLDER)
def gallery(request: HttpRequest, access: Access) -> HttpResponse:
    experiment = access.experiment
    artefacts = champions.artefacts(experiment.runs.all())
    try:
        with naming_plug_ins():
            data: Json = {"figure": pictures.gallery(results_of(experiment), artefacts=artefacts)}
    except InputError as error:
        data = {"problem": problem_text(error, access.blind)}
    return experiment_page(
        request, access, "figures/gallery.html", with_status(access) | data, tab="findings"
    )


@require_safe
@costly
@needs(Role.LINK_HOLDER)
def filmstrip(request: HttpRequest, access: Access, run_id: int, number: int) -> HttpResponse:
    """Or another `chart` of the replay that a worker has stored."""
    run, robot = find_robot(access, run_id, number, request.GET)
    study = access.experiment.study
    replays = run.answers.filter(number=number, kind=REPLAY, options="{}").exclude(data=None)
    if not study.has_film or not (replay := replays.first()) or replay.data is None:
        raise Http404("This robot has no recorded walk.")
    try:
        with naming_plug_ins():
            film = study.film(run.condition.settings, robot, replay.data)
    except InputError as error:
        return json_response({"error": problem_text(error, access.blind)}, 400)
    try:
        if "chart" in request.GET:
            return json_response(gait.gait_chart(film, request.GET["chart"]))
        asked = Moments.model_validate({key: value for key, value in request.GET.items() if value})
        return json_response(pictures.filmstrip(film, asked.start, asked.end))
    except ValidationError:
        return json_response({"error": "The start and the end should be numbers of seconds."}, 400)
    except InputError as error:
        return json_response({"error": str(error)}, 400)

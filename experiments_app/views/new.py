"""New experiment: from a preset, a file, another experiment or one of its robots."""

from dataclasses import replace

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from ..access import Access, needs, signed_in
from ..execution.launch import launch
from ..forms import DefinitionForm
from ..lab import catalog
from ..lab.definition import Condition, Definition
from ..lab.errors import InputError
from ..lab.files import read_text
from ..lab.records import Json
from ..models import Role, WorkerStatus
from ..wording import counted, duration
from .responses import json_response
from .robot import find_robot


@require_http_methods(["GET", "HEAD", "POST"])
def new(request: HttpRequest) -> HttpResponse:
    presets = catalog.presets()
    if request.method != "POST":
        key = request.GET.get("preset") or next(iter(presets))
        if key not in presets:
            raise Http404
        return _form_page(request, DefinitionForm(presets[key].definition), key)
    try:
        if key := request.POST.get("preset", ""):
            form = DefinitionForm(catalog.preset(key).definition)
        else:
            form = DefinitionForm.from_post(request.POST.dict())
    except InputError as error:
        messages.error(request, str(error))
        return redirect("new")
    if form.definition:
        try:
            return redirect(launch(form.definition, signed_in(request)))
        except InputError as error:
            form.refuse(error)
    return _form_page(request, form, status=400)


@require_POST
def open_file(request: HttpRequest) -> HttpResponse:
    if not (file := request.FILES.get("definition")):
        messages.error(request, "Choose a definition file.")
        return redirect("new")
    try:
        definition = Definition.from_toml(read_text(file))
    except InputError as error:
        messages.error(request, f"{file.name}: {error}")
        return redirect("new")
    return _form_page(request, DefinitionForm(definition.to_dict()))


@require_POST
def estimate(request: HttpRequest) -> HttpResponse:
    try:
        form = DefinitionForm.from_post(request.POST.dict())
    except InputError as error:
        return json_response({"problems": [str(error)]})
    return json_response(_estimate(form))


@require_safe
@needs(Role.VIEWER)
def clone(request: HttpRequest, access: Access) -> HttpResponse:
    definition = access.experiment.definition().renamed(f"{access.name[:190]} (copy)")
    return _form_page(request, DefinitionForm(definition.to_dict()))


@require_safe
@needs(Role.VIEWER)
def sequel(request: HttpRequest, access: Access, run_id: int, number: int) -> HttpResponse:
    run, robot = find_robot(access, run_id, number)
    study, label = access.experiment.study, request.GET.get("as", "")
    sequels = study.sequels(run.condition.settings, robot)
    if label not in sequels:
        raise Http404
    values = {
        "name": f"From robot {number} of {access.name[:160]}",
        "study": study.name,
        "settings": run.condition.values | sequels[label],
    }
    return _form_page(request, DefinitionForm(values))


def time_estimate(definition: Definition) -> str:
    workers = WorkerStatus.objects.connected().filter(dedicated_to=None).count() or 1
    if not definition.study.runs_in_parallel:
        workers = min(workers, sum(condition.replicates for condition in definition.conditions))
    return f"about {duration(definition.estimate() / workers)} on {counted(workers, 'worker')}"


def _estimate(form: DefinitionForm) -> Json:
    if not (definition := form.definition):
        return {"problems": form.problems}
    runs = sum(condition.replicates for condition in definition.conditions)
    alternatives = definition.study.alternatives(definition.conditions[0].settings)
    return {
        "size": f"{counted(len(definition.conditions), 'condition')}, {counted(runs, 'run')}",
        "time": time_estimate(definition),
        "alternatives": [
            f"{label}: {time_estimate(_with_settings(definition, changes))}"
            for label, changes in alternatives.items()
        ],
    }


def _with_settings(definition: Definition, changes: Json) -> Definition:
    conditions = (
        Condition(each.name, each.replicates, each.settings.model_copy(update=changes))
        for each in definition.conditions
    )
    return replace(definition, conditions=tuple(conditions))


def _form_page(
    request: HttpRequest, form: DefinitionForm, preset: str = "", status: int = 200
) -> HttpResponse:
    context = {
        "form": form,
        "studies": catalog.studies(),
        "chosen": preset,
        "page": {"estimate": _estimate(form)},
    }
    return render(request, "new.html", context, status=status)

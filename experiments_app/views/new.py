"""New experiment: from a preset, a file, another experiment or one of its robots."""

import secrets

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from ..access import Access, needs, signed_in
from ..execution.launch import launch
from ..forms.definition import DefinitionForm
from ..forms.estimate import estimate_of
from ..lab import catalog
from ..lab.core.errors import InputError
from ..lab.core.records import Json
from ..lab.core.text_files import read_text
from ..lab.definition import Definition
from ..models import Attempt, Role
from ..reading.lookup import find_robot
from .responses import json_response

FRESH_SEEDS = 10**9
CLONE_OF_ATTEMPT = "A clone is private. To hand one in, press “New attempt” on the assignment."


@require_http_methods(["GET", "HEAD", "POST"])
def new(request: HttpRequest) -> HttpResponse:
    presets = catalog.presets()
    if request.method != "POST":
        key = request.GET.get("preset") or next(iter(presets))
        if key not in presets:
            raise Http404
        return _form_page(request, _with_fresh_seed(presets[key].definition), chosen=key)
    try:
        if key := request.POST.get("preset", ""):
            form = _with_fresh_seed(catalog.preset(key).definition)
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
        return refuse_file(request, "Choose a definition file.")
    try:
        definition = Definition.from_toml(read_text(file))
    except InputError as error:
        return refuse_file(request, f"{file.name}: {error}")
    return _form_page(request, DefinitionForm(definition.to_dict()))


def refuse_file(request: HttpRequest, message: str) -> HttpResponse:
    """Back to the form, with whatever was typed in it before the file was chosen."""
    messages.error(request, message)
    try:
        form = DefinitionForm.from_post(request.POST.dict())
    except InputError:
        return redirect("new")
    return _form_page(request, form, status=400)


@require_POST
def estimate(request: HttpRequest) -> HttpResponse:
    try:
        form = DefinitionForm.from_post(request.POST.dict())
    except InputError as error:
        return json_response({"problems": [str(error)]})
    return json_response(estimate_of(form))


@require_safe
@needs(Role.VIEWER)
def clone(request: HttpRequest, access: Access) -> HttpResponse:
    if access.is_owner and Attempt.objects.filter(experiment=access.experiment).exists():
        messages.info(request, CLONE_OF_ATTEMPT)
    definition = access.experiment.definition().renamed(f"{access.name[:190]} (copy)")
    form = _with_fresh_seed(definition.to_dict())
    return _form_page(request, form, original_seed=str(definition.seed))


@require_safe
@needs(Role.VIEWER)
def sequel(request: HttpRequest, access: Access, run_id: int, number: int) -> HttpResponse:
    run, robot = find_robot(access, run_id, number, request.GET)
    study, label = access.experiment.study, request.GET.get("as", "")
    sequels = study.sequels(run.condition.settings, robot)
    if label not in sequels:
        raise Http404
    changed = study.settings_model.stored(run.condition.values | sequels[label])
    values = {
        "name": f"From robot {number} of {access.name[:160]}",
        "study": study.name,
        "settings": changed.without_inert().model_dump(mode="json"),
    }
    return _form_page(request, _with_fresh_seed(values))


def _with_fresh_seed(values: Json) -> DefinitionForm:
    """With one seed for all, a class would get one result, and experiments be no replications."""
    return DefinitionForm(values | {"seed": secrets.randbelow(FRESH_SEEDS)})


def _form_page(
    request: HttpRequest, form: DefinitionForm, status: int = 200, **context: str
) -> HttpResponse:
    common = {"form": form, "studies": catalog.studies(), "page": {"estimate": estimate_of(form)}}
    return render(request, "new.html", common | context, status=status)

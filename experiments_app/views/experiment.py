"""An experiment's overview and definition, its downloads, and what its editors can do to it."""

from django import forms
from django.contrib import messages
from django.db.models import prefetch_related_objects
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from ..access import Access, needs
from ..exchange.downloads import exported
from ..execution import control
from ..guards.costly import costly
from ..lab.core.errors import InputError
from ..models import Condition, Experiment, Role, Run
from ..reading import champions, discussion
from ..reading.races import Races
from . import growth
from .responses import experiment_page, with_status


class RenameForm(forms.Form):
    name = forms.CharField(max_length=200)


@require_safe
@needs(Role.LINK_HOLDER)
def overview(request: HttpRequest, access: Access) -> HttpResponse:
    experiment = access.experiment
    prefetch_related_objects([experiment], "conditions")
    data, conditions = with_status(access), list(experiment.conditions.all())
    if mapped := _mapped_run(experiment, conditions):
        data["mappedRun"] = mapped.pk
    if not access.blind:
        data["discussion"] = discussion.stamp(experiment)
    return experiment_page(
        request,
        access,
        "experiment/overview.html",
        data,
        conditions=conditions,
        mapped=mapped,
        featured=champions.featured_condition(experiment),
        race=Races(experiment),
        metrics=experiment.metrics,
        metric=experiment.first_metric,
    )


def _mapped_run(experiment: Experiment, conditions: list[Condition]) -> Run | None:
    """Whose map the overview leads with. The maps of several conditions are among the findings."""
    if len(conditions) == 1 and experiment.study.map_grid(conditions[0].settings):
        return conditions[0].runs.order_by("replicate").first()
    return None


@require_safe
@needs(Role.LINK_HOLDER)
def definition(request: HttpRequest, access: Access) -> HttpResponse:
    experiment = access.experiment
    prefetch_related_objects([experiment], "conditions")
    return experiment_page(
        request,
        access,
        "experiment/definition.html",
        with_status(access),
        toml=access.definition().to_toml(),
        software=access.software(),
        **growth.card(experiment),
    )


@require_safe
@costly
@needs(Role.LINK_HOLDER)
def export_file(request: HttpRequest, access: Access, name: str) -> HttpResponseBase:
    try:
        return exported(request, access, name)
    except InputError as error:
        messages.error(request, str(error))
        return redirect(access.url("definition"))


@require_POST
@needs(Role.EDITOR)
def act(request: HttpRequest, access: Access, run_id: int | None = None) -> HttpResponse:
    experiment = access.experiment
    if not (action := control.ACTIONS.get(request.POST.get("action", ""))):
        raise Http404
    runs = experiment.runs.all()
    try:
        action(experiment, runs if run_id is None else runs.filter(pk=access.run(run_id).pk))
    except InputError as error:
        messages.error(request, str(error))
    return redirect(access.url("overview") if run_id is None else access.url("run", run_id))


@require_POST
@needs(Role.EDITOR)
def rename(request: HttpRequest, access: Access) -> HttpResponse:
    form = RenameForm(request.POST)
    if form.is_valid():
        Experiment.lock(access.experiment.pk, name=form.cleaned_data["name"])
    else:
        messages.error(request, f"Name: {form.errors['name'][0]}")
    return redirect(access.url("definition"))


@require_http_methods(["GET", "HEAD", "POST"])
@needs(Role.OWNER)
def delete(request: HttpRequest, access: Access) -> HttpResponse:
    if request.method != "POST":
        return experiment_page(request, access, "experiment/delete.html")
    control.delete(access.experiment)
    messages.success(request, f"Deleted “{access.name}”.")
    return redirect("home")

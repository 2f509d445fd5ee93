"""Going further, or less far: the cost comes first, and a second press goes ahead."""

from contextlib import nullcontext
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from ..access import Access, needs
from ..execution import launch, plans
from ..forms.fields import ConditionsField
from ..lab.core.errors import InputError
from ..lab.core.records import Json
from ..models import Experiment, Role
from .responses import experiment_page

TAKE_BACK = "take-back"
OUTDATED = "The experiment has changed since you saw the cost. Nothing was done; here it is anew."


class GrowForm(forms.Form):
    conditions = ConditionsField(error_messages={"required": "Choose at least one condition."})
    replicates = forms.IntegerField(
        label="More replicates",
        required=False,
        min_value=1,
        widget=forms.NumberInput({"placeholder": "none"}),
    )
    generations = forms.IntegerField(
        label="Generations in all",
        required=False,
        min_value=1,
        widget=forms.NumberInput({"placeholder": "as before"}),
    )

    def __init__(self, experiment: Experiment, data: QueryDict | None = None) -> None:
        super().__init__(data)
        self.experiment = experiment
        self.fields["conditions"].queryset = experiment.conditions.all()  # type: ignore[attr-defined]

    def choices(self) -> list[tuple[Any, plans.Size, bool]]:
        """Each condition, its size, and whether it is ticked."""
        ticked = self["conditions"].value() or ()
        return [
            (each, plans.size_of(each), not self.is_bound or str(each.pk) in ticked)
            for each in self.experiment.conditions.all()
        ]

    def plan(self) -> plans.Plan | None:
        return plans.change(self.experiment, **self.cleaned_data) if self.is_valid() else None

    def blame(self, error: InputError) -> None:
        for problem in error.problems:
            if problem.path and (field := str(problem.path[0])) in self.fields:
                self.add_error(field, f"{problem.message[0].upper()}{problem.message[1:]}.")
            else:
                self.add_error(None, f"{str(problem).removesuffix('.')}.")


def card(experiment: Experiment) -> Json:
    """What "experiment/grow_form.html" needs."""
    return {"form": GrowForm(experiment), "can_take_back": experiment.extensions.exists()}


@require_http_methods(["GET", "HEAD", "POST"])
@needs(Role.EDITOR)
def grow(request: HttpRequest, access: Access) -> HttpResponse:
    experiment, is_confirmed = access.experiment, request.method == "POST"
    asked = request.POST if is_confirmed else request.GET
    takes_back = asked.get("action") == TAKE_BACK
    form = GrowForm(experiment, asked if asked and not takes_back else None)
    plan = None
    try:
        with launch.resizing(experiment) if is_confirmed else nullcontext():
            plan = plans.take_back(experiment) if takes_back else form.plan()
            if plan and is_confirmed:
                if _was_seen(plan, asked):
                    launch.carry_out(plan)
                    return redirect(experiment)
                messages.warning(request, OUTDATED)
    except InputError as error:
        if not form.is_bound:
            messages.error(request, str(error))
            return redirect(access.url("definition"))
        form.blame(error)
        plan = None
    context = {"form": form, "plan": plan, "takes_back": takes_back, "tab": "definition"}
    return experiment_page(request, access, "experiment/grow.html", None, **context)


def _was_seen(plan: plans.Plan, asked: QueryDict) -> bool:
    """Nothing is deleted but by a form that has shown what would be."""
    if "edition" not in asked:
        return not plan.discards
    return asked["edition"] == str(plan.experiment.edition)

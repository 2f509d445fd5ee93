"""Going further, or less far: the cost comes first, and a second press goes ahead."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods

from ..access import Access, needs
from ..execution import assignments, launch, plans
from ..forms.fields import ConditionsField
from ..forms.setting_fields import as_text, field_of, from_text
from ..lab.core.errors import InputError
from ..lab.core.records import Json
from ..models import Experiment, Role
from .responses import experiment_page

TAKE_BACK = "take-back"
LEVEL = "levels."  # and a factor's key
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
        self.factors = experiment.definition().factors
        allowance = assignments.allowance_of(experiment.pk)
        self.assignment = allowance.assignment if allowance else None
        for key, levels in self.factors.items():
            if field := _level_field(experiment, key, levels):
                self.fields[LEVEL + key] = field

    def clean(self) -> None:
        if not any(map(self.cleaned_data.get, ("replicates", "generations"))) and self._levels():
            self.errors.pop("conditions", None)  # a level is added to all
            self.cleaned_data["conditions"] = self.experiment.conditions.none()

    def _levels(self) -> Json:
        model, typed = self.experiment.study.settings_model, self.cleaned_data.get
        return {
            key: [from_text(model, key, text)]
            for key in self.factors
            if (text := typed(LEVEL + key))
        }

    def choices(self) -> list[tuple[Any, plans.Size, bool]]:
        """Each condition, its size, and whether it is ticked."""
        ticked = self["conditions"].value() or ()
        return [
            (each, plans.size_of(each), not self.is_bound or str(each.pk) in ticked)
            for each in self.experiment.conditions.all()
        ]

    def amounts(self) -> list[forms.BoundField]:
        """Of an attempt, only those that its assignment leaves open."""
        keys = ("replicates", "generations")
        return [
            self[key] for key in keys if not self.assignment or key in self.assignment.changeable
        ]

    def new_levels(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith(LEVEL) and not self.assignment]

    def plan(self) -> plans.Plan | None:
        if not self.is_valid():
            return None
        asked = {key: self.cleaned_data[key] for key in self.base_fields}
        plan = plans.change(self.experiment, **asked, levels=self._levels())
        if self.assignment:
            before = self.experiment.definition()
            assignments.require_changeable(self.assignment, before, plan.target)
        return plan

    def blame(self, error: InputError) -> None:
        for problem in error.problems:
            if (field := ".".join(map(str, problem.path))) in self.fields:
                self.add_error(field, f"{problem.message[0].upper()}{problem.message[1:]}.")
            else:
                self.add_error(None, f"{str(problem).removesuffix('.')}.")


def _level_field(experiment: Experiment, key: str, levels: Sequence[Any]) -> forms.Field | None:
    """None if every choice is a level already, or the setting's plug-in is gone."""
    model = experiment.study.settings_model
    if key not in model.model_fields:
        return None
    setting, used = field_of(model, key), [as_text(level) for level in levels]
    label = f"{setting.label} ({setting.shown_unit})" if setting.shown_unit else setting.label
    if setting.kind == "select":
        unused = [choice for choice in setting.choices.items() if choice[0] not in (*used, "")]
        choices = [("", "none"), *unused]
        return forms.ChoiceField(label=label, required=False, choices=choices) if unused else None
    hint = {"placeholder": f"beside {', '.join(used)}" if setting.kind == "number" else "none"}
    widget = forms.Textarea(hint | {"rows": 2}) if setting.kind == "file" else forms.TextInput(hint)
    return forms.CharField(label=label, required=False, widget=widget, strip=False)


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

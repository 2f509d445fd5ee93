"""The controls of the findings page. They live in its address, so a link shows the same view."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest

from ..access import Access, signed_in, visible_to
from ..forms.fields import ConditionsField
from ..lab.analysis import figures
from ..lab.core.records import Metric
from ..models import Condition
from .compute import Query

MOST_OTHERS = 20


class ViewForm(forms.Form):
    """Whatever the address leaves out, or gets wrong, has its default."""

    metric = forms.ChoiceField()
    x = forms.ChoiceField(
        label="Against", choices=[(key, axis.label) for key, axis in figures.X_AXES.items()]
    )
    band = forms.ChoiceField(choices=figures.BANDS)
    single_runs = forms.BooleanField(required=False)
    robot_hours = forms.FloatField(label="Hours to build a robot", min_value=0, max_value=10_000)
    trial_seconds = forms.FloatField(label="Seconds per trial", min_value=0, max_value=1_000_000)
    # Which factors there are shows only in the results; one that is not among them is passed over.
    colour = forms.CharField(required=False, max_length=1_000)
    panel = forms.CharField(required=False, max_length=1_000)
    paper = forms.ChoiceField(required=False, choices=[("all", "all")])

    def __init__(self, request: HttpRequest, metrics: Sequence[Metric], first: str) -> None:
        self.defaults = {"metric": first, **asdict(figures.View())}
        given = {key: value for key, value in request.GET.dict().items() if value}
        others = {"others": request.GET.getlist("others")}
        super().__init__(self.defaults | given | others, label_suffix="")
        self.fields["metric"].choices = [(each.key, each.label) for each in metrics]  # type: ignore[attr-defined]

    def query(self) -> Query:
        self.is_valid()
        values = self.defaults | self.cleaned_data
        metric, others = values.pop("metric"), tuple(values.pop("others", ()))
        colour, panel, paper = (values.pop(key, "") for key in ("colour", "panel", "paper"))
        view = figures.View(**values)
        return Query(metric, view, others, colour=colour, panel=panel, whole_paper=bool(paper))

    def problems(self) -> list[str]:
        return [f"{self[key].label}: {causes[0]}" for key, causes in self.errors.items()]


class FindingsForm(ViewForm):
    """An experiment's, which can be compared with others."""

    others = ConditionsField(
        label="Other experiments",
        required=False,
        error_messages=dict.fromkeys(
            ("invalid_choice", "invalid_pk_value"),
            "The address names a condition that is gone, or is not open to you.",
        ),
    )

    def __init__(self, request: HttpRequest, access: Access) -> None:
        super().__init__(request, access.experiment.metrics, access.experiment.first_metric)
        self._is_blind = access.blind
        self.candidates = _comparable(request, access)
        self.fields["others"].queryset = self.candidates  # type: ignore[attr-defined]

    def clean_others(self) -> QuerySet[Condition]:
        others = self.cleaned_data["others"]
        if len(others) > MOST_OTHERS:
            raise forms.ValidationError(f"Choose at most {MOST_OTHERS} conditions.")
        return others

    def query(self) -> Query:
        return replace(super().query(), is_blind=self._is_blind)


def _comparable(request: HttpRequest, access: Access) -> QuerySet[Condition]:
    """A share link opens one experiment, whoever holds it."""
    if access.link:
        return Condition.objects.none()
    same_study = visible_to(signed_in(request)).filter(study_name=access.experiment.study_name)
    conditions = Condition.objects.filter(
        experiment__in=same_study.exclude(pk=access.experiment.pk)
    )
    return conditions.select_related("experiment").order_by("-experiment_id", "position")

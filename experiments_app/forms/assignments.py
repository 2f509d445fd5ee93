"""A lead's form for an assignment, and a member's for an attempt at it."""

import secrets
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from django import forms

from ..execution.estimates import Estimates
from ..lab.core.errors import InputError, Problem
from ..lab.core.records import Json
from ..lab.core.words import duration
from ..lab.definition import MAX_SEED, Definition
from ..models import Assignment
from .definition import DefinitionForm
from .draft import Draft
from .setting_fields import Field

MAX_BUDGET_MINUTES = 1_000_000


def offered(definition: Definition) -> list[Field]:
    """What a lead may let members change: all in which the conditions do not differ."""
    values = definition.to_dict()
    rows = [{"replicates": c.replicates, **dict(c.settings)} for c in definition.conditions]
    varied = {key for row in rows for key in row if row[key] != rows[0].get(key)}
    fixed = {*varied, *values.get("factors", ()), *definition.study.settings_model.observing_keys()}
    form = DefinitionForm(values)
    fields = [form.head["replicates"], *form.shared]
    return [each for each in fields if each.key not in fixed and each.kind != "condition"]


class AssignmentForm(forms.ModelForm):
    """Its starting definition can be edited until somebody has made an attempt."""

    toml = forms.CharField(label="Starting definition", widget=forms.Textarea({"rows": 16}))
    changeable = forms.MultipleChoiceField(label="What members may change", required=False)
    budget_minutes = forms.FloatField(
        label="CPU budget for each person, in minutes",
        min_value=0.1,
        max_value=MAX_BUDGET_MINUTES,
        widget=forms.NumberInput({"step": "any"}),
    )
    instructions = forms.CharField(
        max_length=5_000, required=False, widget=forms.Textarea({"rows": 3})
    )

    class Meta:
        model = Assignment
        fields = ["name", "instructions", "changeable", "has_leaderboard"]

    def __init__(self, data: Any, assignment: Assignment) -> None:
        super().__init__(data, instance=assignment)
        self.is_begun = bool(assignment.pk) and assignment.attempts().exists()
        self.fields["toml"].disabled = self.is_begun
        self.definition = assignment.definition
        self.initial["toml"] = self.definition.to_toml()
        self.initial["budget_minutes"] = f"{assignment.budget_seconds / 60:g}"
        self._fault = ""
        if data and not self.is_begun:
            try:
                typed = Definition.from_toml(data.get("toml", "").replace("\r\n", "\n"))
                typed.require_launchable()
                self.definition = typed
            except InputError as error:
                self._fault = str(error)
        self._offered = offered(self.definition)
        self.fields["changeable"].choices = [(f.key, f.label) for f in self._offered]  # type: ignore[attr-defined]

    def choices(self) -> dict[str, list[tuple[Field, bool]]]:
        """Each setting and whether it is ticked, under the headings of the New experiment form."""
        ticked, found = self["changeable"].value() or (), dict[str, list[tuple[Field, bool]]]()
        for each in self._offered:
            found.setdefault(each.group or "Runs", []).append((each, each.key in ticked))
        return found

    def cpu_seconds(self) -> float:
        """Of one attempt, as it stands."""
        return Estimates().of_definition(self.definition)

    def clean_toml(self) -> None:
        if self._fault:
            raise forms.ValidationError(self._fault)

    def clean_budget_minutes(self) -> float:
        minutes, needed = self.cleaned_data["budget_minutes"], self.cpu_seconds()
        if 60 * minutes < needed and not self.is_begun:
            raise forms.ValidationError(f"One attempt needs about {duration(needed)}. Allow more.")
        return minutes

    def save(self, commit: bool = True) -> Assignment:
        self.instance.budget_seconds = 60 * self.cleaned_data["budget_minutes"]
        if not self.is_begun:
            self.instance.start = self.definition.to_dict()
        return super().save(commit)


class AttemptForm(DefinitionForm):
    """The assignment's definition with a member's changes, and a seed that nobody chooses."""

    def __init__(self, assignment: Assignment, name: str, changes: Json) -> None:
        """A change to None leaves that setting to its default, which may follow the others."""
        self._changeable = assignment.changeable
        allowed = {key: value for key, value in changes.items() if key in self._changeable}
        as_assigned = changeable_in(assignment, assignment.definition)
        values = _changed(assignment.definition, as_assigned | allowed)
        values |= {"name": name, "seed": secrets.randbelow(MAX_SEED + 1)}
        # A change can leave another setting without effect, and that one may be fixed.
        inert = Draft(assignment.definition.study.settings_model, values).inert
        for key in set.intersection(*map(set, inert)):
            values["settings"].pop(key, None)
        super().__init__(values)
        if fixed := sorted(changes.keys() - allowed.keys()):
            cause = "is fixed by the assignment"
            self.refuse(InputError(Problem((key[:40],), cause) for key in fixed[:10]))

    @classmethod
    def sent(cls, assignment: Assignment, data: Mapping[str, str]) -> "AttemptForm":
        posted = DefinitionForm.from_post({**data, "study": assignment.start["study"]})._values
        changes = {}
        for name in data.keys() - {"name", "defaults", "csrfmiddlewaretoken"}:
            key = name.removeprefix("settings.")
            changes[key] = data[name] if key == name else posted["settings"].get(key)
        return cls(assignment, data.get("name", ""), changes)

    @cached_property
    def open_fields(self) -> list[Field]:
        fields = [*self.shared, self.head["replicates"]]
        return [each for each in fields if each.key in self._changeable]


def changeable_in(assignment: Assignment, definition: Definition) -> Json:
    """The values that the assignment, or an attempt at it, has for what members may change."""
    first = definition.conditions[0]
    values = first.settings.model_dump(mode="json") | {"replicates": first.replicates}
    return {key: values[key] for key in assignment.changeable if key in values}


def _changed(start: Definition, changes: Json) -> Json:
    values = start.to_dict()
    for table in (values["settings"], *values["conditions"], *values.get("cells", ())):
        for key in changes.keys() & table.keys():
            del table[key]
    settings = {key: value for key, value in changes.items() if value is not None}
    values["replicates"] = settings.pop("replicates", values["replicates"])
    values["settings"] |= settings
    return values

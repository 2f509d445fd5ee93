"""Form fields of our own."""

from typing import Any

from django import forms

from ..models import Condition


class ConditionsField(forms.ModelMultipleChoiceField):
    """Some conditions. The form sets the `queryset` to choose from."""

    def __init__(self, **options: Any) -> None:
        super().__init__(Condition.objects.none(), **options)

    def clean(self, value: Any) -> Any:
        try:
            return super().clean(value)
        except OverflowError:  # an id too long for SQLite
            raise forms.ValidationError("There is no such condition.") from None

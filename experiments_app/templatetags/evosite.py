"""Tags and filters that every template has."""

from typing import Any

from django import template

from ..lab.analysis import figures
from ..lab.core import words

register = template.Library()
register.filter("duration", words.duration)
register.filter("number", words.number)
register.filter("condition_colour", figures.colour)
register.filter("learning_figure", figures.learning)


@register.simple_tag(takes_context=True)
def at(context: Any, name: str, *arguments: object) -> str:
    """The address of one of the experiment's pages, for this visitor."""
    return str(context["access"].url(name, *arguments))

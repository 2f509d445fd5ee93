"""Tags and filters that every template has."""

from typing import Any

from django import template
from django.contrib.auth.models import User

from ..lab.analysis import figures
from ..lab.core import words
from ..models import Attempt
from ..views.secret_links import reach

register = template.Library()
register.filter("duration", words.duration)
register.filter("number", words.number)
register.filter("learning_figure", figures.learning)


@register.simple_tag(takes_context=True)
def at(context: Any, name: str, *arguments: object) -> str:
    """The address of one of the experiment's pages, for this visitor."""
    return str(context["access"].url(name, *arguments))


@register.simple_tag(takes_context=True)
def groups_count(context: Any) -> bool:
    """They do not for somebody who is alone on a site that only their own computer can reach."""
    request = context["request"]
    if not reach(request)["is_local"] or request.user.places.exists():
        return True
    return User.objects.exclude(pk=request.user.pk).exists()


@register.simple_tag(takes_context=True)
def attempt_shown(context: Any) -> Attempt | None:
    """What makes this page's experiment an attempt, for visitors who are in that group."""
    access = context["access"]
    if access.link:
        return None
    attempts = Attempt.objects.filter(member__group__members__user=context["request"].user)
    return attempts.filter(pk=access.experiment.pk).select_related("allowance__assignment").first()

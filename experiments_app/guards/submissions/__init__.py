"""What holds for every form: it acts once, and an ended session loses nothing of it."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.http import HttpRequest

View = TypeVar("View", bound=Callable[..., Any])

TOKEN_FIELD = "csrfmiddlewaretoken"


def for_scripts(view: View) -> View:
    """Mark a view that a page's script posts to. It is refused in JSON, and may be repeated."""
    view.is_for_scripts = True  # type: ignore[attr-defined]
    return view


def is_from_script(request: HttpRequest) -> bool:
    return bool(request.resolver_match and hasattr(request.resolver_match.func, "is_for_scripts"))

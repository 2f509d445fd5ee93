"""What share links, invitations and reset links have in common."""

from datetime import datetime, timedelta
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone

from ..lab.core.records import Json

LIFETIMES = {"1": "In a day", "7": "In a week", "30": "In 30 days", "365": "In a year", "": "Never"}


class ExpiryField(forms.ChoiceField):
    """Offers lifetimes in days, and cleans to the moment of expiry."""

    def __init__(self, initial: str) -> None:
        super().__init__(choices=LIFETIMES, initial=initial, required=False)

    def clean(self, value: Any) -> datetime | None:
        days = super().clean(value)
        return timezone.now() + timedelta(days=int(days)) if days else None


def reach(request: HttpRequest) -> Json:
    """For templates: how the site's links begin, and whether they work on another computer."""
    origin = settings.SITE_URL or request.build_absolute_uri("/").removesuffix("/")
    host = urlsplit(origin).hostname or ""
    try:
        is_local = ip_address(host).is_loopback
    except ValueError:
        is_local = host == "localhost"
    return {"origin": origin, "is_local": is_local, "may_have_other_name": settings.ALLOW_HTTP}

"""Names count in any letter case, as they do in joining. Reset links count one at a time."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.http import HttpRequest

from ..models import ResetLink
from ..models.people import new_token

BACKEND = f"{__name__}.AnyCaseBackend"


def account_named(name: str) -> User | None:
    """The exact name comes first, since a command can make names that differ only in case."""
    active, name = User.objects.filter(is_active=True), User.normalize_username(name)
    return active.filter(username=name).first() or active.filter(username__iexact=name).first()


class AnyCaseBackend(ModelBackend):
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **others: Any,
    ) -> User | None:
        account = account_named(username or "")
        name = account.username if account else username
        return super().authenticate(request, name, password, **others)


def lockout_name(request: HttpRequest | None, credentials: dict[str, Any] | None) -> str:
    """One name for all its spellings, so that each does not get its own tries."""
    name = (credentials or (request.POST if request else {})).get("username") or ""
    return str(name)[:150].upper().lower()  # PostgreSQL compares capitals, where "ı" is "i"


class ResetTokens(PasswordResetTokenGenerator):
    def issue(self, user: User) -> str:
        """A token that ends the earlier ones."""
        ResetLink.objects.update_or_create(user=user, defaults={"salt": new_token()})
        return self.make_token(user)

    def _make_hash_value(self, user: Any, timestamp: int) -> str:
        newest = ResetLink.objects.filter(user=user).first()
        return super()._make_hash_value(user, timestamp) + (newest.salt if newest else "")


reset_tokens = ResetTokens()

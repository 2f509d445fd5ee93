"""Who may see and do what."""

import hashlib
import secrets
from datetime import timedelta
from typing import Self

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse
from django.utils import timezone

from .experiments import Experiment


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Role(models.IntegerChoices):
    """Each role may do all that the lower ones may."""

    LINK_HOLDER = 1
    VIEWER = 2
    EDITOR = 3
    OWNER = 4


MEMBER_ROLES = [(role.value, role.label) for role in (Role.VIEWER, Role.EDITOR)]


class Membership(models.Model):
    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=MEMBER_ROLES)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["experiment", "user"], name="member_once")]

    def __str__(self) -> str:
        return f"{self.user} in {self.experiment}"


class ShareLink(models.Model):
    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="links")
    token = models.CharField(max_length=64, unique=True, default=new_token, editable=False)
    label = models.CharField(max_length=100, blank=True)  # seen by the owner alone
    blind = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
    expires = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Link to {self.experiment}"

    def get_absolute_url(self) -> str:
        return reverse("shared:overview", args=[self.token])

    @property
    def has_expired(self) -> bool:
        return bool(self.expires and self.expires <= timezone.now())


class Invitation(models.Model):
    token = models.CharField(max_length=64, unique=True, default=new_token, editable=False)
    # It makes an administrator, and works only while there is no account.
    first_account = models.BooleanField(default=False, editable=False)
    label = models.CharField(max_length=100, blank=True)
    uses_left = models.PositiveIntegerField(default=1)
    created = models.DateTimeField(auto_now_add=True)
    expires = models.DateTimeField(null=True, blank=True)
    group = models.ForeignKey("Group", models.CASCADE, null=True, related_name="invitations")
    # Only an administrator's does. A lead's is for those who have an account.
    makes_accounts = models.BooleanField(default=True)
    # Those who were removed from the group while it was valid.
    closed_to = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="+")

    def __str__(self) -> str:
        return f"Invitation {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.token])

    @classmethod
    def usable(cls) -> models.QuerySet[Self]:
        return cls.objects.filter(uses_left__gt=0).exclude(expires__lte=timezone.now())

    @classmethod
    def for_first_account(cls) -> Self | None:
        if User.objects.exists():
            return None
        unused = {"first_account": True, "uses_left": 1}
        return cls.objects.filter(**unused).first() or cls.objects.create(**unused)


class ResetLink(models.Model):
    """Which of an account's reset links is the newest. The link itself is not kept."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    salt = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"Reset link for {self.user}"


class Comment(models.Model):
    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="comments")
    # Nobody, once the account is gone or if the comment came in an archive.
    author = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    signature = models.CharField(max_length=150)
    text = models.TextField()
    created = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"Comment by {self.signature}"


class ApiToken(models.Model):
    """Only a digest is kept. The secret is random and long, so a fast hash is enough."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created = models.DateTimeField(auto_now_add=True)
    last_used = models.DateTimeField(null=True, editable=False)  # to the hour

    class Meta:
        ordering = ["-id"]
        verbose_name = "API token"

    def __str__(self) -> str:
        return self.name

    @classmethod
    def issue(cls, user: User, name: str) -> str:
        secret = f"evosite_{new_token()}"
        cls.objects.create(user=user, name=name, digest=_digest(secret))
        return secret

    @classmethod
    def user_of(cls, secret: str) -> User | None:
        matching = cls.objects.filter(digest=_digest(secret), user__is_active=True)
        if not (token := matching.select_related("user").first()):
            return None
        now = timezone.now()
        if not token.last_used or now - token.last_used > timedelta(hours=1):
            cls.objects.filter(pk=token.pk).update(last_used=now)
        return token.user


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()

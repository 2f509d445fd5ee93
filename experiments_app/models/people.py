"""Who may see and do what."""

import secrets
from typing import Self

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models
from django.urls import reverse

from .experiments import Experiment


def new_token() -> str:
    return secrets.token_urlsafe(24)


class Role(models.IntegerChoices):
    """Each role may do all that the lower ones may."""

    LINK_HOLDER = 1
    VIEWER = 2
    EDITOR = 3
    OWNER = 4


class Membership(models.Model):
    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.PositiveSmallIntegerField(
        choices=[(role.value, role.label) for role in (Role.VIEWER, Role.EDITOR)]
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["experiment", "user"], name="member_once")]

    def __str__(self) -> str:
        return f"{self.user} in {self.experiment}"


class ShareLink(models.Model):
    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="links")
    token = models.CharField(max_length=64, unique=True, default=new_token, editable=False)
    blind = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)
    expires = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Link to {self.experiment}"

    def get_absolute_url(self) -> str:
        return reverse("shared:overview", args=[self.token])


class Invitation(models.Model):
    token = models.CharField(max_length=64, unique=True, default=new_token, editable=False)
    # It makes an administrator, and works only while there is no account.
    first_account = models.BooleanField(default=False, editable=False)
    uses_left = models.PositiveIntegerField(default=1)
    created = models.DateTimeField(auto_now_add=True)
    expires = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Invitation {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("join", args=[self.token])

    @classmethod
    def for_first_account(cls) -> Self | None:
        if User.objects.exists():
            return None
        unused = {"first_account": True, "uses_left": 1}
        return cls.objects.filter(**unused).first() or cls.objects.create(**unused)

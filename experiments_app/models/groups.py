"""Labs and classes.

All that a person shows to a group hangs on their `Member` row, so it ends when they leave.
"""

from functools import cached_property

from django.conf import settings
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse

from ..lab.definition import Definition
from .experiments import Experiment
from .fields import ExactJSONField
from .people import MEMBER_ROLES


class Group(models.Model):
    name = models.CharField(max_length=100)

    class Meta:
        ordering = [Lower("name"), "id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("groups:group", args=[self.pk])

    def leads(self) -> models.QuerySet["Member"]:
        return self.members.filter(is_lead=True, user__is_active=True).select_related("user")


class Member(models.Model):
    group = models.ForeignKey(Group, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="places")
    is_lead = models.BooleanField("lead", default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["group", "user"], name="in_group_once")]

    def __str__(self) -> str:
        return str(self.user)


class GroupShare(models.Model):
    """An experiment that its owner has opened to everyone in one of their groups."""

    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="group_shares")
    member = models.ForeignKey(Member, models.CASCADE, related_name="shares")  # the owner
    role = models.PositiveSmallIntegerField(choices=MEMBER_ROLES)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["experiment", "member"], name="share_once")]

    def __str__(self) -> str:
        return f"{self.experiment} in {self.member.group}"


class Assignment(models.Model):
    group = models.ForeignKey(Group, models.CASCADE, related_name="assignments")
    name = models.CharField(max_length=150)
    instructions = models.TextField(blank=True)
    start = ExactJSONField()  # with the keys of a definition file
    changeable = ExactJSONField(default=list)  # keys of settings, and perhaps "replicates"
    budget_seconds = models.FloatField()  # of CPU time, for each person
    has_leaderboard = models.BooleanField(default=False)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("groups:assignment", args=[self.group_id, self.pk])

    @cached_property
    def definition(self) -> Definition:
        return Definition.stored(self.start)

    def attempts(self) -> models.QuerySet["Attempt"]:
        return Attempt.objects.filter(allowance__assignment=self, experiment__discard_at=None)


class Allowance(models.Model):
    """What one person has used of a budget. It outlasts their attempts and their membership."""

    assignment = models.ForeignKey(Assignment, models.CASCADE, related_name="allowances")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="allowances")
    spent_seconds = models.FloatField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["assignment", "user"], name="allowance_once")
        ]

    def __str__(self) -> str:
        return f"Budget of {self.user} for {self.assignment}"

    @property
    def seconds_left(self) -> float:
        return max(self.assignment.budget_seconds - self.spent_seconds, 0)


class Attempt(models.Model):
    """Marks an experiment as started from an assignment. Without it, that is an ordinary one."""

    experiment = models.OneToOneField(Experiment, models.CASCADE, primary_key=True)
    member = models.ForeignKey(Member, models.CASCADE, related_name="attempts")  # the owner
    allowance = models.ForeignKey(Allowance, models.CASCADE, related_name="attempts")

    def __str__(self) -> str:
        return f"Attempt by {self.member}"

    @property
    def assignment(self) -> Assignment:
        return self.allowance.assignment

"""Robots that people design by hand."""

from functools import cached_property
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse

from ..lab import catalog
from ..lab.core.editing import Editing
from .experiments import Experiment, Run
from .fields import ExactJSONField


class Design(models.Model):
    """Only its owner ever sees it."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="designs")
    name = models.CharField(max_length=100)
    study_name = models.CharField(max_length=40, default=catalog.FIRST_SHOWN)
    document = ExactJSONField()
    revision = models.BigIntegerField(default=0)  # of the document; it tells a stale tab
    changed = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["-changed", "-id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("design:design", args=[self.pk])

    @cached_property
    def editor(self) -> Editing[Any]:
        editor = catalog.study(self.study_name).editor
        assert editor
        return editor


class DesignSequel(models.Model):
    """An experiment that was launched from a design."""

    design = models.ForeignKey(Design, models.CASCADE, related_name="sequels")
    experiment = models.OneToOneField(Experiment, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=40)  # a key of the editor's `sequels`
    revision = models.BigIntegerField()  # the design's, at the launch

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.experiment}, from {self.design}"


class Scratch(models.Model):
    """Where one user's designs are tried. Its experiment has no owner, so nobody can reach it."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.SET_NULL, null=True)
    experiment = models.OneToOneField(Experiment, models.CASCADE)

    def __str__(self) -> str:
        return f"Trials of {self.user}"

    @property
    def run(self) -> Run:
        """It never evolves, and only holds the answers."""
        return self.experiment.runs.select_related("condition__experiment").get()

"""Django's admin. Results are read-only here, and runs change only through `execution.control`."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest

from .execution import control
from .models import (
    ApiToken,
    Attempt,
    Comment,
    Experiment,
    Group,
    GroupShare,
    Member,
    Membership,
    Run,
    ShareLink,
)
from .models.experiments import UNFINISHED
from .signals import recheck_access

admin.site.site_header = admin.site.site_title = "Evosite"
admin.site.index_title = "Administration"


class Listing(admin.ModelAdmin):
    """Rows that can be read and deleted, but are made elsewhere."""

    view_on_site = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def _action(name: str) -> Callable[..., None]:
    @admin.action(description=f"{name.capitalize()} selected experiments", permissions=["change"])
    def act(_: admin.ModelAdmin, request: HttpRequest, chosen: QuerySet[Experiment]) -> None:
        for experiment in chosen:
            control.ACTIONS[name](experiment, experiment.runs.all())

    act.__name__ = name
    return act


class Collaborators(admin.TabularInline):
    model = Membership
    autocomplete_fields = ["user"]
    extra = 0


@admin.register(Experiment)
class ExperimentAdmin(admin.ModelAdmin):
    list_display = ["name", "owner", "study_name", "created", "run_count", "unfinished"]
    list_filter = ["study_name", "created"]
    list_select_related = ["owner"]
    search_fields = ["name", "owner__username"]
    fields = ["name", "owner", "study_name", "seed", "created"]
    readonly_fields = ["study_name", "seed", "created"]
    autocomplete_fields = ["owner"]
    inlines = [Collaborators]
    actions = [_action(name) for name in ("pause", "resume", "cancel")]
    view_on_site = False  # its pages are private, also from administrators

    def get_queryset(self, request: HttpRequest) -> QuerySet[Experiment]:
        left = Count("runs", filter=Q(runs__status__in=UNFINISHED))
        experiments = super().get_queryset(request).filter(scratch=None)
        return experiments.annotate(total=Count("runs"), left=left)

    @admin.display(description="Runs", ordering="total")
    def run_count(self, experiment: Any) -> int:
        return experiment.total

    @admin.display(ordering="left")
    def unfinished(self, experiment: Any) -> int:
        return experiment.left

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: Experiment, form: Any, change: bool) -> None:
        # `save` would write back the counters that workers have moved since the row was read.
        Experiment.lock(obj.pk, name=obj.name, owner=obj.owner)
        for shown_to_group in (Attempt, GroupShare):  # by its earlier owner
            shown_to_group.objects.filter(experiment=obj).exclude(member__user=obj.owner).delete()
        recheck_access(obj.pk)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        form.instance.memberships.filter(user=form.instance.owner).delete()

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django's own list would load every robot."""
        names = [f"{experiment}, with all its runs and results" for experiment in objs]
        return names, {"experiments": len(names)}, set(), []

    def delete_model(self, request: HttpRequest, obj: Experiment) -> None:
        control.delete(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Experiment]) -> None:
        for experiment in queryset:
            control.delete(experiment)


@admin.register(Run)
class RunAdmin(Listing):
    list_display = ["__str__", "experiment", "status", "generations", "cpu_seconds", "error"]
    list_filter = ["status"]
    list_select_related = ["experiment", "condition"]
    search_fields = ["experiment__name", "error"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Run]:
        return super().get_queryset(request).filter(experiment__scratch=None)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class Members(admin.TabularInline):
    """For naming a new lead when the last one has gone. People join only by invitation."""

    model = Member
    fields = ["user", "is_lead"]
    readonly_fields = ["user"]

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(Group)
class GroupAdmin(admin.ModelAdmin):
    search_fields = ["name"]
    inlines = [Members]
    view_on_site = False  # its pages are for its members

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


@admin.register(ShareLink)
class ShareLinkAdmin(Listing):
    list_display = ["experiment", "label", "blind", "created", "expires"]
    search_fields = ["experiment__name", "label"]


@admin.register(Comment)
class CommentAdmin(Listing):
    list_display = ["signature", "experiment", "created"]
    search_fields = ["experiment__name", "signature", "text"]


@admin.register(ApiToken)
class ApiTokenAdmin(Listing):
    list_display = ["name", "user", "created", "last_used"]
    search_fields = ["user__username"]

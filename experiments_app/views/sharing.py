"""The Share tab: an experiment's collaborators, groups and links."""

import re

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import BadRequest, PermissionDenied
from django.db import transaction
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from ..access import Access, needs, signed_in
from ..guards.sign_in import account_named
from ..models import Group, Role
from ..models.people import MEMBER_ROLES
from .responses import experiment_page, with_status
from .secret_links import ExpiryField, reach

MAX_LINKS = 100
MAX_NAMES = 500  # added at once


class RoleForm(forms.Form):
    role = forms.TypedChoiceField(choices=MEMBER_ROLES, coerce=int)


class MembersForm(RoleForm):
    names = forms.CharField(label="Usernames", max_length=20_000)

    def clean_names(self) -> list[User]:
        names = dict.fromkeys(re.findall(r"[^\s,;]+", self.cleaned_data["names"]))
        if len(names) > MAX_NAMES:
            raise forms.ValidationError(f"Add at most {MAX_NAMES} at once.")
        found = {name: account_named(name) for name in names}
        if unknown := [f"“{name}”" for name, account in found.items() if not account]:
            raise forms.ValidationError(
                f"There is no account called {', '.join(unknown[:10])}, so nobody was added. "
                "An administrator can invite newcomers."
            )
        return [account for account in found.values() if account]


class GroupForm(RoleForm):
    group = forms.IntegerField()


class LinkForm(forms.Form):
    label = forms.CharField(label="For", max_length=100, required=False)
    expires = ExpiryField(initial="")
    blind = forms.BooleanField(required=False)


@never_cache
@require_safe
@needs(Role.VIEWER)
def share(request: HttpRequest, access: Access) -> HttpResponse:
    return _share_page(request, access)


def _share_page(request: HttpRequest, access: Access, **refused: forms.Form) -> HttpResponse:
    experiment = access.experiment
    page = experiment_page(
        request,
        access,
        "sharing/share.html",
        with_status(access),
        tab="share",
        members=experiment.memberships.select_related("user").order_by(Lower("user__username")),
        roles=MEMBER_ROLES,
        group_shares=experiment.group_shares.select_related("member__group").order_by("pk"),
        own_groups=Group.objects.filter(members__user=experiment.owner) if access.is_owner else (),
        links=experiment.links.order_by("-pk") if access.is_owner else (),
        **{"link_form": LinkForm(), "members_form": MembersForm()} | refused,
        **reach(request),
    )
    page.status_code = 400 if refused else 200
    return page


@never_cache
@require_POST
@needs(Role.OWNER)
def add_members(request: HttpRequest, access: Access) -> HttpResponse:
    """It may raise the role of someone who is there, but never lowers one."""
    experiment, form = access.experiment, MembersForm(request.POST)
    if not form.is_valid():
        return _share_page(request, access, members_form=form)
    role = form.cleaned_data["role"]
    users = [user for user in form.cleaned_data["names"] if user.pk != experiment.owner_id]
    with transaction.atomic():
        higher = experiment.memberships.filter(user__in=users, role__gt=role)
        editors = list(higher.values_list("user__username", flat=True))
        for user in users:
            if user.username not in editors:
                experiment.memberships.update_or_create(user=user, defaults={"role": role})
    if editors:
        kept = ", ".join(editors)
        messages.info(request, f"Still an editor: {kept}. To change that, press “Make viewer”.")
    return redirect(access.url("share"))


@require_POST
@needs(Role.OWNER)
def set_role(request: HttpRequest, access: Access, user_id: int) -> HttpResponse:
    member = get_object_or_404(access.experiment.memberships, user__pk=user_id)
    form = RoleForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    member.role = form.cleaned_data["role"]
    member.save()
    return redirect(access.url("share"))


@require_POST
@needs(Role.VIEWER)
def remove_member(request: HttpRequest, access: Access, user_id: int) -> HttpResponse:
    if not access.is_owner and user_id != request.user.pk:
        raise PermissionDenied("Only this experiment's owner may remove others.")
    access.experiment.memberships.filter(user__pk=user_id).delete()
    return redirect(access.url("share") if access.is_owner else "home")


@require_POST
@needs(Role.OWNER)
def share_with_group(request: HttpRequest, access: Access) -> HttpResponse:
    form = GroupForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    if member := signed_in(request).places.filter(group__pk=form.cleaned_data["group"]).first():
        role = {"role": form.cleaned_data["role"]}
        access.experiment.group_shares.update_or_create(member=member, defaults=role)
    else:
        messages.error(request, "You are not in that group, so nothing was shared.")
    return redirect(access.url("share"))


@require_POST
@needs(Role.OWNER)
def remove_group(request: HttpRequest, access: Access, group_id: int) -> HttpResponse:
    access.experiment.group_shares.filter(member__group__pk=group_id).delete()
    return redirect(access.url("share"))


@never_cache
@require_POST
@needs(Role.OWNER)
def create_link(request: HttpRequest, access: Access) -> HttpResponse:
    links, form = access.experiment.links, LinkForm(request.POST)
    if links.count() >= MAX_LINKS:
        form.add_error(None, f"An experiment has at most {MAX_LINKS} links. Revoke one first.")
    if not form.is_valid():
        return _share_page(request, access, link_form=form)
    links.create(**form.cleaned_data)
    return redirect(access.url("share"))


@require_POST
@needs(Role.OWNER)
def revoke_link(request: HttpRequest, access: Access, link_id: int) -> HttpResponse:
    if access.experiment.links.filter(pk=link_id).delete()[0]:
        messages.success(request, "That link no longer works.")
    return redirect(access.url("share"))

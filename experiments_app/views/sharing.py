"""The Share tab: an experiment's collaborators and links."""

import re

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from ..access import Access, needs
from ..models import Role
from ..models.people import MEMBER_ROLES
from ..status import status_json
from .responses import experiment_page
from .secret_links import ExpiryField, reach, report

MAX_LINKS = 100
MAX_NAMES = 500  # added at once


class MembersForm(forms.Form):
    names = forms.CharField(label="Usernames", max_length=20_000)
    role = forms.TypedChoiceField(choices=MEMBER_ROLES, coerce=int)

    def clean_names(self) -> list[User]:
        names = dict.fromkeys(re.findall(r"[^\s,;]+", self.cleaned_data["names"]))
        if len(names) > MAX_NAMES:
            raise forms.ValidationError(f"Add at most {MAX_NAMES} at once.")
        found = {name: _account_named(name) for name in names}
        if unknown := [f"“{name}”" for name, account in found.items() if not account]:
            raise forms.ValidationError(
                f"There is no account called {', '.join(unknown[:10])}, so nobody was added. "
                "An administrator can invite newcomers."
            )
        return [account for account in found.values() if account]


class LinkForm(forms.Form):
    label = forms.CharField(label="For", max_length=100, required=False)
    expires = ExpiryField(initial="")
    blind = forms.BooleanField(required=False)


def _account_named(name: str) -> User | None:
    active, name = User.objects.filter(is_active=True), User.normalize_username(name)
    return active.filter(username=name).first() or active.filter(username__iexact=name).first()


@never_cache
@require_safe
@needs(Role.VIEWER)
def share(request: HttpRequest, access: Access) -> HttpResponse:
    experiment = access.experiment
    return experiment_page(
        request,
        access,
        "sharing/share.html",
        {"status": status_json(experiment, experiment.runs.all(), access.blind)},
        members=experiment.memberships.select_related("user").order_by(Lower("user__username")),
        roles=MEMBER_ROLES,
        links=experiment.links.order_by("-pk") if access.is_owner else (),
        link_form=LinkForm(),
        **reach(request),
    )


@require_POST
@needs(Role.OWNER)
def set_members(request: HttpRequest, access: Access) -> HttpResponse:
    """Add people, or change the role of those who are there."""
    experiment, form = access.experiment, MembersForm(request.POST)
    if form.is_valid():
        role = {"role": form.cleaned_data["role"]}
        with transaction.atomic():
            for user in form.cleaned_data["names"]:
                if user.pk != experiment.owner_id:
                    experiment.memberships.update_or_create(user=user, defaults=role)
    report(request, form)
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
def create_link(request: HttpRequest, access: Access) -> HttpResponse:
    links, form = access.experiment.links, LinkForm(request.POST)
    if links.count() >= MAX_LINKS:
        messages.error(request, f"An experiment has at most {MAX_LINKS} links. Revoke one first.")
    elif form.is_valid():
        links.create(**form.cleaned_data)
    report(request, form)
    return redirect(access.url("share"))


@require_POST
@needs(Role.OWNER)
def revoke_link(request: HttpRequest, access: Access, link_id: int) -> HttpResponse:
    if access.experiment.links.filter(pk=link_id).delete()[0]:
        messages.success(request, "That link no longer works.")
    return redirect(access.url("share"))

"""One's groups, and a group's own page."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import Count, Q
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from ...access import needs_member, signed_in, visible_to
from ...lab import catalog
from ...models import Group, GroupShare, Invitation, Member
from ..people import InvitationForm
from ..secret_links import reach

MAX_GROUPS = 100  # that one person is in when they make another
MOST_LISTED = 50  # experiments, newest first; the home page has all
CLASS_SIZE = 30


class NameForm(forms.Form):
    name = forms.CharField(max_length=100)


@require_http_methods(["GET", "HEAD", "POST"])
def groups(request: HttpRequest) -> HttpResponse:
    user, form = signed_in(request), NameForm(request.POST or None)
    if form.is_valid() and user.places.count() >= MAX_GROUPS:
        form.add_error(None, f"You are in {MAX_GROUPS} groups already. Leave or delete one first.")
    if form.is_valid():
        with transaction.atomic():
            group = Group.objects.create(**form.cleaned_data)
            group.members.create(user=user, is_lead=True)
        return redirect(group)
    places = user.places.select_related("group").annotate(
        people=Count("group__members", distinct=True),
        assignments=Count("group__assignments", distinct=True),
    )
    context = {"form": form, "places": places.order_by(Lower("group__name"))}
    return render(request, "groups/all.html", context, status=400 if form.errors else 200)


@never_cache
@require_safe
@needs_member()
def group(request: HttpRequest, member: Member) -> HttpResponse:
    return group_page(request, member, InvitationForm(initial={"uses_left": CLASS_SIZE}))


def group_page(request: HttpRequest, member: Member, form: InvitationForm) -> HttpResponse:
    group = member.group
    counted = Q(allowances__attempts__experiment__discard_at=None)
    if not member.is_lead:
        counted &= Q(allowances__user=member.user)
    assignments = group.assignments.defer("start").order_by("-pk")
    shares = GroupShare.objects.filter(member__group=group, experiment__discard_at=None)
    context = {
        "member": member,
        "group": group,
        "assignments": assignments.annotate(tries=Count("allowances__attempts", filter=counted)),
        "shares": shares.select_related("experiment", "member__user").order_by("-pk")[:MOST_LISTED],
        "members": group.members.select_related("user").order_by(
            "-is_lead", Lower("user__username")
        ),
        "lead_count": group.leads().count(),
    }
    if member.is_lead:
        context |= reach(request) | {
            "form": form,
            "invitations": Invitation.usable().filter(group=group).order_by("-pk"),
            "studies": catalog.studies(),
            "experiments": visible_to(member.user, as_lead=False)[:MOST_LISTED],
        }
    return render(request, "groups/group.html", context, status=400 if form.errors else 200)


@require_POST
@needs_member(lead=True)
def rename(request: HttpRequest, member: Member) -> HttpResponse:
    form = NameForm(request.POST)
    if form.is_valid():
        Group.objects.filter(pk=member.group_id).update(**form.cleaned_data)
    else:
        messages.error(request, f"Name: {form.errors['name'][0]}")
    return redirect(member.group)


@require_http_methods(["GET", "HEAD", "POST"])
@needs_member(lead=True)
def delete(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method != "POST":
        return render(request, "groups/delete_group.html", {"group": member.group})
    member.group.delete()
    messages.success(request, f"Deleted “{member.group}”. Everyone keeps their own experiments.")
    return redirect("groups:all")

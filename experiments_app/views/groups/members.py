"""Who is in a group: inviting, naming leads, leaving and removing."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from ...access import needs_member
from ...models import Group, Invitation, Member
from ..people import InvitationForm
from .groups import group_page

MAX_INVITATIONS = 50
LAST_LEAD = "A group needs a lead. Make someone else one first, or delete the group."


@never_cache
@require_POST
@needs_member(lead=True)
def invite(request: HttpRequest, member: Member) -> HttpResponse:
    group, form = member.group, InvitationForm(request.POST)
    if Invitation.usable().filter(group=group).count() >= MAX_INVITATIONS:
        form.add_error(None, f"A group has at most {MAX_INVITATIONS} links. Withdraw one first.")
    if not form.is_valid():
        return group_page(request, member, form)
    group.invitations.create(makes_accounts=member.user.is_superuser, **form.cleaned_data)
    return redirect(group)


@require_POST
@needs_member(lead=True)
def withdraw(request: HttpRequest, member: Member, invitation_id: int) -> HttpResponse:
    if member.group.invitations.filter(pk=invitation_id).delete()[0]:
        messages.success(request, "That invitation no longer works.")
    return redirect(member.group)


@require_POST
@needs_member(lead=True)
@transaction.atomic
def set_role(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    other = get_object_or_404(member.group.members, pk=member_id)
    other.is_lead = request.POST.get("role") == "lead"
    if other.is_lead or _can_do_without(other):
        other.save(update_fields=["is_lead"])
    else:
        messages.error(request, LAST_LEAD)
    return redirect(member.group)


@require_http_methods(["GET", "HEAD", "POST"])
@needs_member()
def remove(request: HttpRequest, member: Member, member_id: int) -> HttpResponse:
    group, is_leaving = member.group, member_id == member.pk
    if not (is_leaving or member.is_lead):
        raise PermissionDenied("Only this group's leads may remove others.")
    other = get_object_or_404(group.members, pk=member_id)
    if request.method != "POST":
        context = {"group": group, "other": other, "is_leaving": is_leaving}
        return render(request, "groups/remove.html", context)
    with transaction.atomic():
        if other.is_lead and not _can_do_without(other):
            messages.error(request, LAST_LEAD)
            return redirect(group)
        other.delete()
        for invitation in () if is_leaving else Invitation.usable().filter(group=group):
            invitation.closed_to.add(other.user)
    messages.success(request, f"You have left “{group}”." if is_leaving else f"Removed {other}.")
    return redirect("groups:all" if is_leaving else group)


def _can_do_without(member: Member) -> bool:
    """Whether another lead remains. The lock keeps the last two from stepping down at once."""
    group = get_object_or_404(Group.objects.select_for_update(no_key=True), pk=member.group_id)
    return group.leads().exclude(pk=member.pk).exists()

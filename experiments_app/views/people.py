"""The administrator's page: invitations, and links that reset a password."""

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Count, Q
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from ..access import signed_in, visible_to
from ..guards.sign_in import reset_tokens
from ..guards.submissions.once import survives_reloads
from ..models import Group, Invitation
from .secret_links import ExpiryField, reach

MAX_INVITED = 2_000


class InvitationForm(forms.Form):
    label = forms.CharField(label="For", max_length=100, required=False)
    uses_left = forms.IntegerField(label="People", initial=1, min_value=1, max_value=MAX_INVITED)
    expires = ExpiryField(initial="7")


class NewcomersForm(InvitationForm):
    group = forms.ModelChoiceField(Group.objects.all(), required=False, empty_label="No group")


def _require_administrator(request: HttpRequest) -> None:
    # Not mere staff, who could reset a superuser's password.
    if not signed_in(request).is_superuser:
        raise PermissionDenied("Only an administrator may do that.")


@never_cache
@require_safe
def people(request: HttpRequest) -> HttpResponse:
    _require_administrator(request)
    return _people_page(request, NewcomersForm())


def _people_page(request: HttpRequest, form: NewcomersForm) -> HttpResponse:
    is_visible = Q(experiments__in=visible_to(signed_in(request)))
    accounts = User.objects.annotate(
        owned=Count("experiments"), visible=Count("experiments", filter=is_visible)
    )
    invitations = Invitation.usable().filter(makes_accounts=True).select_related("group")
    context = {
        "form": form,
        "invitations": invitations.order_by("-pk"),
        "accounts": accounts.order_by(Lower("username")),
        "has_groups": Group.objects.exists(),
        "is_open": settings.OPEN_SIGNUP,
    }
    status = 400 if form.errors else 200
    return render(request, "accounts/people.html", context | reach(request), status=status)


@never_cache
@require_POST
def invite(request: HttpRequest) -> HttpResponse:
    _require_administrator(request)
    form = NewcomersForm(request.POST)
    if not form.is_valid():
        return _people_page(request, form)
    Invitation.objects.create(**form.cleaned_data)
    return redirect("people")


@require_POST
def withdraw(request: HttpRequest, invitation_id: int) -> HttpResponse:
    _require_administrator(request)
    Invitation.objects.filter(pk=invitation_id).delete()
    messages.success(request, "That invitation no longer works.")
    return redirect("people")


@never_cache
@require_POST
def reset_link(request: HttpRequest, user_id: int) -> HttpResponse:
    _require_administrator(request)
    account = get_object_or_404(User, pk=user_id, is_active=True)
    key = urlsafe_base64_encode(str(account.pk).encode())
    context = {
        "account": account,
        "path": reverse("reset-password", args=[key, reset_tokens.issue(account)]),
        "hours": settings.PASSWORD_RESET_TIMEOUT // 3600,
    }
    return survives_reloads(render(request, "accounts/reset_link.html", context | reach(request)))

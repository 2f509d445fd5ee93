"""One's own account: joining, signing in, the password and API tokens."""

from functools import cached_property
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.contrib.messages.views import SuccessMessageMixin
from django.db import IntegrityError, transaction
from django.db.models import F
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from ..access import signed_in
from ..guards.sign_in import BACKEND, reset_tokens
from ..guards.submissions import held
from ..guards.submissions.once import survives_reloads
from ..models import ApiToken, Group, Invitation

MAX_TOKENS = 50


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100)


def _is_open_to_all() -> bool:
    """The first account administers the site, so it never goes to whoever comes first."""
    return settings.OPEN_SIGNUP and User.objects.exists()


class SignIn(views.LoginView):
    @cached_property
    def held_form(self) -> held.HeldForm | None:
        return held.HeldForm.carried_by(self.request)

    def get_template_names(self) -> list[str]:
        return [held.TEMPLATE if self.held_form else "accounts/sign_in.html"]

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(
            has_accounts=User.objects.exists(),
            is_open=_is_open_to_all(),
            held=self.held_form,
            **context,
        )

    def form_valid(self, form: Any) -> HttpResponse:
        onward = super().form_valid(form)
        return held.held_page(self.request, self.held_form) if self.held_form else onward


class ChangePassword(SuccessMessageMixin, views.PasswordChangeView):
    template_name = "accounts/password.html"
    success_url = reverse_lazy("home")
    success_message = "Your password is changed, and your other browsers are signed out."


class ResetPassword(views.PasswordResetConfirmView):
    """Where an administrator's reset link leads."""

    template_name = "accounts/password.html"
    success_url = reverse_lazy("home")
    token_generator = reset_tokens
    post_reset_login = True
    post_reset_login_backend = BACKEND

    def get_user(self, uidb64: str) -> Any:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None

    def form_valid(self, form: Any) -> HttpResponse:
        # Someone else may have had the account.
        form.user.api_tokens.all().delete()
        messages.success(self.request, f"The password of {form.user} is changed.")
        return super().form_valid(form)


@login_not_required
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, token: str) -> HttpResponse:
    if not (invitation := Invitation.usable().filter(token=token).first()):
        return _spent_link(request, token)
    if invitation.group and request.user.is_authenticated:
        return _join_group(request, invitation, invitation.group)
    if not (invitation.makes_accounts or _is_open_to_all()):
        return render(request, "accounts/join.html", {"invitation": invitation})
    return _create_account(request, invitation)


def _spent_link(request: HttpRequest, token: str) -> HttpResponse:
    """A class will use its link as a bookmark, long after the last place is taken."""
    joined = Group.objects.filter(invitations__token=token, members__user__pk=request.user.pk or 0)
    if group := joined.first():
        return redirect(group)
    return render(request, "accounts/join.html", status=410)


def _join_group(request: HttpRequest, invitation: Invitation, group: Group) -> HttpResponse:
    user = signed_in(request)
    if group.members.filter(user=user).exists():
        return redirect(group)
    if invitation.closed_to.contains(user):
        return _spent_link(request, invitation.token)
    if request.method != "POST":
        return render(request, "accounts/join.html", {"invitation": invitation})
    with transaction.atomic():
        member, is_new = group.members.get_or_create(user=user)
        if is_new and not _spend(invitation):
            member.delete()
            return _spent_link(request, invitation.token)
    return redirect(group)


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def sign_up(request: HttpRequest) -> HttpResponse:
    if not _is_open_to_all():
        raise Http404
    return _create_account(request, None)


def _create_account(request: HttpRequest, invitation: Invitation | None) -> HttpResponse:
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    group = invitation.group if invitation else None
    if form.is_valid():
        user = form.save(commit=False)
        user.is_staff = user.is_superuser = bool(invitation and invitation.first_account)
        try:
            with transaction.atomic():
                if invitation and not _spend(invitation):
                    return _spent_link(request, invitation.token)
                user.save()
                if group:
                    group.members.create(user=user)
        except IntegrityError:
            form.add_error("username", "Someone has just taken that name.")
        else:
            login(request, user, BACKEND)
            return redirect(group or "home")
    return render(request, "accounts/join.html", {"form": form, "invitation": invitation})


def _spend(invitation: Invitation) -> bool:
    return bool(Invitation.usable().filter(pk=invitation.pk).update(uses_left=F("uses_left") - 1))


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def tokens(request: HttpRequest) -> HttpResponse:
    user, secret = signed_in(request), ""
    form = TokenForm(request.POST or None)
    if form.is_valid() and user.api_tokens.count() >= MAX_TOKENS:
        form.add_error("name", f"You have {MAX_TOKENS} tokens already. Revoke one first.")
    if form.is_valid():
        secret = ApiToken.issue(user, form.cleaned_data["name"])
    context = {"form": form, "secret": secret, "tokens": user.api_tokens.all()}
    page = render(request, "accounts/tokens.html", context)
    return survives_reloads(page) if secret else page


@require_POST
def revoke_token(request: HttpRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(signed_in(request).api_tokens, pk=token_id)
    token.delete()
    messages.success(request, f"Revoked “{token.name}”.")
    return redirect("tokens")

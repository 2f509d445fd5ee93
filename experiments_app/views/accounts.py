"""Signing in, and joining by invitation."""

from typing import Any

from django.contrib.auth import login, views
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from ..models import Invitation


class SignIn(views.LoginView):
    template_name = "accounts/sign_in.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(has_accounts=User.objects.exists(), **context)


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    usable = Invitation.objects.filter(token=token, uses_left__gt=0)
    usable = usable.exclude(expires__lte=timezone.now())
    if not (invitation := usable.first()):
        return render(request, "accounts/join.html", status=410)
    form: UserCreationForm[User] = UserCreationForm(request.POST or None)
    if form.is_valid():
        user = form.save(commit=False)
        user.is_staff = user.is_superuser = invitation.first_account
        with transaction.atomic():
            if not usable.update(uses_left=F("uses_left") - 1):
                return render(request, "accounts/join.html", status=410)
            user.save()
        login(request, user, "django.contrib.auth.backends.ModelBackend")
        return redirect("home")
    return render(request, "accounts/join.html", {"form": form, "invitation": invitation})

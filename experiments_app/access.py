"""The one access check, for pages, downloads, websockets and the API."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import AnonymousUser, User
from django.contrib.auth.views import redirect_to_login
from django.contrib.sessions.backends.db import SessionStore
from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone

from .lab.core import blind
from .lab.core.errors import InputError
from .lab.core.parts import naming_plug_ins
from .lab.core.settings import Settings
from .lab.definition import Definition
from .models import Attempt, Experiment, GroupShare, Member, Membership, Role, Run, ShareLink

View = Callable[..., HttpResponseBase]

BLIND_NAME = "Anonymous experiment"


@dataclass(frozen=True)
class Access:
    """What one visitor may do with one experiment."""

    experiment: Experiment
    role: Role
    link: ShareLink | None = None

    @property
    def blind(self) -> bool:
        """Whether names, hosts and paths must be hidden."""
        return bool(self.link and self.link.blind)

    @property
    def name(self) -> str:
        return BLIND_NAME if self.blind else self.experiment.name

    def definition(self) -> Definition:
        whole = self.experiment.definition()
        if not self.blind:
            return whole
        conditions = (
            replace(each, settings=whole.study.anonymous(each.settings))
            for each in whole.conditions
        )
        # Free text that no condition uses may be a file, or a function's name.
        fields = whole.study.settings_model.model_fields
        texts = {key for key, field in fields.items() if field.annotation is str}
        unused = {key: value for key, value in whole.overridden.items() if key not in texts}
        return replace(whole, name=self.name, conditions=tuple(conditions), overridden=unused)

    def settings_of(self, run: Run) -> Settings:
        settings = run.condition.settings
        return self.experiment.study.anonymous(settings) if self.blind else settings

    def software(self) -> list[str]:
        """The name and version of everything that the results depend on."""
        study, found = self.experiment.study, set[tuple[str, str]]()
        for condition in self.experiment.conditions.all():
            for used in condition.runs.order_by().values_list("software", flat=True).distinct():
                if self.blind:
                    used = blind.software(study, study.anonymous(condition.settings), used)
                found.update(used.items())
        return sorted(f"{name} {version}" for name, version in found)

    @property
    def is_member(self) -> bool:
        return self.role >= Role.VIEWER

    @property
    def can_edit(self) -> bool:
        return self.role >= Role.EDITOR

    @property
    def is_owner(self) -> bool:
        return self.role == Role.OWNER

    def url(self, name: str, *arguments: object) -> str:
        """The address of one of the experiment's pages, by the way this visitor came."""
        if self.link:
            return reverse(f"shared:{name}", args=[self.link.token, *arguments])
        return reverse(f"experiment:{name}", args=[self.experiment.pk, *arguments])

    def run(self, run_id: int) -> Run:
        return get_object_or_404(self.experiment.runs.select_related("condition"), pk=run_id)


def visible_to(user: User, *, as_lead: bool = True) -> QuerySet[Experiment]:
    """Without `as_lead`, it leaves out the attempts that they see only for leading a group."""
    ways = [*_shared_with(user), *([_attempts_led_by(user)] if as_lead else [])]
    granted = (Q(pk__in=way.values("experiment")) for way in ways)
    return Experiment.objects.filter(Q(*granted, owner=user, _connector=Q.OR))


def _shared_with(user: User) -> tuple[QuerySet[Membership], QuerySet[GroupShare]]:
    by_group = GroupShare.objects.filter(member__group__members__user=user)
    return Membership.objects.filter(user=user), by_group


def _attempts_led_by(user: User) -> QuerySet[Attempt]:
    return Attempt.objects.filter(
        member__group__in=user.places.filter(is_lead=True).values("group")
    )


def _role_of(user: User, experiment: Experiment) -> Role | None:
    if experiment.owner_id == user.pk:
        return Role.OWNER
    by_name, by_group = (
        way.filter(experiment=experiment).values_list("role", flat=True)
        for way in _shared_with(user)
    )
    if roles := list(by_name.union(by_group)):
        return Role(max(roles))
    return Role.VIEWER if _attempts_led_by(user).filter(experiment=experiment).exists() else None


def find_access(
    user: User | AnonymousUser, experiment_id: int | None = None, token: str | None = None
) -> Access | None:
    if token is not None:
        links = ShareLink.objects.exclude(expires__lte=timezone.now()).select_related("experiment")
        link = links.filter(token=token).first()
        return Access(link.experiment, Role.LINK_HOLDER, link) if link else None
    if not isinstance(user, User) or experiment_id is None:
        return None
    if not (experiment := Experiment.objects.filter(pk=experiment_id).first()):
        return None
    role = _role_of(user, experiment)
    return Access(experiment, role) if role else None


def require(role: Role, user: User | AnonymousUser, **address: Any) -> Access:
    """Strangers cannot tell an experiment that is private from one that does not exist."""
    access = find_access(user, **address)
    if not access:
        raise Http404
    if access.role < role:
        who = "owner" if role == Role.OWNER else "owner and editors"
        raise PermissionDenied(f"Only this experiment's {who} may do that.")
    return access


def needs(role: Role) -> Callable[[View], View]:
    """Guard a view of one experiment, and hand it the visitor's `Access` in place of its key."""

    def guard(view: View) -> View:
        @login_not_required
        @wraps(view)
        def guarded(
            request: HttpRequest,
            experiment_id: int | None = None,
            token: str | None = None,
            **arguments: Any,
        ) -> HttpResponseBase:
            if token is None and not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path())
            access = require(role, request.user, experiment_id=experiment_id, token=token)
            try:
                with naming_plug_ins():
                    response = view(request, access, **arguments)
            except InputError as error:  # views handle a visitor's slips, so this is the study's
                response = _unavailable(request, access, error)
            return _private(response)

        return guarded

    return guard


def needs_member(*, lead: bool = False) -> Callable[[View], View]:
    """Guard a view of one group, and hand it the visitor's `Member` in place of its key."""

    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, group_id: int, **arguments: Any) -> HttpResponseBase:
            places = Member.objects.filter(user=signed_in(request)).select_related("group", "user")
            member = get_object_or_404(places, group__pk=group_id)
            if lead and not member.is_lead:
                raise PermissionDenied("Only this group's leads may do that.")
            try:
                with naming_plug_ins():
                    return _private(view(request, member, **arguments))
            except InputError as error:
                context = {"member": member, "group": member.group, "problem": error} | arguments
                return render(
                    request, "groups/unavailable.html", context, status=HTTPStatus.CONFLICT
                )

        return guarded

    return guard


def _private(response: HttpResponseBase) -> HttpResponseBase:
    response.headers["X-Robots-Tag"] = "noindex, nofollow"
    response.headers.setdefault("Cache-Control", "private, no-cache")
    return response


def _unavailable(request: HttpRequest, access: Access, error: InputError) -> HttpResponseBase:
    context = {"access": access, "problem": blind.problem_text(error, access.blind)}
    return render(request, "experiment/unavailable.html", context, status=HTTPStatus.CONFLICT)


def user_of_session(cookies: Mapping[str, str]) -> User | AnonymousUser:
    """For where Django's middleware does not run. The session is read afresh each time."""
    request = HttpRequest()
    request.session = SessionStore(cookies.get(settings.SESSION_COOKIE_NAME))
    return get_user(request)


def signed_in(request: HttpRequest) -> User:
    """The user of a view that sits behind sign-in."""
    assert isinstance(request.user, User)
    return request.user

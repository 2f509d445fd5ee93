"""Every route, download and websocket, as every kind of visitor. A new route needs a rule here."""

from contextlib import contextmanager
from copy import deepcopy
from types import SimpleNamespace

import pytest
from asgiref.sync import async_to_sync
from django.contrib import admin
from django.db import connection, transaction
from django.test import Client
from django.utils import timezone
from django.utils.http import urlsafe_base64_encode

from experiments_app.execution.designs import try_out
from experiments_app.execution.launch import launch
from experiments_app.guards.sign_in import reset_tokens
from experiments_app.live.routing import websocket_patterns
from experiments_app.models import Assignment, Design, Invitation, Role
from tests.support.definitions import grippers, walkers
from tests.support.groups import assign, group_of
from tests.support.people import administrator, bearer, everything_in, person
from tests.support.routes import MEMBERS, SHARED, addresses, routes
from tests.support.sockets import Page
from tests.support.work import finished

NAME = "Unpublished"
SPIDER = walkers(name=NAME, body="spider", population=2, generations=1, trial_seconds=1)
OWNER = {"owner"}
EDITORS = OWNER | {"editor"}
# The experiment is an attempt in a class, and is shared with a lab.
IN_GROUPS = ("lead", "classmate", "labmate", "former member", "another group's lead")
LEAD = {"lead"}
CLASS = OWNER | LEAD | {"classmate"}
VIEWERS = EDITORS | LEAD | {"viewer", "labmate"}
ADMINISTRATOR = {"administrator"}
SIGNED_IN = VIEWERS | CLASS | ADMINISTRATOR | {"stranger", *IN_GROUPS}
HOLDER = {"link holder"}
OTHER_HOLDER = "holder of a link to another experiment"
ANYONE = SIGNED_IN | HOLDER | {"revoked holder", "expired holder", OTHER_HOLDER, "anonymous"}

RUN = "runs/<int:run_id>/"
ROBOT = RUN + "robots/<int:number>/"
TRANSFER = "transfers/<int:transfer_id>"
API = "api/experiments/<int:experiment_id>"
GROUP = "groups/<int:group_id>/"
ASSIGNMENT = GROUP + "assignments/<int:assignment_id>/"

# Open to viewers at the experiment's address, and to link holders at theirs.
READING = {
    "": "GET",
    "findings/": "GET",
    "findings/gallery": "GET",
    "findings/<str:name>": "GET",
    "gallery/": "GET",
    "figure": "POST",
    "definition/": "GET",
    "download/<str:name>": "GET",
    "discussion": "GET",
    "offline.html": "GET",
    RUN: "GET",
    ROBOT: "GET",
    ROBOT + "data": "GET",
    ROBOT + "picture.svg": "GET",
    ROBOT + "robot.<slug:suffix>": "GET",
    ROBOT + "filmstrip": "GET",
    ROBOT + "ask": "POST",
    "answers/<int:answer_id>": "GET",
    "transfers/": "GET",
    TRANSFER + "/": "GET",
    TRANSFER + "/replay": "POST",
    TRANSFER + "/tables/<str:name>": "GET",
}
WORKING = {
    "share/": {"GET": VIEWERS},
    "share/members": {"POST": OWNER},
    "share/members/<int:user_id>/role": {"POST": OWNER},
    "share/members/<int:user_id>/remove": {"POST": OWNER | {"viewer"}},  # the viewer's own id
    "share/groups": {"POST": OWNER},
    "share/groups/<int:group_id>/remove": {"POST": OWNER},
    "share/links": {"POST": OWNER},
    "share/links/<int:link_id>/revoke": {"POST": OWNER},
    "notes/": {"GET": EDITORS, "POST": EDITORS},
    "comments": {"POST": VIEWERS},
    "comments/<int:comment_id>/delete": {"POST": OWNER | {"viewer"}},  # the viewer wrote it
    "archive": {"GET": VIEWERS},
    "act": {"POST": EDITORS},
    RUN + "act": {"POST": EDITORS},
    "grow": {"GET": EDITORS, "POST": EDITORS},
    "transfers/new": {"GET": EDITORS, "POST": EDITORS},
    TRANSFER + "/act": {"POST": EDITORS},
    "rename": {"POST": EDITORS},
    "delete/": {"GET": OWNER, "POST": OWNER},
    "clone/": {"GET": VIEWERS},
    ROBOT + "sequel/": {"GET": VIEWERS},
}
# Open to the class while the leaderboard is on, and otherwise to its lead.
OF_THE_LEADERBOARD = [
    ASSIGNMENT + route
    for route in (
        "findings/",
        "findings/<str:name>",
        RUN,
        ROBOT,
        "race/",
        "race/line-ups",
        "race/" + ROBOT.removesuffix("/"),
    )
]
REMOVERS = LEAD | {"classmate"}  # the classmate's own id
GROUPS = {
    "groups/": {"GET": SIGNED_IN, "POST": SIGNED_IN},
    GROUP: {"GET": CLASS},
    GROUP + "rename": {"POST": LEAD},
    GROUP + "delete/": {"GET": LEAD, "POST": LEAD},
    GROUP + "invitations": {"POST": LEAD},
    GROUP + "invitations/<int:invitation_id>/withdraw": {"POST": LEAD},
    GROUP + "members/<int:member_id>/role": {"POST": LEAD},
    GROUP + "members/<int:member_id>/remove/": {"GET": REMOVERS, "POST": REMOVERS},
    GROUP + "assignments/new/": {"GET": LEAD, "POST": LEAD},
    ASSIGNMENT: {"GET": CLASS},
    ASSIGNMENT + "attempts.csv": {"GET": LEAD},
    ASSIGNMENT + "attempt/": {"GET": CLASS, "POST": CLASS},
    ASSIGNMENT + "attempt/estimate": {"POST": CLASS},
    ASSIGNMENT + "figure": {"POST": CLASS},
    ASSIGNMENT + "edit/": {"GET": LEAD, "POST": LEAD},
    ASSIGNMENT + "delete/": {"GET": LEAD, "POST": LEAD},
    **{route: {"GET": CLASS} for route in OF_THE_LEADERBOARD},
}
DESIGN = "design/<int:design_id>/"
DESIGNS = {
    "design/": {"GET": SIGNED_IN},
    "design/saved/": {"GET": SIGNED_IN},
    "design/from/<int:experiment_id>/<int:run_id>/<int:number>/body/": {"GET": VIEWERS},
    **{f"design/{call}": {"POST": SIGNED_IN} for call in ("change", "read", "try")},
    "design/trials/<int:scratch_answer_id>": {"GET": OWNER},
    DESIGN: {"GET": OWNER},
    DESIGN + "robot.json": {"GET": OWNER},
    DESIGN + "delete/": {"GET": OWNER, "POST": OWNER},
    DESIGN + "experiments": {"GET": OWNER, "POST": OWNER},
}
RULES = {
    **GROUPS,
    **DESIGNS,
    **{MEMBERS + route: {method: VIEWERS} for route, method in READING.items()},
    **{SHARED + route: {method: HOLDER} for route, method in READING.items()},
    **{MEMBERS + route: rule for route, rule in WORKING.items()},
    "": {"GET": SIGNED_IN},
    "new/": {"GET": SIGNED_IN, "POST": SIGNED_IN},
    "new/file": {"POST": SIGNED_IN},
    "new/archive": {"POST": SIGNED_IN},
    "new/estimate": {"POST": SIGNED_IN},
    "workers/": {"GET": SIGNED_IN},
    "health": {"GET": ANYONE},
    "sign-in/": {"GET": ANYONE, "POST": ANYONE},
    "sign-out/": {"POST": ANYONE},
    "sign-up/": {},  # until it is switched on
    "join/<slug:token>/": {"GET": ANYONE, "POST": ANYONE},
    "reset/<uidb64>/<token>/": {"GET": ANYONE, "POST": ANYONE},
    "password/": {"GET": SIGNED_IN, "POST": SIGNED_IN},
    "tokens/": {"GET": SIGNED_IN, "POST": SIGNED_IN},
    "tokens/<int:token_id>/revoke": {"POST": OWNER},  # the owner's own
    "people/": {"GET": ADMINISTRATOR},
    "people/invitations": {"POST": ADMINISTRATOR},
    "people/invitations/<int:invitation_id>/withdraw": {"POST": ADMINISTRATOR},
    "people/<int:user_id>/reset": {"POST": ADMINISTRATOR},
    "api/": {},
    "api/docs": {"GET": ANYONE, "POST": ANYONE, "DELETE": ANYONE},
    "api/openapi.json": {"GET": ANYONE, "POST": ANYONE, "DELETE": ANYONE},
    "api/presets": {"GET": SIGNED_IN},
    "api/archives": {"POST": SIGNED_IN},
    "api/experiments": {"GET": SIGNED_IN, "POST": SIGNED_IN},
    API: {"GET": VIEWERS, "DELETE": OWNER},
    API + "/grow": {"POST": EDITORS},
    API + "/shorten": {"POST": EDITORS},
    API + "/cost": {"GET": EDITORS},
    API + "/actions/take-back": {"POST": EDITORS},
    API + "/actions/<action>": {"POST": EDITORS},
    API + "/runs": {"GET": VIEWERS},
    API + "/runs/<int:run_id>/samples": {"GET": VIEWERS},
    API + "/runs/<int:run_id>/robots": {"GET": VIEWERS},
    API + "/runs/<int:run_id>/robots/<int:number>": {"GET": VIEWERS},
    API + "/runs/<int:run_id>/robots/<int:number>/files": {"GET": VIEWERS},
    API + "/runs/<int:run_id>/robots/<int:number>/files/robot.<suffix>": {"GET": VIEWERS},
    API + "/runs/<int:run_id>/robots/<int:number>/trials": {"POST": VIEWERS},
    API + "/trials/<int:trial_id>": {"GET": VIEWERS},
    API + "/trials/<int:trial_id>/table.csv": {"GET": VIEWERS},
    API + "/transfers": {"GET": VIEWERS, "POST": EDITORS},
    API + "/transfers/cost": {"POST": EDITORS},
    f"{API}/{TRANSFER}": {"GET": VIEWERS, "DELETE": EDITORS},
    f"{API}/{TRANSFER}/actions/<transfer_action>": {"POST": EDITORS},
    f"{API}/{TRANSFER}/replays": {"POST": VIEWERS},
    API + "/statistics": {"GET": VIEWERS},
    API + "/files/<name>": {"GET": VIEWERS},
    API + "/archive": {"GET": VIEWERS},
}
ONLY_FOR_WALKERS = ("filmstrip", "/body/")
SOCKET_RULES = {MEMBERS + "live": VIEWERS, SHARED + "live": HOLDER}
ADMIN_ROUTES = routes(admin.site.get_urls(), "admin/")  # all for administrators, but for its login


def enrol(visitors, experiment):
    owner, lead, classmate, labmate, former, rival = map(visitors.get, ("owner", *IN_GROUPS))
    course, lab = group_of(lead, owner, classmate), group_of(labmate, owner, name="Lab")
    group_of(rival, owner, name="Another class")
    assignment = assign(course, grippers(), "replicates", "generations", has_leaderboard=True)
    allowance = assignment.allowances.create(user=owner.user)
    allowance.attempts.create(experiment=experiment, member=course.members.get(user=owner.user))
    experiment.group_shares.create(member=lab.members.get(user=owner.user), role=Role.VIEWER)
    for group in (course, lab):
        group.members.create(user=former.user, is_lead=True)
        former.post(f"{group.get_absolute_url()}members/{former.user.places.get().pk}/remove/")
    return assignment


def populate(definition=None):
    owner = person("owner")
    experiment = finished(definition or grippers(name=NAME, generations=3), owner.user)
    other = launch(grippers(name="Other"), person("neighbour").user)
    visitors = {name: Client() for name in ANYONE} | {
        "owner": owner,
        "editor": person("editor", experiment, Role.EDITOR),
        "viewer": person("viewer", experiment, Role.VIEWER),
        "stranger": person("stranger", other, Role.EDITOR),
        "administrator": administrator(),
        **{name: person(name.replace(" ", "-")) for name in IN_GROUPS},
    }
    assignment = enrol(visitors, experiment)
    links = {
        "link holder": experiment.links.create(),
        "revoked holder": experiment.links.create(),
        "expired holder": experiment.links.create(expires=timezone.now()),
        OTHER_HOLDER: other.links.create(),
    }
    links["revoked holder"].delete()
    for name, client in visitors.items():
        client.token = links[name].token if name in links else "guessed"
        client.bearer = bearer(client.user) if name in SIGNED_IN else {}
    run, viewer = experiment.runs.get(), visitors["viewer"].user
    gecko = Design().editor.starts()["robogen-gecko"].document
    design = owner.user.designs.create(name=NAME, document=gecko)
    values = {
        "design_id": design.pk,
        "scratch_answer_id": try_out(design).pk,
        "experiment_id": experiment.pk,
        "condition_id": run.condition_id,
        "run_id": run.pk,
        "number": run.champion,
        "suffix": "json",
        "action": "pause",
        "answer_id": run.answers.create(number=run.champion, kind="what-if", data={}).pk,
        "trial_id": run.answers.get(kind="what-if").pk,
        "transfer_id": experiment.transfers.create(
            number=1, created=timezone.now(), columns=[["As evolved", {"": {}}, False]]
        ).pk,
        "transfer_action": "cancel",
        "user_id": viewer.pk,
        "group_id": assignment.group_id,
        "assignment_id": assignment.pk,
        "member_id": visitors["classmate"].user.places.get().pk,
        "link_id": links["link holder"].pk,
        "comment_id": experiment.comments.create(author=viewer, text="Hm").pk,
        "token_id": owner.user.api_tokens.get().pk,
        "invitation_id": assignment.group.invitations.create().pk,
        "uidb64": urlsafe_base64_encode(str(viewer.pk).encode()),
    }
    secrets = {
        "join": Invitation.objects.create().token,
        "reset": reset_tokens.issue(viewer),
    }
    return SimpleNamespace(visitors=visitors, values=values, secrets=secrets, other=other)


@pytest.fixture
def world(db):
    return populate()


@contextmanager
def noting_writes():
    """Django's own log of queries would overflow, and then show none."""
    writes = []

    def note(execute, sql, *others):
        if sql.startswith(("INSERT", "UPDATE", "DELETE")):
            writes.append(sql)
        return execute(sql, *others)

    with connection.execute_wrapper(note):
        yield writes


def attempt(client, method, address):
    """Whether the request was let in, and what came back. Whatever it changed is undone."""
    cookies, options = deepcopy(client.cookies), {}
    if address.startswith("/api/"):
        options = {
            "data": {"generations": 1},
            "content_type": "application/json",
            "headers": client.bearer,
        }
    elif method == "POST":
        options = {"data": {"action": "pause", "study": "grasping"}}
    elif address.endswith("sequel/"):
        options = {"data": {"as": "Evolve a network for this body"}}
    with transaction.atomic(), noting_writes() as writes:
        response = getattr(client, method.lower())(address, **options)
        text = everything_in(response)
        transaction.set_rollback(True)
    client.cookies = cookies
    assert response.status_code < 500
    is_turned_away = "?next=" in response.get("Location", "")
    if response.status_code in (401, 403, 404, 405) or is_turned_away:
        assert not [sql for sql in writes if "last_used" not in sql]
        assert NAME not in text
        return False, text
    return True, text


def test_every_route_has_a_rule():
    assert routes() - ADMIN_ROUTES == RULES.keys()
    assert routes(websocket_patterns) == SOCKET_RULES.keys()


@pytest.mark.parametrize("study", ["grippers", "walkers"])
def test_each_route_admits_just_those_whom_its_rule_names(db, study):
    world = populate(SPIDER if study == "walkers" else None)
    admitted, expected = set(), set()
    for route, rule in RULES.items():
        if route.endswith(ONLY_FOR_WALKERS) != (study == "walkers"):
            continue
        methods = ("GET", "POST", "DELETE") if route.startswith("api") else ("GET", "POST")
        for name, client in world.visitors.items():
            token = world.secrets.get(route.partition("/")[0], client.token)
            for address in addresses(route, token=token, **world.values):
                for method in methods:
                    is_in, text = attempt(client, method, address)
                    if name not in VIEWERS | HOLDER:
                        assert NAME not in text, (name, address)
                    if name == OTHER_HOLDER and route.startswith(SHARED) and "_id>" not in route:
                        continue  # their own experiment's page
                    admitted |= {(name, method, address)} if is_in else set()
                    expected |= {(name, method, address)} if name in rule.get(method, ()) else set()
    assert admitted == expected


def test_one_experiment_s_address_reaches_nothing_of_another(world):
    stranger = world.visitors["stranger"]
    world.other.owner = stranger.user
    world.other.save()
    values = world.values | {"experiment_id": world.other.pk}
    for route in RULES:
        if route.startswith((MEMBERS, API)) and route.count("_id>") > 1:
            for method in RULES[route]:
                (address,) = addresses(route, **values)
                is_in, _ = attempt(stranger, method, address)
                # Removing what is not there does nothing, and says so quietly.
                assert not is_in or route.endswith(("/remove", "/revoke")), address
    stranger.post(f"/experiments/{world.other.pk}/share/links/{values['link_id']}/revoke")
    stranger.post(f"/experiments/{world.other.pk}/share/members/{values['user_id']}/remove")
    holder = world.visitors["link holder"]
    assert holder.get(f"/shared/{holder.token}/").status_code == 200
    assert NAME in world.visitors["viewer"].get("/").text


def test_one_group_s_address_reaches_nothing_of_another(world):
    rival = world.visitors["another group's lead"]
    values = world.values | {"group_id": rival.user.places.get().group_id}
    for route in GROUPS:
        for method in RULES[route] if route.count("_id>") > 1 else ():
            address = next(addresses(route, **values))
            assert not attempt(rival, method, address)[0] or route.endswith("/withdraw"), address
    rival.post(f"/groups/{values['group_id']}/invitations/{values['invitation_id']}/withdraw")
    assert Invitation.objects.filter(pk=values["invitation_id"])


def test_without_a_leaderboard_only_the_lead_sees_everyone_s_results(world):
    Assignment.objects.update(has_leaderboard=False)
    for route in OF_THE_LEADERBOARD:
        for address in addresses(route, **world.values):
            assert {
                name for name in CLASS if attempt(world.visitors[name], "GET", address)[0]
            } == LEAD


def test_the_admin_turns_away_all_but_administrators(world):
    values = {"object_id": 1, "id": 1, "content_type_id": 1, "app_label": "auth", "url": "x/"}
    for route in ADMIN_ROUTES - {"admin/login/", "admin/logout/"}:
        (address,) = addresses(route, **values)
        for name in ("owner", "link holder"):
            for method in ("GET", "POST"):
                assert not attempt(world.visitors[name], method, address)[0], (name, address)
    assert attempt(world.visitors["administrator"], "GET", "/admin/")[0]


@pytest.mark.django_db(transaction=True)
def test_each_websocket_admits_just_those_whom_its_rule_names():
    world = populate()

    async def admitted(route):
        names = set()
        for name, client in world.visitors.items():
            (address,) = addresses(route, token=client.token, **world.values)
            async with Page(client, address.removesuffix("live")) as page:
                if page.is_open:
                    await page.watch("timeline", run=str(world.values["run_id"]))
                    names |= {name} if "data" in await page.update() else set()
        return names

    assert {route: async_to_sync(admitted)(route) for route in SOCKET_RULES} == SOCKET_RULES

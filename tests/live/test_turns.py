"""One visitor's costly builds wait for each other, and are dropped when no longer wanted."""

import asyncio
import threading
from dataclasses import replace

import pytest
from asgiref.sync import async_to_sync
from asgiref.testing import ApplicationCommunicator
from django.test import Client

from evosite.asgi import application
from experiments_app.guards import turns
from experiments_app.live.hub import hub
from experiments_app.live.subjects import SUBJECTS
from experiments_app.models import ShareLink
from experiments_app.views import offline
from tests.support.definitions import grippers
from tests.support.patience import PATIENCE_SECONDS
from tests.support.sockets import Page
from tests.support.work import finished

pytestmark = pytest.mark.django_db(transaction=True)


class Held:
    """A real build that counts its calls, and whose first call lasts until it is let go."""

    def __init__(self, build):
        self.build, self.calls, self.go = build, [], threading.Event()

    def __call__(self, argument):
        self.calls.append(argument)
        if len(self.calls) == 1:
            self.go.wait(PATIENCE_SECONDS)
        return self.build(argument)


async def until(condition):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not condition():
            await asyncio.sleep(0.01)


def waiting(who):
    return len(turns._locks[who]._waiters or ())


async def get(path):
    scope = {"type": "http", "method": "GET", "path": path, "headers": [(b"host", b"testserver")]}
    request = ApplicationCommunicator(application, scope)
    await request.send_input({"type": "http.request"})
    return request


async def body_of(request):
    assert (await request.receive_output(PATIENCE_SECONDS))["status"] == 200
    messages = [await request.receive_output(PATIENCE_SECONDS)]
    while messages[-1].get("more_body"):
        messages.append(await request.receive_output(PATIENCE_SECONDS))
    await request.wait(PATIENCE_SECONDS)
    return b"".join(message.get("body", b"") for message in messages)


@pytest.fixture
def link(owner):
    return ShareLink.objects.create(experiment=finished(grippers(generations=5), owner))


def test_superseded_charts_are_never_built_and_hold_up_nobody_else(link, signed_in, monkeypatch):
    held = Held(SUBJECTS["population"].build)
    monkeypatch.setitem(SUBJECTS, "population", replace(SUBJECTS["population"], build=held))

    async def visit():
        async with Page(Client(), link) as holder, Page(signed_in, link.experiment) as member:
            await holder.watch("population", x="age", y="grasping")
            await until(lambda: held.calls)
            for axis in ["modularity", "conservatism"] * 10:
                await holder.watch("population", x=axis, y="grasping")
            await holder.watch("status")
            assert (await holder.update())["data"]["status"] == "finished"
            await member.watch("population", x="grasping", y="age")
            await member.update()
            held.go.set()
            assert "Conservatism" in str((await holder.update())["data"]["layout"]["xaxis"])

    async_to_sync(visit)()
    assert [call.options["x"] for call in held.calls] == ["age", "grasping", "conservatism"]


def test_a_new_socket_gets_no_new_turn_and_its_builds_end_with_it(link, monkeypatch):
    held = Held(SUBJECTS["population"].build)
    monkeypatch.setitem(SUBJECTS, "population", replace(SUBJECTS["population"], build=held))

    async def visit():
        for axis in ("age", "modularity", "conservatism"):
            async with Page(Client(), link) as page:
                await page.watch("population", x=axis, y="grasping")
                await until(lambda: hub._feeds and held.calls)
        held.go.set()
        await until(lambda: not turns.is_busy((link.token, True)))

    async_to_sync(visit)()
    assert len(held.calls) == 1


def test_abandoned_requests_are_dropped_and_the_rest_share_one_page(link, monkeypatch):
    held = Held(offline._shared_page)
    monkeypatch.setattr(offline, "_shared_page", held)
    path = f"{link.get_absolute_url()}offline.html"

    async def visit():
        requests = [await get(path)]
        await until(lambda: held.calls)
        requests += [await get(path) for _ in range(12)]  # more than PostgreSQL's pool holds
        await until(lambda: waiting(link.token) == 12)
        for request in requests[:-2]:
            await request.send_input({"type": "http.disconnect"})
        await until(lambda: waiting(link.token) == 2)
        assert len(held.calls) == 1
        held.go.set()
        bodies = await asyncio.gather(*map(body_of, requests[-2:]))
        for request in requests[:-2]:
            await request.wait(PATIENCE_SECONDS)
        return bodies

    first, second = async_to_sync(visit)()
    assert len(held.calls) == 3
    assert first == second  # each build has a nonce of its own
    assert b"Grippers" in first

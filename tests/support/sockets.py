"""A page's websocket, without a browser."""

import json

from asgiref.testing import ApplicationCommunicator
from channels.testing import WebsocketCommunicator
from django.conf import settings

from evosite.asgi import application

from .patience import PATIENCE_SECONDS


class Page(WebsocketCommunicator):
    # Channels' own keep database connections open, unlike a server, and so drain the pool.
    send_input = ApplicationCommunicator.send_input
    receive_output = ApplicationCommunicator.receive_output

    def __init__(self, client, experiment, origin="http://testserver"):
        """`experiment` may be a share link, or an address."""
        headers = {"host": "testserver", "origin": origin}
        if session := client.cookies.get(settings.SESSION_COOKIE_NAME):
            headers["cookie"] = f"{session.key}={session.value}"
        encoded = [(name.encode(), value.encode()) for name, value in headers.items()]
        base = experiment if isinstance(experiment, str) else experiment.get_absolute_url()
        super().__init__(application, f"{base}live", encoded)

    async def __aenter__(self):
        self.is_open, _ = await self.connect(PATIENCE_SECONDS)
        return self

    async def __aexit__(self, *exception):
        await self.disconnect(timeout=PATIENCE_SECONDS)

    async def watch(self, subject, **options):
        await self.send_json_to({"slot": subject, "subject": subject, "options": options})

    async def update(self, wanted=lambda update: True):
        while not wanted(update := json.loads(await self.receive_from(PATIENCE_SECONDS))["update"]):
            pass
        return update

    async def closing_code(self):
        while (message := await self.receive_output(PATIENCE_SECONDS))["type"] != "websocket.close":
            pass
        return message["code"]

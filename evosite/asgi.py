"""Pages over HTTP, and live updates over websockets."""

from .cli import configure

configure()

from channels.routing import ProtocolTypeRouter  # noqa: E402
from django.core.asgi import get_asgi_application  # noqa: E402

pages = get_asgi_application()

from experiments_app.live.routing import websockets  # noqa: E402  It needs Django set up.

application = ProtocolTypeRouter({"http": pages, "websocket": websockets})

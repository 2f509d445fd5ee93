"""Pages over HTTP, and live updates over websockets."""

from .cli import configure

configure()

from channels.routing import ProtocolTypeRouter  # noqa: E402
from django.core.asgi import get_asgi_application  # noqa: E402

pages = get_asgi_application()

# These need Django set up.
from experiments_app.live.routing import websockets  # noqa: E402

from .body_limit import limit_bodies  # noqa: E402
from .whole_posts import finish_posts  # noqa: E402

application = ProtocolTypeRouter(
    {"http": limit_bodies(finish_posts(pages)), "websocket": websockets}
)

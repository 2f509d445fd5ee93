from channels.routing import URLRouter
from channels.sessions import CookieMiddleware
from django.urls import path

from .consumer import LiveConsumer

websocket_patterns = [
    path("experiments/<int:experiment_id>/live", LiveConsumer.as_asgi()),
    path("shared/<slug:token>/live", LiveConsumer.as_asgi()),
]
websockets = CookieMiddleware(URLRouter(websocket_patterns))

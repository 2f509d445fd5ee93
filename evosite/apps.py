from django.apps import AppConfig


class EvositeConfig(AppConfig):
    name = "evosite"

    def ready(self) -> None:
        from . import celery  # noqa: F401  Every process that wakes workers needs the broker.

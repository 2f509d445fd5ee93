from django.apps import AppConfig


class ExperimentsConfig(AppConfig):
    name = "experiments_app"
    verbose_name = "Evosite"

    def ready(self) -> None:
        from . import signals  # noqa: F401

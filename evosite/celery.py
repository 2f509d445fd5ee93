"""The Celery application."""

from celery import Celery

app = Celery("evosite", include=["experiments_app.execution.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()

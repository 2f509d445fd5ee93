"""The science, which needs no database and never imports Django, Celery or Channels."""

"""The Django project: settings, entry points and the processes that make up a site."""

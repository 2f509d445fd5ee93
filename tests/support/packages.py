"""A package that is installed only for the length of a test."""

from contextlib import contextmanager

from experiments_app.lab.core.parts import installed_entry_points


@contextmanager
def installed(folder, monkeypatch):
    """Evosite looks for entry points once, so it is made to look again, as after a restart."""
    monkeypatch.syspath_prepend(folder)
    installed_entry_points.cache_clear()
    yield
    installed_entry_points.cache_clear()

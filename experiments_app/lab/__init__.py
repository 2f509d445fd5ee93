"""The science, which needs no database and never imports Django, Celery or Channels.

from experiments_app import lab

results = lab.load("export.zip")  # or lab.run(lab.Definition.from_preset("learning-quick"))
results.champions()[0].simulate().table()
"""

from . import catalog
from .analysis import figures, reports, statistics, tables, verdicts
from .core.errors import InputError
from .definition import Definition
from .library.experiment import load
from .library.robot import VersionWarning
from .runner import run

__all__ = [
    "Definition",
    "InputError",
    "VersionWarning",
    "catalog",
    "figures",
    "load",
    "reports",
    "run",
    "statistics",
    "tables",
    "verdicts",
]

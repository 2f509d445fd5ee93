"""The science, which needs no database and never imports Django, Celery or Channels.

from experiments_app import lab

results = lab.run(lab.Definition.from_preset("learning-quick"))
lab.tables.runs_table(results)
"""

from . import catalog
from .analysis import figures, tables
from .core.errors import InputError
from .definition import Definition
from .runner import run

__all__ = ["Definition", "InputError", "catalog", "figures", "run", "tables"]

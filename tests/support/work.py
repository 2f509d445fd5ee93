"""Running experiments in the test's own process, through the real worker code."""

from experiments_app import export
from experiments_app.execution.launch import launch
from experiments_app.execution.worker import Worker


def drain(worker=None):
    worker = worker or Worker()
    while worker.work_once():
        pass


def finished(definition, owner=None):
    experiment = launch(definition, owner)
    drain()
    return experiment


def results_text(experiment):
    """The exported files that hold no times."""
    files = export.files(experiment, experiment.definition())
    return {name: "".join(files[name]) for name in ("samples.csv", "individuals.csv")}

"""Running experiments in the test's own process, through the real worker code."""

from experiments_app.exchange import export
from experiments_app.execution.launch import launch
from experiments_app.execution.sweep import sweep
from experiments_app.execution.worker import Worker


def drain(worker=None):
    worker = worker or Worker()
    while sweep() or worker.work_once():
        pass


def sweep_all():
    while sweep():
        pass


def work_until(condition):
    worker = Worker()
    while not condition():
        assert worker.work_once()


def tables(experiment):
    files = export.files(experiment, experiment.definition())
    return {name: "".join(chunks) for name, chunks in files.items()}


def finished(definition, owner=None):
    experiment = launch(definition, owner)
    drain()
    return experiment


def results_text(experiment):
    """The exported files that hold no times."""
    files = tables(experiment)
    return {name: files[name] for name in ("samples.csv", "individuals.csv")}

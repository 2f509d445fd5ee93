"""Running one experiment to its end, on workers of its own."""

import time
from collections.abc import Callable

from tqdm import tqdm

from evosite.supervisor import Supervisor
from experiments_app.execution import control, versions
from experiments_app.execution.progress import progress_of
from experiments_app.execution.sweep import sweep
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.core.results import Status
from experiments_app.models import Experiment


def run(experiment: Experiment, workers: int, chore: Callable[[], object] = sweep) -> None:
    """`chore` is called twice a second. There may be no site to do the sweeping."""
    with Supervisor() as supervisor:
        try:
            supervisor.add(*[["worker", str(experiment.pk)]] * workers)
            _follow(experiment, supervisor, chore)
        except KeyboardInterrupt:
            # A running site's workers would otherwise go on with it.
            control.pause(experiment, experiment.runs.all())
            raise
    if not Experiment.objects.filter(pk=experiment.pk).exists():
        raise InputError("the experiment was deleted on the site")


def shortfall(experiment: Experiment) -> str:
    """What became of the first run that did not finish, if there is one."""
    first = experiment.runs.exclude(status=Status.FINISHED).first()
    return f"{first} is {first.status}. {first.error}".strip() if first else ""


def _follow(experiment: Experiment, supervisor: Supervisor, chore: Callable[[], object]) -> None:
    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}{postfix}"
    with tqdm(total=1, desc=experiment.name[:40], bar_format=layout, disable=None) as bar:
        while True:
            # A replay that was left waiting before an upgrade is not worth waiting for.
            doable = experiment.jobs.exclude(software__in=list(versions.declined_here()))
            busy = experiment.runs.filter(rewinding=True).exists()
            busy = busy or doable.filter(ready=True).exists()
            if not bar.disable:
                progress = progress_of(experiment)
                bar.n = progress.fraction
                bar.set_postfix_str(f"{progress.summary} {progress.time_left}".strip())
            if not busy:
                return
            chore()
            supervisor.tend()
            time.sleep(0.5)

import logging
import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils.text import slugify
from tqdm import tqdm

from evosite.management.options import add_workers_option, read_file
from evosite.supervisor import Supervisor, migrate
from experiments_app import export
from experiments_app.execution.launch import launch_or_continue
from experiments_app.lab.definition import Definition
from experiments_app.lab.errors import InputError
from experiments_app.lab.results import Status
from experiments_app.models import Experiment
from experiments_app.progress import progress_of


class Command(BaseCommand):
    help = "Run a definition file or a preset with no site, then export its results."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("definition", help="a .toml file, or the name of a preset")
        parser.add_argument(
            "--out",
            type=Path,
            metavar="DIR",
            help="default: a new folder, named after the experiment",
        )
        add_workers_option(parser)

    def handle(self, *, definition: str, out: Path | None, workers: int, **options: Any) -> None:
        logging.disable(logging.INFO)
        try:
            parsed = _read(definition)
            if out:
                out.mkdir(parents=True, exist_ok=True)  # better to fail now than after hours
            migrate()
            experiment = launch_or_continue(parsed)
        except InputError as error:
            raise CommandError(f"{definition}: {error}") from None
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}") from None

        try:
            with Supervisor(*[["worker", str(experiment.pk)]] * workers) as supervisor:
                _follow(experiment, supervisor)
        except KeyboardInterrupt:
            raise CommandError("stopped. The same command continues it.", returncode=130) from None

        folder = out or _unused(slugify(experiment.name) or "experiment")
        try:
            export.write_folder(experiment, folder)
        except OSError as error:
            raise CommandError(f"{folder}: {error.strerror}; the site has the results") from None
        self.stdout.write(f"Exported to {folder}")
        if run := experiment.runs.exclude(status=Status.FINISHED).first():
            raise CommandError(f"{run} is {run.status}. {run.error}".strip())


def _read(name: str) -> Definition:
    if Path(name).is_file() or Path(name).suffix:
        return Definition.from_toml(read_file(Path(name)))
    return Definition.from_preset(name)


def _follow(experiment: Experiment, supervisor: Supervisor) -> None:
    layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}{postfix}"
    with tqdm(total=1, desc=experiment.name[:40], bar_format=layout, disable=None) as bar:
        while True:
            busy = experiment.jobs.filter(ready=True).exists()
            if not bar.disable:
                progress = progress_of(experiment)
                bar.n = progress.fraction
                bar.set_postfix_str(f"{progress.summary} {progress.time_left}".strip())
            if not busy:
                return
            supervisor.tend()
            time.sleep(0.5)


def _unused(stem: str) -> Path:
    folder, number = Path(stem), 1
    while folder.exists():
        number += 1
        folder = Path(f"{stem}-{number}")
    return folder

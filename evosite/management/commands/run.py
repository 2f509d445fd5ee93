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
from experiments_app.exchange import export_folder
from experiments_app.execution import command_line, control, versions
from experiments_app.execution.progress import progress_of
from experiments_app.execution.sweep import sweep
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.core.results import Status
from experiments_app.lab.definition import Definition
from experiments_app.models import Experiment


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
        parser.add_argument(
            "--afresh", action="store_true", help="start again instead of continuing"
        )

    def handle(self, *, definition: str, out: Path | None, workers: int, **options: Any) -> None:
        logging.disable(logging.INFO)
        try:
            parsed = _read(definition)
            migrate()
            own = command_line.own_exports(parsed)
            _check_folder(out, parsed, own)  # better to fail now than after hours
            experiment = command_line.launch_or_continue(parsed, options["afresh"])
        except InputError as error:
            raise CommandError(f"{definition}: {error}") from None
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}") from None

        self._warn(parsed)
        try:
            _run(experiment, workers)
            self._export(experiment, out, own)
        except KeyboardInterrupt:
            raise CommandError("stopped. The same command continues it.", returncode=130) from None
        except InputError as error:
            raise CommandError(str(error)) from None
        if run := experiment.runs.exclude(status=Status.FINISHED).first():
            raise CommandError(f"{run} is {run.status}. {run.error}".strip())
        command_line.close(experiment)

    def _warn(self, definition: Definition) -> None:
        files = (
            file
            for each in definition.conditions
            for file in definition.study.previews(each.settings).values()
        )
        for warning in dict.fromkeys(file.warning for file in files if file.warning):
            self.stderr.write(warning)

    def _export(self, experiment: Experiment, out: Path | None, own: set[str]) -> None:
        name = slugify(experiment.name) or "experiment"
        wanted = out or export_folder.unused(Path(name))
        try:
            folder = export_folder.write(experiment, wanted, own, name)
        except OSError as error:
            raise CommandError(
                f"{wanted}: {error.strerror}. The results are stored; repeat the command to "
                "export them."
            ) from None
        if folder != wanted:
            self.stderr.write(f"Other files have appeared in {wanted}, and were left alone.")
        self.stdout.write(f"Exported to {folder}")


def _check_folder(out: Path | None, definition: Definition, own: set[str]) -> None:
    export_folder.prepare(out or Path())
    if out and (names := export_folder.in_the_way(out, definition, own)):
        raise CommandError(
            f"the export would replace {' and '.join(str(out / name) for name in names)}. "
            "Only this experiment's own, unedited export is ever replaced; choose another --out."
        )


def _run(experiment: Experiment, workers: int) -> None:
    with Supervisor() as supervisor:
        try:
            supervisor.add(*[["worker", str(experiment.pk)]] * workers)
            _follow(experiment, supervisor)
        except KeyboardInterrupt:
            # A running site's workers would otherwise go on with it.
            control.pause(experiment, experiment.runs.all())
            raise
    if not Experiment.objects.filter(pk=experiment.pk).exists():
        raise InputError("the experiment was deleted on the site")


def _read(name: str) -> Definition:
    if Path(name).is_file() or Path(name).suffix:
        return Definition.from_toml(read_file(Path(name)))
    return Definition.from_preset(name)


def _follow(experiment: Experiment, supervisor: Supervisor) -> None:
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
            sweep()  # there may be no site to do it
            supervisor.tend()
            time.sleep(0.5)

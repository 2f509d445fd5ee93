import logging
import signal
import sqlite3
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError

from evosite import scratch
from evosite.management import running
from evosite.management.exporting import check_folder, export, folder_name
from evosite.management.options import add_workers_option, read_file
from evosite.management.shard_files import ShardFiles
from evosite.supervisor import migrate
from experiments_app.exchange import export_folder
from experiments_app.execution import command_line
from experiments_app.execution.progress import progress_of
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.core.words import counted
from experiments_app.lab.definition import MAX_RUNS, Definition
from experiments_app.lab.definition.shares import Shard
from experiments_app.lab.files.archive.format import SUFFIX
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
            help=f"default: a new folder, named after the experiment. For a shard, a FILE{SUFFIX}",
        )
        parser.add_argument(
            "--shard",
            type=_shard,
            metavar="K/N",
            help="run the K-th of N shares of the runs, for `evosite import` to join",
        )
        add_workers_option(parser)
        parser.add_argument(
            "--afresh", action="store_true", help="start again instead of continuing"
        )

    def handle(self, *, definition: str, out: Path | None, workers: int, **options: Any) -> None:
        logging.disable(logging.INFO)
        try:
            if shard := options["shard"]:
                self._run_shard(definition, _files(shard, out), workers, options["afresh"])
            else:
                self._run_whole(definition, out, workers, options["afresh"])
        except KeyboardInterrupt:
            raise CommandError("stopped. The same command continues it.", returncode=130) from None
        except InputError as error:
            raise CommandError(str(error)) from None
        except OSError as error:
            place = error.filename or out
            raise CommandError(f"{place}: {error.strerror}" if place else error) from None
        except sqlite3.Error as error:
            raise CommandError(f"{settings.DATA_DIR}: {error}") from None

    def _run_whole(self, name: str, out: Path | None, workers: int, afresh: bool) -> None:
        with _naming(name):
            definition = _read(name)
            migrate()
            own = command_line.own_exports(definition)
            check_folder(out, definition, own)  # better to fail now than after hours
            experiment = command_line.launch_or_continue(definition, afresh)
        self._warn(definition)
        running.run(experiment, workers)
        wanted = out or export_folder.unused(Path(folder_name(experiment.name)))
        export(self, experiment, wanted, own, "repeat the command to export them")
        if shortfall := running.shortfall(experiment):
            raise CommandError(shortfall)
        command_line.close(experiment)

    def _run_shard(self, name: str, files: ShardFiles, workers: int, afresh: bool) -> None:
        with _naming(name):
            definition = _read(name)
            definition.require_launchable()
        if not afresh and files.is_done(definition):
            self.stdout.write(f"{files.out} already holds {files.shard}.")
            return
        files.prepare(afresh)
        try:
            migrate()
        except (DatabaseError, sqlite3.Error) as error:
            raise CommandError(f"{files.state}: {error}. Add --afresh to start again.") from None
        with _naming(name):
            experiment = command_line.launch_or_continue_shard(definition, files.shard)
        self._warn(definition)
        try:
            if experiment.runs.exists():
                self._announce(experiment, files, workers)
                scratch.borrow_kernels(settings.DATA_DIR)
                running.run(experiment, workers, files.save_if_due)
            files.write(experiment)
            self.stdout.write(f"Wrote {files.shard} to {files.out}")
            if shortfall := running.shortfall(experiment):
                raise CommandError(f"{shortfall} The same command tries it again.")
        except BaseException:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a scheduler may send several
            files.save()
            raise
        files.state.unlink(missing_ok=True)

    def _announce(self, experiment: Experiment, files: ShardFiles, workers: int) -> None:
        """For a job's log, which gets no progress bar."""
        progress = progress_of(experiment)
        size = f"{counted(progress.counts.total(), 'run')} on {counted(workers, 'worker')}"
        start = f", going on from {progress.fraction:.0%}" if files.state.exists() else ""
        self.stdout.write(f"Running {files.shard}: {size}{start}.")
        self.stdout.flush()

    def _warn(self, definition: Definition) -> None:
        files = (
            file
            for each in definition.conditions
            for file in definition.study.previews(each.settings).values()
        )
        for warning in dict.fromkeys(file.warning for file in files if file.warning):
            self.stderr.write(warning)


def _shard(text: str) -> Shard:
    number, _, total = text.partition("/")
    if not (
        number.isdecimal() and total.isdecimal() and 1 <= int(number) <= int(total) <= MAX_RUNS
    ):
        raise ArgumentTypeError(
            f"should be K/N, as in 2/8, with K from 1 to N and N at most {MAX_RUNS:,}, not “{text}”"
        )
    return Shard(int(number), int(total))


def _files(shard: Shard, out: Path | None) -> ShardFiles:
    if not out or out.suffix != SUFFIX:
        raise CommandError(f"a shard needs a file of its own, as in --out {shard.number}{SUFFIX}")
    if not (settings.DATA_DIR / scratch.LOCK).exists():  # its state would replace a site's database
        raise CommandError("a shard can be started only from the command line")
    return ShardFiles(shard, out)


@contextmanager
def _naming(definition: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise CommandError(f"{definition}: {error}") from None


def _read(name: str) -> Definition:
    if Path(name).is_file() or Path(name).suffix:
        return Definition.from_toml(read_file(Path(name)))
    return Definition.from_preset(name)

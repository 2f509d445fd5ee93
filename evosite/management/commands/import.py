import logging
import signal
import time
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError

from evosite.management.exporting import check_folder, export, folder_name
from evosite.management.running import shortfall
from evosite.supervisor import migrate
from experiments_app.exchange import export_folder
from experiments_app.exchange.archive import import_parts
from experiments_app.execution import command_line, control
from experiments_app.execution.sweep import PAUSE_SECONDS, sweep
from experiments_app.guards.sign_in import account_named
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.core.words import counted
from experiments_app.lab.files.archive.joining import Part, experiments_in
from experiments_app.models import Experiment


class Command(BaseCommand):
    help = "Store archives, joining the shards of one definition into one experiment."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE.evosite")
        parser.add_argument("--out", type=Path, metavar="DIR", help="export it to this folder too")
        parser.add_argument("--owner", metavar="NAME", help="default: the site's first account")

    def handle(self, *, files: list[Path], out: Path | None, **options: Any) -> None:
        logging.disable(logging.INFO)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            found = experiments_in(files)
            migrate()
            owner = _owner(options["owner"])
            definition = found[0][0].definition
            own = command_line.own_exports(definition)
            if out and found[1:]:
                export_folder.prepare(out)
            elif out:
                check_folder(out, definition, own)
            experiments = _store(found, owner)
        except InputError as error:
            raise CommandError(f"nothing was imported.\n{error}") from None
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}") from None

        for experiment in experiments:
            runs, whose = counted(experiment.runs.count(), "run"), f" for {owner}" if owner else ""
            address = experiment.get_absolute_url()
            self.stdout.write(f"Stored “{experiment.name}”{whose}, with {runs}, at {address}")
            if words := shortfall(experiment):
                self.stderr.write(f"Not every run finished: {words}")
            if out:
                inside = export_folder.unused(out / folder_name(experiment.name))
                advice = "`evosite serve` offers their export"
                export(self, experiment, inside if found[1:] else out, own, advice)


def _owner(name: str | None) -> User | None:
    """Nobody only while there is no account. The first to be made then gets the experiment."""
    if name is None:
        return User.objects.order_by("-is_active", "pk").first()
    if not (account := account_named(name)):
        raise InputError(f"--owner: there is no active account “{name}”")
    return account


def _store(found: list[list[Part]], owner: User | None) -> list[Experiment]:
    """All or none."""
    stored: list[Experiment] = []
    try:
        stored.extend(import_parts(parts, owner) for parts in found)
    except BaseException:
        for experiment in stored:
            control.delete(experiment)
        while sweep():  # there may be no site to do it
            time.sleep(PAUSE_SECONDS)
        raise
    return stored

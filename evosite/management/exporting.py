"""The `--out` folder of `evosite run` and `evosite import`."""

from collections.abc import Set
from pathlib import Path

from django.core.management import BaseCommand, CommandError
from django.utils.text import slugify

from experiments_app.exchange import export_folder
from experiments_app.lab.definition import Definition
from experiments_app.models import Experiment


def folder_name(name: str) -> str:
    return slugify(name) or "experiment"


def check_folder(out: Path | None, definition: Definition, own: Set[str]) -> None:
    export_folder.prepare(out or Path())
    if out and (names := export_folder.in_the_way(out, definition, own)):
        raise CommandError(
            f"the export would replace {' and '.join(str(out / name) for name in names)}. "
            "Only this experiment's own, unedited export is ever replaced; choose another --out."
        )


def export(
    command: BaseCommand, experiment: Experiment, wanted: Path, own: Set[str], advice: str
) -> None:
    """`advice` says how else to get at the results, should the folder fail."""
    try:
        folder = export_folder.write(experiment, wanted, own, folder_name(experiment.name))
    except OSError as error:
        raise CommandError(
            f"{wanted}: {error.strerror}. The results are stored; {advice}."
        ) from None
    if folder != wanted:
        command.stderr.write(f"Other files have appeared in {wanted}, and were left alone.")
    command.stdout.write(f"Exported to {folder}")

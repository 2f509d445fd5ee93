import json
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from evosite.management.options import read_file
from experiments_app.lab import catalog
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.core.records import Json


def _assignment(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"“{text}” should look like KEY=VALUE")
    return key.strip(), value.strip()


class Command(BaseCommand):
    help = "Score robots: a walker's or a gripper's .json, or Revolve's .yaml or genotype .txt."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--engine", help="pybullet or mujoco")
        parser.add_argument(
            "--set",
            type=_assignment,
            action="append",
            default=[],
            metavar="KEY=VALUE",
            help="change a setting; may be repeated",
        )
        parser.add_argument("--no-trial", action="store_true", help="describe without simulating")
        parser.add_argument("--json", action="store_true", help="print one JSON object per line")

    def handle(self, *, files: list[Path], **options: Any) -> None:
        failures = 0
        for path in files:
            try:
                report = _evaluate(path, options)
            except InputError as error:
                failures += 1
                self.stderr.write(f"{path}: {error}")
                continue
            if options["json"]:
                self.stdout.write(json.dumps({"file": str(path), **report}))
            else:
                self.stdout.write("\n".join([str(path), *_lines(report, "  ")]))
        if failures:
            raise CommandError(f"{failures} of {len(files)} file(s) could not be scored")


def _evaluate(path: Path, options: Json) -> Json:
    text, suffix = read_file(path), path.suffix.lower()
    study = catalog.study_that_reads(text, suffix)
    overrides = dict(options["set"])
    if options["engine"] and "engine" in study.settings_model.model_fields:
        overrides["engine"] = options["engine"]
    return study.evaluate(text, suffix, overrides, not options["no_trial"])


def _lines(report: Json, indent: str) -> Iterator[str]:
    for key, value in report.items():
        if isinstance(value, dict):
            yield f"{indent}{key}:"
            yield from _lines(value, indent + "  ")
        else:
            yield f"{indent}{key}: {_brief(value)}"


def _brief(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_brief, value))}]"
    return f"{value:.4g}" if isinstance(value, float) else str(value)

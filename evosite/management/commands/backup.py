import os
import sqlite3
import subprocess
from argparse import ArgumentParser
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, connection


class Command(BaseCommand):
    help = "Copy the database as it is at one moment, even while experiments run."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a file that does not exist yet")

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            if "django_migrations" not in connection.introspection.table_names():
                raise CommandError(
                    "there is no database to copy; check EVOSITE_DATA and DATABASE_URL"
                )
            file.touch(mode=0o600, exist_ok=False)
            with ExitStack() as unless_whole:
                unless_whole.callback(file.unlink)  # half a backup must not pass for a whole one
                (_copy_sqlite if connection.vendor == "sqlite" else _dump_postgres)(file)
                unless_whole.pop_all()
        except (OSError, DatabaseError, sqlite3.Error, subprocess.CalledProcessError) as error:
            raise CommandError(f"no backup was made: {error}") from None
        self.stdout.write(f"Backed up to {file}")


def _copy_sqlite(file: Path) -> None:
    with closing(sqlite3.connect(file)) as copy:
        connection.connection.backup(copy)


def _dump_postgres(file: Path) -> None:
    database = connection.settings_dict
    keys = {"NAME": "PGDATABASE"} | {
        key: f"PG{key}" for key in ("HOST", "PORT", "USER", "PASSWORD")
    }
    # By the environment, since other users can read a command line.
    address = {variable: str(database[key]) for key, variable in keys.items() if database[key]}
    command = ["pg_dump", "--format=custom", "--no-owner", f"--file={file}"]
    subprocess.run(command, env=os.environ | address, check=True)

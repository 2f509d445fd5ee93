import os
import sqlite3
import subprocess
from argparse import ArgumentParser
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, connection
from psycopg import pq
from psycopg.conninfo import make_conninfo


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
        except (OSError, DatabaseError, sqlite3.Error) as error:
            raise CommandError(f"no backup was made: {error}") from None
        self.stdout.write(f"Backed up to {file}")


def _copy_sqlite(file: Path) -> None:
    with closing(sqlite3.connect(file)) as copy:
        connection.connection.backup(copy)


def _dump_postgres(file: Path) -> None:
    """Connects with the site's own options, so with its demands on TLS and its certificates."""
    known = {option.keyword.decode() for option in pq.Conninfo.get_defaults()}
    address = {
        key: value for key, value in connection.get_connection_params().items() if key in known
    }
    with TemporaryDirectory() as private:
        # Other users can read a command line, so the passwords go another way.
        variables = {}
        if "password" in address:
            variables["PGPASSWORD"] = address.pop("password")
        if "sslpassword" in address:  # which has no variable of its own
            service = Path(private, "service.conf")
            service.write_text(f"[backup]\nsslpassword={address.pop('sslpassword')}\n")
            variables |= {"PGSERVICEFILE": str(service), "PGSERVICE": "backup"}
        options = ["--format=custom", "--no-owner", f"--file={file}"]
        command = ["pg_dump", *options, f"--dbname={make_conninfo(**address)}"]
        if subprocess.run(command, env=os.environ | variables).returncode:
            raise CommandError("no backup was made: pg_dump failed")

from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError

from evosite.management.options import add_workers_option
from evosite.supervisor import Supervisor, has_pending_migrations


class Command(BaseCommand):
    help = "Start workers alone. DATABASE_URL and BROKER_URL, or EVOSITE_DATA, say for which site."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_workers_option(parser)

    def handle(self, *, workers: int, **options: Any) -> None:
        # Migrating is left to the site, so that a stray newer worker cannot upgrade it.
        if has_pending_migrations():
            raise CommandError(
                "the database is new, or older than this Evosite. Check DATABASE_URL and "
                "EVOSITE_DATA, and start the site with this version first."
            )
        with Supervisor(*[["worker"]] * workers) as supervisor:
            self.stdout.write(f"Started {workers} worker(s). Ctrl-C stops them.")
            self.stdout.flush()
            supervisor.tend_until_interrupted()

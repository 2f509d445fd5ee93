import ipaddress
import os
import socket
import threading
import time
import webbrowser
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from evosite.management.options import add_workers_option, whole_number
from evosite.supervisor import Supervisor, migrate
from experiments_app.models import Invitation


class Command(BaseCommand):
    help = "Migrate, then start the site and its workers."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: 127.0.0.1")
        parser.add_argument("--port", type=whole_number(1, 65535), default=8000)
        add_workers_option(parser, least=0)
        parser.add_argument("--no-browser", action="store_true", help="do not open the site")
        parser.add_argument(
            "--allow-http",
            action="store_true",
            help="serve beyond loopback without HTTPS, so that passwords travel in the clear",
        )

    def handle(self, *, host: str, port: int, workers: int, **options: Any) -> None:
        bound = _try_binding(host, port)
        if options["allow_http"]:
            os.environ["EVOSITE_ALLOW_HTTP"] = "true"
        elif not (
            bound.is_loopback or settings.ALLOW_HTTP or settings.SITE_URL.startswith("https:")
        ):
            raise CommandError(
                f"serving on {host} needs an HTTPS address in EVOSITE_URL, or --allow-http"
            )
        migrate()
        local = "localhost" if bound.is_unspecified else host
        address = settings.SITE_URL or f"http://{f'[{local}]' if ':' in local else local}:{port}"
        invitation = Invitation.for_first_account()
        first_page = address + (invitation.get_absolute_url() if invitation else "/")

        with Supervisor(["web", host, str(port)]) as supervisor:
            while not _answers(local, port):
                supervisor.tend()
                time.sleep(0.05)
            # Only now, so that their imports do not hold up the first page.
            supervisor.add(["compiler"], *[["worker"]] * workers)
            self.stdout.write(
                f"Evosite is at {address}/ with {workers} worker(s). Ctrl-C stops it."
            )
            if invitation:
                self.stdout.write(f"Create the first account at {first_page}")
            self.stdout.write(f"Its data is in {settings.DATA_DIR}")
            self.stdout.flush()
            if not options["no_browser"]:
                threading.Thread(target=webbrowser.open, args=[first_page], daemon=True).start()
            supervisor.tend_until_interrupted()


def _try_binding(host: str, port: int) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as probe:
            return ipaddress.ip_address(probe.getsockname()[0])
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise CommandError(
            f"cannot listen on {host} port {port}: {cause}. Choose another with --port or --host."
        ) from None


def _answers(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True

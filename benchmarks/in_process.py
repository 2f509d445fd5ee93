"""An empty site within the benchmark's own process, for Django's test client."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import django
from django.core.management import call_command

from evosite.cli import configure


@contextmanager
def empty_site() -> Iterator[None]:
    with tempfile.TemporaryDirectory(prefix="evosite-benchmark-") as folder:
        os.environ["EVOSITE_DATA"] = folder
        configure()
        django.setup()
        call_command("migrate", verbosity=0)
        yield

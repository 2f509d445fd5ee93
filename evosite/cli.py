"""The `evosite` command."""

import atexit
import gc
import os
import sys
from importlib.metadata import version

USAGE = """\
Evosite: a lab for evolutionary robotics in the browser.

  evosite [serve]          start the site and a worker per core
  evosite worker           start workers alone, for a site on another machine
  evosite run DEFINITION   run a definition file or a preset with no site, and export it
  evosite import FILE…     store archives, or join the shards of `run --shard K/N`
  evosite evaluate FILE…   score robots from their files
  evosite backup FILE      copy the database, even while experiments run

`evosite COMMAND --help` lists a command's options, and `evosite help` adds Django's commands.
EVOSITE_DATA names the data folder."""


def configure() -> None:
    """Call before Django or NumPy is imported."""
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "evosite.settings")
    # There is a worker per core already.
    for library in ("OPENBLAS", "OMP", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    # Looking for garbage among what was just imported would take a quarter of a start, and more
    # at the exit.
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)


def manage(argv: list[str]) -> None:
    configure()
    # Imported late, so that --help answers at once.
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    from .scratch import private_if_shard

    try:
        with private_if_shard(argv):
            # Django would report its faults as an unknown command.
            import evosite.settings  # noqa: F401

            execute_from_command_line(argv)
    except ImproperlyConfigured as error:
        sys.exit(f"evosite: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in (["-h"], ["--help"]):
        print(USAGE)
    elif arguments == ["--version"]:
        print(version("evosite"))
    elif not arguments or arguments[0].startswith("-"):
        manage(["evosite", "serve", *arguments])
    else:
        manage(["evosite", *arguments])

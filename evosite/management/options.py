"""What the commands have in common."""

import os
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

from experiments_app.lab.core.errors import InputError
from experiments_app.lab.core.text_files import read_text

MAX_WORKERS = 1024


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or not least <= int(text) <= most:
            raise ArgumentTypeError(f"should be a whole number from {least} to {most}")
        return int(text)

    return parse


def own_cores() -> int:
    """Under Slurm or taskset, fewer are ours than the machine has."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    # Not every cluster binds a job to its cores.
    granted = os.environ.get("SLURM_CPUS_PER_TASK") or os.environ.get("SLURM_CPUS_ON_NODE", "")
    return min(cores or 1, int(granted) if granted.isdecimal() else MAX_WORKERS) or 1


def add_workers_option(parser: ArgumentParser, least: int = 1) -> None:
    parser.add_argument(
        "--workers",
        type=whole_number(least, MAX_WORKERS),
        default=own_cores(),
        metavar="N",
        help="worker processes (default: one per core)",
    )


def read_file(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return read_text(file)
    except OSError as error:
        raise InputError(error.strerror or str(error)) from None

"""The data folder of `evosite run --shard`: its own, on the node's disk, and gone when it ends.

SQLite is not safe on a shared file system, and neither is Numba's cache between unlike processors.
The settings open the data folder as they are imported, so this comes before any command.
"""

import hashlib
import os
import shutil
import signal
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock, Timeout
from platformdirs import user_cache_path

LOCK, KERNELS = "shard.lock", "kernels"


@contextmanager
def private_if_shard(argv: list[str]) -> Iterator[None]:
    if not (identity := _shard_in(argv)):
        yield
        return
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    prefix = f"evosite-shard-{hashlib.sha256(os.fsencode(identity)).hexdigest()[:12]}-"
    with ExitStack() as stack:
        made = TemporaryDirectory(prefix=prefix, ignore_cleanup_errors=True)
        folder = Path(stack.enter_context(made))
        stack.enter_context(FileLock(folder / LOCK))
        for other in folder.parent.glob(f"{prefix}*"):
            if other != folder and other.lstat().st_uid == folder.stat().st_uid:
                _remove_leftover(other)
        os.environ.update(EVOSITE_DATA=str(folder), DATABASE_URL="", BROKER_URL="")
        os.environ.setdefault("NUMBA_CACHE_DIR", str(folder / KERNELS))
        yield


def _shard_in(argv: list[str]) -> str:
    """What tells this shard from all others; "" for any other command."""
    if argv[1:2] != ["run"]:
        return ""
    parser = ArgumentParser(add_help=False)
    for option in ("--shard", "--out"):
        parser.add_argument(option, nargs="?")
    given, _ = parser.parse_known_args(argv[2:])
    return "" if given.shard is None else f"{given.shard} {Path(given.out or '').resolve()}"


def _remove_leftover(folder: Path) -> None:
    """Of an earlier try at the same shard, which was killed."""
    try:
        FileLock(folder / LOCK).acquire(blocking=False).lock.release()
    except Timeout:
        raise ImproperlyConfigured("this shard is already running on this machine.") from None
    shutil.rmtree(folder, ignore_errors=True)


def borrow_kernels(folder: Path) -> None:
    """Copy whatever the account has compiled already of the code that this process has loaded."""
    for own in (folder / KERNELS).glob("*"):
        with suppress(OSError, RuntimeError):
            shared = user_cache_path("evosite", appauthor=False).expanduser() / own.name
            shutil.copytree(shared, own, dirs_exist_ok=True)

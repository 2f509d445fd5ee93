"""Provoke SQLite's WAL-reset bug, with its own checkpoints and with ours.

python -m benchmarks.wal_reset
"""

import sqlite3
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from evosite.sqlite.base import checkpoint

ROUNDS, PAGES = 200, 40_000

Checkpoint = Callable[[sqlite3.Connection, sqlite3.Connection], object]


def unguarded(_: sqlite3.Connection, checkpointer: sqlite3.Connection) -> None:
    checkpointer.execute("PRAGMA wal_checkpoint(PASSIVE)")


def connect(file: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(file, isolation_level=None, check_same_thread=False)
    connection.executescript(
        "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF; PRAGMA wal_autocheckpoint=0"
    )
    return connection


def race(file: Path, run_checkpoint: Checkpoint) -> str:
    writer, guard, checkpointer = connect(file), connect(file), connect(file)
    writer.executescript("CREATE TABLE ballast (data); CREATE TABLE writes (data)")
    writer.executemany("INSERT INTO ballast VALUES (zeroblob(3900))", [()] * PAGES)
    # A checkpoint drops this map just where the race is, which makes that moment long.
    checkpointer.execute("PRAGMA mmap_size=1000000000")
    written = 0
    with ThreadPoolExecutor(1) as beside:
        for number in range(1, ROUNDS + 1):
            try:
                writer.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                checkpointer.execute("SELECT sum(length(data)) FROM ballast").fetchall()
                writer.execute("UPDATE ballast SET data = randomblob(3900) WHERE rowid < 100")
                writer.execute("PRAGMA wal_checkpoint(PASSIVE)")
                under_way = beside.submit(run_checkpoint, guard, checkpointer)
                while not under_way.done():
                    writer.execute("INSERT INTO writes VALUES (randomblob(900))")
                    written += 1
                under_way.result()
                writer.execute("PRAGMA wal_checkpoint(TRUNCATE)")
                (kept,) = guard.execute("SELECT count(*) FROM writes").fetchone()
            except sqlite3.DatabaseError as error:
                return f"{error} in round {number}"
            if kept != written:
                return f"{written - kept} writes lost in round {number}"
    return f"all {written:,} writes kept through {ROUNDS} rounds"


if __name__ == "__main__":
    print("SQLite", sqlite3.sqlite_version)
    for label, each in {"unguarded": unguarded, "Evosite's": checkpoint}.items():
        with TemporaryDirectory() as folder:
            print(f"{label}: {race(Path(folder, 'race.sqlite3'), each)}")

"""Django's SQLite backend, with checkpoints that never overlap a write.

Before 3.51.3, SQLite can lose committed pages if a writer restarts the write-ahead log just as a
checkpoint begins (its "WAL-reset" bug). Its automatic checkpoints take no write lock; ours do.
"""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from django.db.backends.sqlite3 import base

LOG_BYTES = 4_000_000  # about SQLite's own threshold
PATIENCE_SECONDS = 1


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.execute_wrappers.append(self._checkpoint_before_writing)

    def get_new_connection(self, conn_params: dict[str, Any]) -> sqlite3.Connection:
        connection = super().get_new_connection(conn_params)
        connection.execute("PRAGMA wal_autocheckpoint=0")
        # A restarted log shrinks to this, so a longer file has that much to be checkpointed.
        connection.execute(f"PRAGMA journal_size_limit={LOG_BYTES}")
        return connection

    def _checkpoint_before_writing(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if not self.connection.in_transaction and not sql.startswith("SELECT"):
            _checkpoint_if_due(self.settings_dict["NAME"])
        return execute(sql, *rest)


def _checkpoint_if_due(database: Path) -> None:
    # If the database is busy or the disk is full, the next write tries again.
    with suppress(FileNotFoundError, sqlite3.OperationalError):
        if Path(f"{database}-wal").stat().st_size <= LOG_BYTES:
            return
        with (
            closing(sqlite3.connect(database, timeout=PATIENCE_SECONDS)) as guard,
            closing(sqlite3.connect(database)) as checkpointer,
        ):
            checkpointer.execute("PRAGMA synchronous=FULL")
            checkpoint(guard, checkpointer)


def checkpoint(guard: sqlite3.Connection, checkpointer: sqlite3.Connection) -> None:
    """A connection that holds the write lock cannot checkpoint, so it takes two.

    SQLite's modes that take the lock themselves go on without it when it is busy.
    """
    with guard:
        guard.execute("BEGIN IMMEDIATE")
        checkpointer.execute("PRAGMA wal_checkpoint(PASSIVE)")

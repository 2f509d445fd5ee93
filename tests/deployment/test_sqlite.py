"""SQLite's log is checkpointed only while writers are shut out."""

import sqlite3
from contextlib import closing
from copy import deepcopy
from pathlib import Path

import pytest
from django.db.utils import ConnectionHandler

from evosite import children
from evosite.sqlite.base import LOG_BYTES

ROW_BYTES = LOG_BYTES // 8
NORMAL, FULL = 1, 2  # of `PRAGMA synchronous`


@pytest.fixture
def file(tmp_path):
    return tmp_path / "data.sqlite3"


@pytest.fixture
def cursor(file, settings, django_db_blocker):
    if "sqlite" not in settings.DATABASES["default"]["ENGINE"]:
        pytest.skip("the site is on PostgreSQL")
    database = deepcopy(settings.DATABASES["default"]) | {"NAME": file}
    connection = ConnectionHandler({"default": database})["default"]
    with django_db_blocker.unblock(), closing(connection), connection.cursor() as cursor:
        cursor.execute("CREATE TABLE rows (data)")
        yield cursor


def add_row(cursor):
    cursor.execute("INSERT INTO rows VALUES (zeroblob(%s))", [ROW_BYTES])


def test_no_commit_checkpoints_by_itself(cursor, file):
    cursor.execute("BEGIN IMMEDIATE")
    for _ in range(20):
        add_row(cursor)
    cursor.execute("COMMIT")
    assert file.stat().st_size < ROW_BYTES


def test_the_log_stays_short_and_no_write_can_begin_during_a_checkpoint(cursor, file, monkeypatch):
    connect, refusals = sqlite3.connect, []

    def try_to_write(statement):
        if "wal_checkpoint" in statement:
            with closing(connect(file, timeout=0)) as writer:
                try:
                    writer.execute("BEGIN IMMEDIATE")
                    refusals.append(None)
                except sqlite3.OperationalError as error:
                    refusals.append(str(error))

    def watched(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.set_trace_callback(try_to_write)
        return connection

    monkeypatch.setattr(sqlite3, "connect", watched)
    for _ in range(30):
        add_row(cursor)
        assert Path(f"{file}-wal").stat().st_size < LOG_BYTES + 2 * ROW_BYTES
    assert refusals == ["database is locked"] * 3
    assert cursor.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_only_a_workers_commits_do_not_wait_for_the_disk(cursor, monkeypatch):
    assert cursor.execute("PRAGMA synchronous").fetchone() == (FULL,)
    monkeypatch.setattr(children, "connection", cursor.db)
    children._spare_the_disk()
    with closing(cursor.db.copy()) as workers, workers.cursor() as own:
        assert own.execute("PRAGMA synchronous").fetchone() == (NORMAL,)
        # In any other mode, a power cut could then corrupt the file.
        assert own.execute("PRAGMA journal_mode").fetchone() == ("wal",)

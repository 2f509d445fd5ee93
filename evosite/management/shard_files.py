"""What a shard leaves on the shared file system: its state, and in the end its archive.

Each is written whole under another name and then renamed, so neither needs a lock.
"""

import logging
import os
import secrets
import shutil
import sqlite3
import time
from collections.abc import Iterable
from contextlib import closing
from functools import partial
from glob import escape
from pathlib import Path

from django.conf import settings
from django.db import connection

from evosite.environment import SQLITE_FILE
from experiments_app.exchange import export_folder
from experiments_app.exchange.archive import archive_of
from experiments_app.lab.core.errors import InputError
from experiments_app.lab.definition import Definition
from experiments_app.lab.definition.shares import Shard
from experiments_app.lab.files.archive.joining import Part, state_file, unlike
from experiments_app.models import Experiment

logger = logging.getLogger(__name__)

# The state is saved after a tenth of the time worked so far, within these bounds.
SHORTEST_WAIT, LONGEST_WAIT = 2, 60
WAIT_PER_SAVING_SECOND = 20  # so a large state, or a busy file system, is saved less often
PIECE_BYTES = 2**22


class ShardFiles:
    def __init__(self, shard: Shard, out: Path) -> None:
        self.shard, self.out, self.state = shard, out, state_file(out, shard)
        self._draft_prefix = f".{self.state.name}."
        self._began = time.monotonic()
        self._next_saving = self._began + SHORTEST_WAIT

    def is_done(self, definition: Definition) -> bool:
        if not (earlier := self._earlier()):
            return False
        if difference := unlike(earlier.definition, definition):
            raise InputError(
                f"{self.out} is from another experiment: {difference}. "
                "Choose another --out, or add --afresh to replace it."
            )
        return not self.state.exists()

    def _earlier(self) -> Part | None:
        """The file that this shard wrote before. Any other in its place is refused."""
        if not os.path.lexists(self.out):
            return None
        try:
            part = Part.of(self.out)
        except InputError as error:
            found = str(error)
        else:
            if part.head.share and part.share.shard == self.shard:
                return part
            found = f"it holds {part.share.shard if part.head.share else 'a whole experiment'}"
        raise InputError(f"{self.out} is in the way ({found}). Move it, or choose another --out.")

    def prepare(self, afresh: bool) -> None:
        """Bring back the saved state. Call it before the database is first used."""
        export_folder.prepare(self.out.parent)
        for draft in self.out.parent.glob(f"{escape(self._draft_prefix)}*"):
            draft.unlink(missing_ok=True)
        if afresh:
            if self._earlier():
                self.out.unlink()
            self.state.unlink(missing_ok=True)
        elif self.state.exists():
            shutil.copyfile(self.state, settings.DATA_DIR / SQLITE_FILE)

    def save_if_due(self) -> None:
        if (started := time.monotonic()) < self._next_saving:
            return
        try:
            self.save()
        except (OSError, sqlite3.Error) as error:  # the work goes on, and may yet finish
            logger.warning("could not save %s: %s", self.state, error)
        now = time.monotonic()
        usual = min(max((now - self._began) / 10, SHORTEST_WAIT), LONGEST_WAIT)
        self._next_saving = now + max(usual, (now - started) * WAIT_PER_SAVING_SECOND)

    def save(self) -> None:
        copy = settings.DATA_DIR / "copy.sqlite3"
        connection.ensure_connection()
        try:
            with closing(sqlite3.connect(copy)) as target:
                target.execute("PRAGMA synchronous=OFF")
                connection.connection.backup(target)
            with copy.open("rb") as file:
                self._put(self.state, iter(partial(file.read, PIECE_BYTES), b""))
        finally:
            copy.unlink(missing_ok=True)

    def write(self, experiment: Experiment) -> None:
        self._put(self.out, archive_of(experiment, self.shard))

    def _put(self, path: Path, pieces: Iterable[bytes]) -> None:
        draft = path.with_name(self._draft_prefix + secrets.token_hex(4))
        try:
            with draft.open("xb") as file:
                file.writelines(pieces)
                file.flush()
                os.fsync(file.fileno())
            if path == self.out:
                self._earlier()  # another shard may have been given the same name
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)

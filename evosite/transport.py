"""Kombu's filesystem transport, made safe for several consumers.

The stock one shows a message's file before writing it, so a quick consumer reads it empty.
"""

import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem, virtual
from kombu.utils.json import dumps, loads


class Channel(filesystem.Channel):
    # Without fanout, routes live in memory instead of in a file that two workers race to create.
    supports_fanout = False
    get_table = virtual.Channel.get_table

    @property
    def _folder(self) -> Path:
        return Path(self.data_folder_in)

    def _new_queue(self, queue: str, **options: Any) -> None:
        self._folder.mkdir(mode=0o700, exist_ok=True)

    def _put(self, queue: str, payload: Any, **options: Any) -> None:  # type: ignore[override]
        draft = self._folder / f"{time.time_ns()}-{uuid.uuid4().hex}.draft"
        try:
            draft.write_text(dumps(payload))
            draft.replace(draft.with_suffix(f".{queue}.msg"))
        finally:
            draft.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: Any = None) -> Any:
        for message in sorted(self._folder.glob(f"*.{queue}.msg")):
            try:
                mine = message.replace(self._folder / f"{uuid.uuid4().hex}.taken")
            except OSError:
                continue  # another consumer was quicker
            try:
                return loads(mine.read_text())
            except ValueError:
                continue  # cut short by a power failure
            finally:
                mine.unlink()
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel

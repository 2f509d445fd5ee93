"""An export written to a folder, which replaces no file but an earlier export of its own."""

import hashlib
import os
from collections.abc import Iterable, Set
from pathlib import Path
from tempfile import TemporaryDirectory

from ..lab.definition import Definition
from ..lab.files.export.columns import NAMES
from ..models import Experiment
from . import export

DRAFTS = ".evosite-"


def prepare(folder: Path) -> None:
    """Make the folder, and raise `OSError` unless it can be written to."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        TemporaryDirectory(prefix=DRAFTS, dir=folder).cleanup()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(folder)) from None


def in_the_way(
    folder: Path, definition: Definition, own: Set[str], names: Iterable[str] = NAMES
) -> list[str]:
    """The names of what an export would destroy. `own` are the digests of files that may go."""
    harmless = {*own, hashlib.sha256(definition.to_toml().encode()).hexdigest()}
    paths = [folder / name for name in names if os.path.lexists(folder / name)]
    return [path.name for path in paths if not path.is_file() or _digest(path) not in harmless]


def unused(path: Path) -> Path:
    candidate, number = path, 1
    while os.path.lexists(candidate):
        number += 1
        candidate = path.with_name(f"{path.name}-{number}")
    return candidate


def write(experiment: Experiment, folder: Path, own: Set[str], spare_name: str) -> Path:
    """Whole files or none. If others have appeared in the way, they go to a new folder inside."""
    export.require_settled(experiment)
    definition = experiment.definition()
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=DRAFTS, dir=folder) as drafts:
        files = export.files(experiment, definition)
        for name, chunks in files.items():
            with Path(drafts, name).open("w", encoding="utf-8", newline="") as file:
                file.writelines(chunks)
                file.flush()
                os.fsync(file.fileno())
        written = {_digest(Path(drafts, name)) for name in files}
        Experiment.lock(experiment.pk, exported=sorted({*experiment.exported, *written}))
        if in_the_way(folder, definition, own | written, files):
            folder = unused(folder / spare_name)
            folder.mkdir()
        for name in files:
            Path(drafts, name).replace(folder / name)
    return folder


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()

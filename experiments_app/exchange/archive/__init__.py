"""A whole experiment as one file, for moving it to another Evosite."""

from .read import import_archive
from .write import archive_of

__all__ = ["archive_of", "import_archive"]

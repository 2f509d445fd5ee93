"""A whole experiment as one file, for moving it to another Evosite."""

from .read import import_archive, import_parts
from .write import archive_of

__all__ = ["archive_of", "import_archive", "import_parts"]

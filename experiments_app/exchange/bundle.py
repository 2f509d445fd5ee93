"""The site's own scripts and styles, gathered for a page that has no server."""

import base64
import gzip
import posixpath
import re
from pathlib import Path

from django.conf import settings

from ..lab.core.records import Json
from ..models.fields import encode

STATIC = Path(settings.BASE_DIR) / "static"
# The import map of base.html, whichever versions are vendored.
LIBRARIES = {
    "three": "vendor/three-*/three.module.js",
    "three/OrbitControls": "vendor/three-*/OrbitControls.js",
}
IMPORT = re.compile(r"""(\bfrom\s*|\bimport\s*\(?\s*)(["'`])([^"'`\s]+)\2""")


def _find(pattern: str) -> str:
    return next(STATIC.glob(pattern)).relative_to(STATIC).as_posix()


def text_of(*patterns: str) -> str:
    return "\n".join((STATIC / _find(pattern)).read_text("utf-8") for pattern in patterns)


def modules(entry: str, study_name: str) -> dict[str, str]:
    """A module and all that it imports, by path.

    They import each other by those paths, since a module in memory has no folder to start from.
    """
    found: dict[str, str] = {}

    def add(path: str) -> str:
        def respell(match: re.Match[str]) -> str:
            name = match[3].replace("${page.study}", study_name)
            if name in LIBRARIES:
                return f'{match[1]}"{add(_find(LIBRARIES[name]))}"'
            target = posixpath.normpath(posixpath.join(posixpath.dirname(path), name))
            is_module = name.startswith(".") and (STATIC / target).is_file()
            return f'{match[1]}"{add(target)}"' if is_module else match[0]

        if path not in found:
            found[path] = ""  # modules may import each other in a circle
            found[path] = IMPORT.sub(respell, text_of(path))
        return path

    add(entry)
    return found


def packed(content: Json) -> str:
    """What static/js/unpack.js opens."""
    return base64.b64encode(gzip.compress(encode(content).encode(), 6, mtime=0)).decode()

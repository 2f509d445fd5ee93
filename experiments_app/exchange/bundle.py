"""The site's own scripts and styles, gathered for a page that has no server."""

import base64
import gzip
import os
from pathlib import Path

from django.conf import settings

from ..lab.core.records import Json
from ..models.fields import encode

STATIC = Path(settings.BASE_DIR) / "static"
# The import map of base.html, whichever versions are vendored, and what those files import.
THREE = {
    "three": "vendor/three-*/three.module.js",
    "three/core": "vendor/three-*/three.core.js",
    "three/OrbitControls": "vendor/three-*/OrbitControls.js",
}


def _find(pattern: str) -> Path:
    return next(STATIC.glob(pattern))


def text_of(*patterns: str) -> str:
    return "\n".join(_find(pattern).read_text("utf-8") for pattern in patterns)


def modules(*patterns: str) -> dict[str, str]:
    """The source of every script that matches, by its path, and three.js if one of them names it.

    They import each other by those paths, since a module in memory has no folder to start from.
    """
    own = sorted(file for pattern in patterns for file in STATIC.glob(pattern))
    files = {file.relative_to(STATIC).as_posix(): file for file in own}
    if any('"three"' in file.read_text("utf-8") for file in own):
        files |= {name: _find(pattern) for name, pattern in THREE.items()}
    return {name: _respelled(file, files) for name, file in files.items()}


def _respelled(importer: Path, files: dict[str, Path]) -> str:
    source = importer.read_text("utf-8")
    for name, file in files.items():
        way = Path(os.path.relpath(file, importer.parent)).as_posix()
        specifier = way if way.startswith("../") else f"./{way}"
        for quote in "\"'":
            source = source.replace(f"{quote}{specifier}{quote}", f'"{name}"')
    return source


def packed(content: Json) -> str:
    """What static/js/unpack.js opens."""
    return base64.b64encode(gzip.compress(encode(content).encode(), 6, mtime=0)).decode()

"""The site's own scripts and styles, gathered for a page that has no server."""

import base64
import gzip
import os
import re
from io import BytesIO
from pathlib import Path
from typing import Any

import orjson
from django.conf import settings

from ..lab.core.records import Json

STATIC = Path(settings.BASE_DIR) / "static"
# The import map of base.html, whichever versions are vendored, and what those files import.
THREE = {
    "three": "vendor/three-*/three.module.js",
    "three/core": "vendor/three-*/three.core.js",
    "three/OrbitControls": "vendor/three-*/OrbitControls.js",
}
RELATIVE_PATH = re.compile(r"""(["'])(\.\.?/[\w./-]+)\1""")
PIECE_BYTES = 2**20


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
    names = {file: name for name, file in files.items()}
    return {name: _respelled(file, names) for name, file in files.items()}


def _respelled(importer: Path, names: dict[Path, str]) -> str:
    def by_name(found: re.Match[str]) -> str:
        name = names.get(Path(os.path.normpath(importer.parent / found[2])))
        return f'"{name}"' if name else found[0]

    return RELATIVE_PATH.sub(by_name, importer.read_text("utf-8"))


def as_json(value: Any) -> bytes:
    """It takes a fraction of the memory of the values themselves."""
    return orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)


def packed(page: Json, scripts: Json) -> str:
    """What static/js/unpack.js opens: the `scripts`, and under "page" the page's JSON as a text."""
    data, packing = as_json(page), BytesIO()
    with gzip.GzipFile(fileobj=packing, mode="wb", compresslevel=5, mtime=0) as file:
        file.write(as_json(scripts).removesuffix(b"}") + b',"page":"')
        # JSON holds no other character that a text would have to escape.
        for start in range(0, len(data), PIECE_BYTES):
            piece = data[start : start + PIECE_BYTES]
            file.write(piece.replace(b"\\", b"\\\\").replace(b'"', b'\\"'))
        file.write(b'"}')
    return base64.b64encode(packing.getbuffer()).decode()

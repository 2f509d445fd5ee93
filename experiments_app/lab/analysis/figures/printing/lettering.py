"""The fonts that a figure's text needs, and how much room that text takes."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from matplotlib import font_manager, get_data_path
from matplotlib.ft2font import FT2Font, LoadFlags

from ....core.records import Json
from ...notation import spelled_out
from ...wrapping import Ruler
from ..style import title_of, whole

LARGE, SMALL = 8.0, 7.0  # titles; all else
LEADING = 1.25
OWN_FONT = str(Path(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"))


def fonts_for(characters: Iterable[str]) -> dict[str, Any]:
    """As matplotlib's settings. Its own font has Latin, Greek, Cyrillic and maths."""
    found = {_font_with(character) for character in characters if not character.isspace()}
    paths = [OWN_FONT, *sorted(path for path in found if path and path != OWN_FONT)]
    return {
        "font.family": [*map(_family, paths), "sans-serif"],
        # Publishers dislike Type 3, but matplotlib embeds PostScript outlines soundly in no other.
        "pdf.fonttype": 42 if all(map(_is_truetype, paths)) else 3,
    }


def text(label: object) -> str:
    """A label of Plotly's, whole, and with whatever no font has spelled out."""
    return "".join(map(_printable, whole(label)))


def title(part: Json) -> str:
    return "".join(map(_printable, title_of(part)))


def width(lines: str, size: float = SMALL) -> float:
    return size * max(map(_EMS.width, lines.split("\n")))


def wrapped(lines: str, room: float, size: float = SMALL) -> str:
    return "\n".join(part for line in lines.split("\n") for part in _EMS.lines(line, room / size))


def height(lines: str, size: float = SMALL) -> float:
    return (lines.count("\n") + 1) * size * LEADING


def _printable(character: str) -> str:
    if character.isspace():
        return character if character == "\n" else " "
    return character if _font_with(character) else spelled_out(character)


@cache
def _font(path: str) -> FT2Font:
    return FT2Font(path)


@cache
def _font_with(character: str) -> str | None:
    if not spelled_out(character):  # it has no shape
        return None
    if _font(OWN_FONT).get_char_index(ord(character)):
        return OWN_FONT
    return next((path for path, codes in _installed() if ord(character) in codes), None)


@cache
def _installed() -> list[tuple[str, frozenset[int]]]:
    """One upright font of each family, the best first. Matplotlib's own list may be stale."""
    by_family = {}
    for path in sorted(font_manager.findSystemFonts()):
        try:
            font = FT2Font(path)
        except (OSError, RuntimeError):  # such as coloured emoji, which are bitmaps
            continue
        is_plain = font.style_name in ("Regular", "Book", "Normal", "Roman")
        if is_plain and font.scalable and "lastresort" not in font.postscript_name.lower():
            by_family[font.family_name] = path, frozenset(font.get_charmap())
    names = sorted(by_family, key=lambda n: (not _is_truetype(by_family[n][0]), "Sans" not in n, n))
    return [by_family[name] for name in names]


@cache
def _is_truetype(path: str) -> bool:
    with Path(path).open("rb") as file:
        head = file.read(16)
        if head.startswith(b"ttcf"):  # a collection, which says where its first font begins
            file.seek(int.from_bytes(head[12:]))
            head = file.read(4)
    return not head.startswith(b"OTTO")


@cache
def _family(path: str) -> str:
    font_manager.fontManager.addfont(path)
    return _font(path).family_name


@cache
def _advance(character: str) -> float:
    font = _font(_font_with(character) or OWN_FONT)
    return font.load_char(ord(character), LoadFlags.NO_SCALE).horiAdvance / font.units_per_EM


_EMS = Ruler(_advance)

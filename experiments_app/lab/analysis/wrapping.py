"""Whole text in lines of a given width, for tables and figures alike."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass

WORD = re.compile(r"(?:\[[^\[\]]{1,20}\]|\S| (?==)|(?<==) )+")


def words(text: str) -> list[str]:
    """An equation such as "n = 5" counts as one, and so does an interval in brackets."""
    return WORD.findall(" ".join(unicodedata.normalize("NFC", text).split()))


@dataclass(frozen=True)
class Ruler:
    """Measures in the unit in which `advance` gives a character's width."""

    advance: Callable[[str], float]

    def width(self, text: str) -> float:
        """On one line."""
        return sum(map(self.advance, " ".join(words(text))))

    def lines(self, text: str, room: float) -> list[str]:
        filled: list[str] = []
        for word in words(text):
            for place, piece in enumerate(self.pieces(word, room)):
                if filled and self.width(longer := filled[-1] + " " * (not place) + piece) <= room:
                    filled[-1] = longer
                else:
                    filled.append(piece)
        return filled or [""]

    def pieces(self, word: str, room: float) -> Iterator[str]:
        """A long word in parts that fit, which end at its punctuation where they can."""
        if self.width(word) <= room:
            yield word
            return
        for part in filter(None, re.split(r"(?<=[_,;=/+-])", word)):
            start, taken = 0, 0.0
            for place, character in enumerate(part):
                taken += self.advance(character)
                if taken > room and place > start:
                    yield part[start:place]
                    start, taken = place, self.advance(character)
            yield part[start:]

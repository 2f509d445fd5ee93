"""Estimates, effects and p-values as a results section prints them."""

import unicodedata
from collections.abc import Sequence
from math import floor, isnan, log10
from statistics import median

from ..core.words import UNDEFINED, number
from .runs import ALPHA


def within(value: float, low: float | None = None, high: float | None = None) -> str:
    if low is None or high is None or isnan(low):
        return number(value)
    # All three get the same decimals: three significant digits' worth, less any shared zeros.
    largest = max(abs(low), abs(high))
    places = max(2 - floor(log10(largest)), 0) if largest else 0
    while places and all(f"{each:.{places}f}".endswith("0") for each in (value, low, high)):
        places -= 1
    return f"{value:,.{places}f} [{low:,.{places}f}, {high:,.{places}f}]"


def effect(value: float, low: float, high: float) -> str:
    return UNDEFINED if isnan(value) else f"{value:+z.2f} [{low:+z.2f}, {high:+z.2f}]"


def p_value(p: float) -> str:
    if isnan(p):
        return UNDEFINED
    if p < 0.0001:
        return "< 0.0001"
    # Rounding must not hide on which side of the threshold p falls.
    text = f"{p:.3g}" if 0.04 < p < 0.06 else f"{p:.2g}"
    return f"< {ALPHA}" if p < ALPHA <= float(text) else text


def stated_p(p: float) -> str:
    text = p_value(p)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def even_format(numbers: Sequence[float]) -> str:
    """One format for a column: three significant digits of a typical number, less shared zeros."""
    sizes = [abs(each) for each in numbers if each] or [1]
    places = max(2 - floor(log10(median(sizes))), 0)
    if places > 7 or max(sizes) >= 1e9:
        return "z.2e"
    while places and all(f"{each:.{places}f}".endswith("0") for each in sizes):
        places -= 1
    return f"z,.{places}f"


def even_p(p: float) -> str:
    """With four decimals, for a column. It is never rounded up to the threshold."""
    if p < 0.0001:
        return "< 0.0001"
    return f"{min(p, ALPHA - 0.0001) if p < ALPHA else p:.4f}"


def spelled_out(character: str) -> str:
    """What stands for a character that no font at hand can set, so that names still differ."""
    category = unicodedata.category(character)
    if category in ("Cc", "Cf", "Cs") or "VARIATION SELECTOR" in unicodedata.name(character, ""):
        return ""
    name = unicodedata.name(character, "").lower()
    is_telling = category == "So" and 0 < len(name) <= 8
    return f"[{name}]" if is_telling else f"[U+{ord(character):04X}]"

"""Estimates, effects and p-values as a results section prints them."""

from math import floor, isnan, log10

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

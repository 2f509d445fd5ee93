"""Numbers, counts and lists as people read them."""

from collections.abc import Sequence
from math import isnan

from .records import Metric

UNDEFINED = "–"


def number(value: float | None) -> str:
    """Three significant digits, or all the whole ones."""
    if value is None or isnan(value):
        return UNDEFINED
    return f"{value:,.0f}" if abs(value) >= 99.95 else f"{value:z.3g}"


def plural(count: float, noun: str) -> str:
    return noun if count == 1 else f"{noun}s"


def counted(count: float, noun: str) -> str:
    """As in "1 run" or "1,200 finished runs"."""
    return f"{number(count)} {plural(count, noun)}"


def quantity(value: float | None, metric: Metric) -> str:
    if value is None:
        return UNDEFINED
    is_count = metric.unit.isalpha() and len(metric.unit) > 2
    unit = metric.unit.removesuffix("s") if value == 1 and is_count else metric.unit
    return f"{number(value)} {unit}".strip()


def duration(seconds: float) -> str:
    if seconds < 59.5:
        return f"{max(seconds, 1):.0f} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    if seconds < 48 * 3600:
        return f"{seconds / 3600:.1f} h"
    return f"{seconds / 86400:,.0f} days"


def listed(items: Sequence[str], conjunction: str = "and") -> str:
    return f" {conjunction} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def either(items: Sequence[str]) -> str:
    return listed(items, "or")


def lowered(text: str) -> str:
    """With a small first letter, unless it starts with a name such as "CPG" or "MuJoCo"."""
    first, space, rest = text.partition(" ")
    return f"{first.lower() if first[1:] == first[1:].lower() else first}{space}{rest}"

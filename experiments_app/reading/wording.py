"""Numbers as people read them."""

from ..lab.core.records import Metric


def duration(seconds: float) -> str:
    if seconds < 59.5:
        return f"{max(seconds, 1):.0f} s"
    if seconds < 90 * 60:
        return f"{seconds / 60:.0f} min"
    if seconds < 48 * 3600:
        return f"{seconds / 3600:.1f} h"
    return f"{seconds / 86400:,.0f} days"


def number(value: float | None) -> str:
    if value is None:
        return "–"
    if value == int(value) or abs(value) >= 1000:
        return f"{value:,.0f}"
    return f"{value:.3g}" if abs(value) >= 0.01 else f"{value:.3f}"


def quantity(value: float | None, metric: Metric) -> str:
    is_count = metric.unit.isalpha() and len(metric.unit) > 2
    unit = metric.unit.removesuffix("s") if value == 1 and is_count else metric.unit
    return number(None) if value is None else f"{number(value)} {unit}".strip()


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

"""The numbers behind a figure, as CSV."""

from collections.abc import Iterator
from html import unescape
from typing import Any

from ...core.records import Json
from ...files.spreadsheets import csv_text

BOX = {
    "lowerfence": "lower whisker",
    "q1": "lower quartile",
    "median": "median",
    "q3": "upper quartile",
    "upperfence": "upper whisker",
}


def figure_csv(figure: Json) -> str:
    """A row for each number that is drawn. A figure of final values has no x column."""
    x, y = (
        unescape(figure["layout"][a].get("title", {}).get("text", "")) for a in ("xaxis", "yaxis")
    )
    rows = [["series", "quantity", "run_id", y, x]]
    rows += (row for trace in figure["data"] for row in _rows(trace))
    return csv_text([*row[:3], *([row[4]] if x else []), row[3]] for row in rows)


def _rows(trace: Json) -> Iterator[list[Any]]:
    series, quantity = unescape(trace["meta"]["series"]), trace["meta"]["quantity"]
    if trace["type"] == "box":
        yield from ([series, name, None, trace[key][0], None] for key, name in BOX.items())
        return
    opens = trace.get("customdata") or [[None]] * len(trace["x"])
    for x, y, (run_id, *_) in zip(trace["x"], trace["y"], opens, strict=True):
        if y is not None:
            yield [series, quantity, run_id, y, x]
    if bar := trace.get("error_y"):
        (x,), (y,) = trace["x"], trace["y"]
        for end, value in (("low", y - bar["arrayminus"][0]), ("high", y + bar["array"][0])):
            yield [series, f"{quantity} {end}", None, float(f"{value:.6g}"), x]

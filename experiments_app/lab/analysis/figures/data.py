"""The numbers behind a figure, as CSV."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ...core.records import Json
from ...files.export.columns import RUN
from ...files.spreadsheets import csv_text
from .style import title_of, whole

BOX = {
    "lowerfence": "lower whisker",
    "q1": "lower quartile",
    "median": "median",
    "q3": "upper quartile",
    "upperfence": "upper whisker",
}


class _Row(NamedTuple):
    quantity: str
    x: Any
    y: Any
    shade: Any = None  # what its colour stands for
    run_id: int | None = None
    number: int | None = None  # a robot's
    given: Json = {}  # by heading


def figure_csv(figure: Json) -> str:
    """A row for each number that is drawn. One of a run has its row's key in runs.csv.

    An axis without a title, such as that of a figure of final values, has no column. Where
    places mean nothing, as in a gallery, a trace gives the columns itself, as `meta.values`.
    """
    layout = figure["layout"]
    runs = {
        int(run_id): (whole(condition), replicate)
        for condition, replicates in layout.get("meta", {}).get("runs", ())
        for run_id, replicate in replicates.items()
    }
    traces = [trace for trace in figure["data"] if "meta" in trace]
    drawn = [
        (whole(trace["meta"]["series"]), _named(row, layout))
        for trace in traces
        for row in _rows(trace)
    ]
    titles = {key: axis_title(layout, key) for key in "xy"} | {"shade": shade_title(figure)}
    if "ticktext" in layout.get("xaxis", {}) and not _names(layout["xaxis"]):
        del titles["x"]  # its labels name clusters, and a point's place in one means nothing
    if any(trace["type"] == "heatmap" for trace in traces):
        titles = {key: title or key.replace("shade", "value") for key, title in titles.items()}
    given = dict.fromkeys(key for trace in traces for key in trace["meta"].get("values", ()))
    titles = {} if given else {key: title for key, title in titles.items() if title}
    if any(row.number is not None for _, row in drawn):
        titles["number"] = "number"
    keys = RUN if runs else ()
    rows = (
        [
            *(series, row.quantity, row.run_id),
            *(row.given.get(key) for key in given),
            *(getattr(row, key) for key in titles),
            *runs.get(row.run_id or 0, [None] * len(keys)),
        ]
        for series, row in drawn
    )
    return csv_text(
        [["series", "quantity", "run_id", *map(whole, given), *titles.values(), *keys], *rows]
    )


def axis_title(layout: Json, letter: str) -> str:
    """Panels may leave the title to one among them."""
    titles = (title_of(axis) for key, axis in layout.items() if key.startswith(f"{letter}axis"))
    return next(filter(None, titles), "")


def shade_title(figure: Json) -> str:
    bars = (trace.get("marker", trace).get("colorbar", {}) for trace in figure["data"])
    return next(filter(None, map(title_of, bars)), "")


def _names(axis: Json) -> list[str]:
    """If its places 0, 1, 2… stand for names."""
    labels = axis.get("ticktext", [])
    return labels if axis.get("tickvals") == list(range(len(labels))) else []


def _named(row: _Row, layout: Json) -> _Row:
    def name(axis: str, place: Any) -> Any:
        names = _names(layout.get(axis, {}))
        is_named = place is not None and 0 <= round(place) < len(names)
        return whole(names[round(place)]) if is_named else place

    return row._replace(x=name("xaxis", row.x), y=name("yaxis", row.y))


def _rows(trace: Json) -> Iterator[_Row]:
    quantity = trace["meta"]["quantity"]
    if trace["type"] == "box":
        across = trace.get("orientation") == "h"
        for key, name in BOX.items():
            x, y = (trace[key], trace["y"]) if across else (trace["x"], trace[key])
            yield from (_Row(name, *point) for point in zip(x, y, strict=True))
    elif trace["type"] == "heatmap":
        yield from _cells(trace, quantity)
    elif values := trace["meta"].get("values"):
        for place, row in enumerate(_points(trace, quantity)):
            yield row._replace(given={key: column[place] for key, column in values.items()})
    else:
        yield from _points(trace, quantity)


def _cells(trace: Json, quantity: str) -> Iterator[_Row]:
    for y, values in enumerate(trace["z"]):
        for x, value in enumerate(values):
            if value is not None:
                opens = trace["customdata"][y][x] if "customdata" in trace else None
                yield _Row(quantity, x, y, value, *_address(opens))


def _points(trace: Json, quantity: str) -> Iterator[_Row]:
    count = len(trace["x"])
    opens = trace.get("customdata") or [None] * count
    colours = trace.get("marker", {}).get("color")
    shades = colours if isinstance(colours, list) else [None] * count
    for x, y, shade, address in zip(trace["x"], trace["y"], shades, opens, strict=True):
        if y is not None:
            value = None if isinstance(shade, str) else shade
            yield _Row(quantity, x, y, value, *_address(address))
    if bar := trace.get("error_y"):
        reaches = bar.get("arrayminus", bar["array"]), bar["array"]
        for x, y, down, up in zip(trace["x"], trace["y"], *reaches, strict=True):
            if None not in (y, down, up):
                for end, limit in (("low", y - down), ("high", y + up)):
                    yield _Row(f"{quantity} {end}", x, float(f"{limit:.6g}"))


def _address(customdata: list[Any] | None) -> tuple[int | None, int | None]:
    """The run and the robot that a point opens, as far as it opens any."""
    run_id, number, *_ = [*(customdata or []), None, None]
    return run_id, number

"""A figure's parts, sorted by the pair of axes that they belong to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from ....core.records import Json
from ..style import plain

_OTHER_WAY = {
    one: other
    for x in ("x", "x0", "x1", "xref", "xshift", "error_x")
    for y in [x.replace("x", "y")]
    for one, other in ((x, y), (y, x))
}


@dataclass(frozen=True)
class Plot:
    suffix: str  # as in xaxis2
    title: str
    x: Json
    y: Json
    traces: Sequence[Json]
    shapes: Sequence[Json]
    annotations: Sequence[Json]
    images: Sequence[Json]
    is_turned: bool = False

    @property
    def can_turn(self) -> bool:
        """Boxes and points read as well lying down. Lines and maps do not."""
        return not self.y.get("ticktext") and all(
            trace.get("type") == "box" or trace.get("mode") == "markers" for trace in self.traces
        )

    def turned(self) -> Self:
        """With x down the side, where there is room for long names."""
        ends = self.x.get("range")
        return replace(
            self,
            x=self.y,
            y=self.x | ({"range": ends[::-1]} if ends else {"autorange": "reversed"}),
            traces=[_swapped(trace) | {"orientation": "h"} for trace in self.traces],
            shapes=[_swapped(shape) for shape in self.shapes],
            annotations=[_swapped(note) for note in self.annotations],
            is_turned=True,
        )


def plots(figure: Json) -> list[Plot]:
    layout = figure["layout"]
    numbers = sorted(int(key[5:]) for key in layout if re.fullmatch(r"xaxis\d+", key))
    return [_plot(figure, suffix) for suffix in ("", *map(str, numbers))]


def _plot(figure: Json, suffix: str) -> Plot:
    layout = figure["layout"]

    def own(parts: Sequence[Json], key: str) -> list[Json]:
        return [part for part in parts if re.sub(r"\D", "", part.get(key, "")) == suffix]

    notes = own(layout.get("annotations", ()), "xref")
    titles = [note for note in notes if "domain" in note.get("yref", "") and note["y"] >= 1]
    traces = own(figure["data"], "xaxis")
    return Plot(
        suffix,
        titles[0]["text"] if titles else plain(layout.get("meta", {}).get("panel", "")),
        layout.get(f"xaxis{suffix}", {}),
        layout.get(f"yaxis{suffix}", {}),
        traces,
        [_with_corners(shape) for shape in own(layout.get("shapes", ()), "xref")],
        [note for note in notes if note not in titles and note.get("text", "").strip()],
        own(layout.get("images", ()), "xref"),
    )


def _with_corners(shape: Json) -> Json:
    """Every shape as the lists `x` and `y`. A path has straight sides."""
    if shape["type"] == "path":
        numbers = [float(each) for each in re.findall(r"-?[\d.]+(?:e[+-]?\d+)?", shape["path"])]
        return shape | {"x": numbers[::2], "y": numbers[1::2]}
    return shape | {"x": [shape["x0"], shape["x1"]], "y": [shape["y0"], shape["y1"]]}


def _swapped(part: Json) -> dict[str, Any]:
    return {_OTHER_WAY.get(key, key): value for key, value in part.items()}

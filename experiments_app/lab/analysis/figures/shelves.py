"""SVG pictures in labelled rows, all at one scale. The axes count in the pictures' own unit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor, log10
from typing import NamedTuple
from urllib.parse import quote

from ...core.errors import InputError
from ...core.records import Json
from . import style

MOST_ACROSS = 5  # one column of a paper, where a label then has the room that it needs
MOST_SIDE_BY_SIDE = 3  # shelves in one column
LABEL_HEIGHT, PADDING = 0.058, 0.008  # as shares of a column's width
COLUMN_PIXELS, TITLE_PIXELS = 520, 44  # on a screen, which shows two columns


class Cell(NamedTuple):
    picture: str
    label: str
    value: float | None  # for the figure's CSV
    opens: Sequence[int] = ()  # a run and a robot


class Shelf(NamedTuple):
    title: str
    cells: Sequence[Cell]
    quantity: str  # what their values are


@dataclass(frozen=True)
class _Grid:
    """The room that every cell gets."""

    across: int
    step: float
    picture_height: float
    label_height: float

    @property
    def width(self) -> float:
        return self.across * self.step

    @property
    def pitch(self) -> float:
        return self.picture_height + self.label_height

    def depth(self, shelf: Shelf) -> float:
        return ceil(len(shelf.cells) / self.across) * self.pitch

    def middles(self, shelf: Shelf) -> list[tuple[float, float]]:
        places = (divmod(place, self.across) for place in range(len(shelf.cells)))
        return [
            (self.step * (column + 0.5), -self.pitch * row - self.picture_height / 2)
            for row, column in places
        ]


def shelves(
    shown: Sequence[Shelf], across: int, subject: str, notes: Sequence[str], unit: str = ""
) -> Json:
    """A panel for each shelf. With the pictures' `unit`, the last has a scale bar."""
    sizes = [_size(cell.picture) for shelf in shown for cell in shelf.cells]
    width, height = (max(each) for each in zip(*sizes, strict=True))
    per_column = min(MOST_ACROSS // across, MOST_SIDE_BY_SIDE, len(shown))
    column = width * max(across * per_column, 2)
    grid = _Grid(
        across, column / across / per_column + 2 * PADDING * column, height, LABEL_HEIGHT * column
    )
    depths = [grid.depth(shelf) for shelf in shown]
    depths[-1] += grid.label_height * bool(unit)

    panels = [
        {f"{letter}ref": f"{letter}{k + 1 if k else ''}" for letter in "xy"}
        for k in range(len(shown))
    ]
    pairs = list(zip(shown, panels, strict=True))
    above = TITLE_PIXELS * any(shelf.title for shelf in shown)
    axes, (wide, tall) = _axes(panels, grid.width, depths, per_column, above)
    bar, length = _scale_bar(unit, grid.width, grid.label_height / 2 - depths[-1])
    figure = style.figure(
        [_labels(shelf, grid, panel) for shelf, panel in pairs],
        {},
        {},
        notes,
        images=[
            _image(cell.picture, *middle) | panel
            for shelf, panel in pairs
            for cell, middle in zip(shelf.cells, grid.middles(shelf), strict=True)
        ],
        annotations=[
            *(_title(shelf, panel, 60 // per_column) for shelf, panel in pairs if shelf.title),
            *(note | panels[-1] for note in length),
        ],
        shapes=[shape | panels[-1] for shape in bar],
        showlegend=False,
        hoverdistance=60,  # a click on a picture finds its label
        **axes,
    )
    figure["layout"]["margin"] |= {"l": 0, "r": 0, "b": 0}
    pixels = [wide, tall + figure["layout"]["margin"]["t"]]
    return style.with_meta(figure, subject=subject, across=per_column, pixels=pixels)


def _size(picture: str) -> tuple[float, float]:
    if not (box := re.search(r"viewBox=[\"']([^\"']+)", picture)):
        raise InputError("this study's pictures have no viewBox, so their scale is unknown")
    *_, width, height = map(float, box[1].replace(",", " ").split())
    return width, height


def _axes(
    panels: Sequence[Json], width: float, depths: Sequence[float], per_column: int, above: int
) -> tuple[Json, tuple[int, int]]:
    """Where the panels stand on a screen, and the pixels that they take together."""
    across, panel_pixels = min(2 * per_column, len(panels)), COLUMN_PIXELS // per_column
    heights = [depth * panel_pixels / width for depth in depths]
    rows = [above + max(heights[k : k + across]) for k in range(0, len(panels), across)]
    bare = {"visible": False, "fixedrange": True, "constrain": "domain"}
    axes = {}
    for place, panel in enumerate(panels):
        (row, column), x, y = divmod(place, across), panel["xref"], panel["yref"]
        top = sum(rows[row:]) - above
        axes[f"xaxis{x[1:]}"] = bare | {
            "range": [0, width],
            "domain": [column / across, (column + 1) / across],
            "anchor": y,
        }
        axes[f"yaxis{y[1:]}"] = bare | {
            "range": [-depths[place], 0],
            "domain": [max(top - heights[place], 0) / sum(rows), top / sum(rows)],
            **{"anchor": x, "scaleanchor": x, "constraintoward": "top"},
        }
    return axes, (across * panel_pixels, round(sum(rows)))


def _image(picture: str, x: float, y: float) -> Json:
    width, height = _size(picture)
    return {
        "source": style.SVG_ADDRESS + quote(picture, safe=" =:/,\"'<>"),
        **{"x": x, "y": y, "sizex": width, "sizey": height},
        **{"xanchor": "center", "yanchor": "middle", "layer": "below"},
    }


def _labels(shelf: Shelf, grid: _Grid, panel: Json) -> Json:
    opens, middles = [list(cell.opens) for cell in shelf.cells], grid.middles(shelf)
    values = {style.plain(shelf.quantity): [cell.value for cell in shelf.cells]}
    return {
        **{"type": "scatter", "mode": "text", "xaxis": panel["xref"], "yaxis": panel["yref"]},
        "x": [x for x, _ in middles],
        "y": [y - grid.pitch / 2 for _, y in middles],
        "text": [style.plain(cell.label) for cell in shelf.cells],
        "hoverinfo": "none",
        "meta": style.tag(shelf.title, "picture") | {"values": values},
    } | ({"customdata": opens} if all(opens) else {})


def _title(shelf: Shelf, panel: Json, characters: int) -> Json:
    return {
        "text": style.wrapped(shelf.title, characters, 2),
        **{key: f"{axis} domain" for key, axis in panel.items()},
        **{"x": 0, "y": 1, "xanchor": "left", "yanchor": "bottom"},
        **{"showarrow": False, "align": "left", "font": {"size": 14}},
    }


def _scale_bar(unit: str, width: float, level: float) -> tuple[list[Json], list[Json]]:
    if not unit:
        return [], []
    decade = 10 ** floor(log10(width / 4))
    length = max(each * decade for each in (1, 2, 5) if each * decade <= width / 4)
    ends = {"x0": 0.98 * width - length, "x1": 0.98 * width, "y0": level, "y1": level}
    bar = {"type": "line", "line": {"color": style.NEUTRAL, "width": 3}, **ends}
    words = {"text": f"{length:g} {style.plain(unit)}", "x": ends["x0"], "y": level, "xshift": -5}
    return [bar], [words | {"xanchor": "right", "showarrow": False}]

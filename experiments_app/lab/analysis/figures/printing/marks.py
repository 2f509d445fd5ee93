"""What a layout draws over the traces: shapes, notes and pictures."""

from collections.abc import Iterator
from io import StringIO
from urllib.parse import unquote
from xml.etree import ElementTree

import numpy as np
import svgelements
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Transform, blended_transform_factory

from ....core.records import Json
from .. import style
from . import ink, lettering
from .plot import Plot

ABOVE_TRACES = 3
SHAPES = {"svg", "g", "path", "rect", "circle", "ellipse", "line", "polyline", "polygon"}
THINNEST = 0.12


def mark(axes: Axes, plot: Plot) -> None:
    for shape in plot.shapes:
        frame = _frame(axes, shape)
        line = ink.stroke(shape.get("line", {}))
        axes.add_line(Line2D(shape["x"], shape["y"], transform=frame, zorder=ABOVE_TRACES, **line))
    for note in plot.annotations:
        _annotate(axes, note, is_on_its_side=plot.is_turned and bool(plot.shapes))


def _frame(axes: Axes, part: Json) -> Transform:
    x, y = (axes.transData if _is_of_data(part, letter) else axes.transAxes for letter in "xy")
    return x if x is y else blended_transform_factory(x, y)


def _is_of_data(part: Json, letter: str) -> bool:
    return not part.get(f"{letter}ref", "").endswith(("paper", "domain"))


def _annotate(axes: Axes, note: Json, is_on_its_side: bool) -> None:
    # On a logarithmic axis, Plotly places a note by its logarithm.
    x, y = (
        10 ** note[letter] if scale == "log" and _is_of_data(note, letter) else note[letter]
        for letter, scale in (("x", axes.get_xscale()), ("y", axes.get_yscale()))
    )
    anchors = {"auto": "center", "middle": "center"}
    axes.annotate(
        lettering.text(note["text"]),
        (x, y),
        (ink.points(note.get("xshift", 0)), ink.points(note.get("yshift", 0))),
        xycoords=_frame(axes, note),
        textcoords="offset points",
        ha=anchors.get(side := note.get("xanchor", "auto"), side),
        va=anchors.get(side := note.get("yanchor", "auto"), side),
        rotation=-90 if is_on_its_side else -note.get("textangle", 0),
        annotation_clip=_is_of_data(note, "x") and _is_of_data(note, "y"),
        zorder=ABOVE_TRACES,
    )
    if _is_of_data(note, "x") and _is_of_data(note, "y"):
        axes.update_datalim([(x, y)])


class Picture:
    """An SVG of plain shapes, kept as vectors. It is centred on its `x` and `y`."""

    def __init__(self, axes: Axes, image: Json) -> None:
        root = _plain_svg(image["source"])
        left, top, width, height = map(float, root.attrib.pop("viewBox").replace(",", " ").split())
        self._scale = min(image["sizex"] / width, image["sizey"] / height)
        placed = Affine2D().translate(-left - width / 2, -top - height / 2)
        placed.scale(self._scale, -self._scale).translate(image["x"], image["y"])
        drawing = svgelements.SVG.parse(StringIO(ElementTree.tostring(root, "unicode")))
        shapes = [each for each in drawing.elements() if isinstance(each, svgelements.Shape)]
        self._widths = np.array([shape.stroke_width or 0 for shape in shapes])
        self._paths = PathCollection(
            [placed.transform_path(_path(shape)) for shape in shapes],
            facecolors=[_paint(shape, shape.fill) for shape in shapes],
            edgecolors=[_paint(shape, shape.stroke) for shape in shapes],
            joinstyle="round",
            capstyle="round",
        )
        axes.add_collection(self._paths, autolim=False)

    def fit(self, points_per_unit: float) -> None:
        """Matplotlib gives a stroke's width on paper, and SVG in the picture's own unit."""
        widths = np.clip(self._widths * self._scale * points_per_unit, THINNEST, 20)
        self._paths.set_linewidth(widths.tolist())


def _plain_svg(source: str) -> ElementTree.Element:
    """Without whatever could refer to a file, or repeat itself without end."""
    markup = unquote(source.removeprefix(style.SVG_ADDRESS))
    if not source.startswith(style.SVG_ADDRESS) or "<!DOCTYPE" in markup:
        raise ValueError("a picture is not plain SVG")
    root = ElementTree.fromstring(markup)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element[:] = [child for child in element if child.tag.rpartition("}")[2] in SHAPES]
    for size in ("width", "height"):
        root.attrib.pop(size, None)
    return root


def _paint(shape: svgelements.Shape, colour: svgelements.Color | None) -> ink.Colour:
    if colour is None or colour.value is None:
        return 0, 0, 0, 0
    return ink.colour(colour.hexrgb, colour.opacity * float(shape.values.get("opacity", 1)))


def _path(shape: svgelements.Shape) -> Path:
    steps = list(_steps(shape))
    points = np.array([(point.x, point.y) for _, point in steps]).reshape(-1, 2)
    return Path(points, [code for code, _ in steps])


def _steps(shape: svgelements.Shape) -> Iterator[tuple[np.uint8, svgelements.Point]]:
    straight = {svgelements.Move: Path.MOVETO, svgelements.Close: Path.CLOSEPOLY}
    for segment in shape.segments():
        if isinstance(segment, svgelements.QuadraticBezier):
            yield from ((Path.CURVE3, point) for point in (segment.control, segment.end))
        elif isinstance(segment, svgelements.Curve):
            is_arc = isinstance(segment, svgelements.Arc)
            for curve in segment.as_cubic_curves() if is_arc else [segment]:
                yield from ((Path.CURVE4, p) for p in (curve.control1, curve.control2, curve.end))
        else:
            yield straight.get(type(segment), Path.LINETO), segment.end

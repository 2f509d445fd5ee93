"""A walker's boxes in three dimensions. The colours hold up on light and dark pages alike.

The unit is always the millimetre, so pictures can share a scale.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from ...physics.robot import Floats
from ..body.phenotype import Phenotype
from .projection import ELEVATION, Polygon, Solids, View
from .scene import sideways_hinges

# Fill and outline.
COLOURS = {
    "core": ("#f4b63f", "#a8720a"),
    "brick": ("#4b8fe2", "#24589b"),
    "hinge": ("#e5584f", "#9c2a23"),
    "sideways": ("#f29bc1", "#b04c79"),
    "sensor": ("#3fc1a0", "#1b7c64"),
}
SIDE_SHADES = (0.35, 0.7)  # how far the two sides in view go from the fill to the outline
SHADOW_OPACITY = 0.14
# Degrees clockwise from the robot's front, for a view of its side and of its front.
FROM_THE_SIDE, FROM_THE_FRONT = 60, 30
STEEP = 60  # degrees above the ground, from where a brick hides little of the hinge behind it
SMALLEST_FRAME = (260, 180)  # mm, so that a bare core does not look like a giant
MARGIN = 1.08
MM_PER_M = 1000
# On the core, in its own edges. It points ahead.
ARROW = np.array([(0, 0.3, 0.5), (0.21, -0.21, 0.5), (0, -0.09, 0.5), (-0.21, -0.21, 0.5)])


class Face(NamedTuple):
    points: Polygon
    fill: str
    outline: str = ""
    opacity: float = 1.0
    module: int | None = None  # a shadow has none


def picture(
    walker: Phenotype,
    numbered: bool = False,
    *,
    frame: tuple[float, float] | None = None,
    from_behind: bool = False,
) -> str:
    """At rest, as SVG, in a `frame` of so many millimetres or else in one that fits.

    A `numbered` one is for pointing at: it is seen from higher up, and names each module's group.
    """
    drawn = faces(walker, from_behind, STEEP if numbered else ELEVATION)
    reach = np.abs([point for face in drawn for point in face.points]).max(axis=0)
    width, height = frame or np.maximum(2 * MARGIN * reach, SMALLEST_FRAME)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="A walker" '
        f'viewBox="{-width / 2:.0f} {-height / 2:.0f} {width:.0f} {height:.0f}" '
        f'stroke-linejoin="round">{markup(drawn, numbered)}</svg>'
    )


def faces(walker: Phenotype, from_behind: bool = False, elevation: float = ELEVATION) -> list[Face]:
    """At rest and centred, in the order to paint them: the shadow, then module by module."""
    boxes = walker.robot.boxes
    centres, sizes = MM_PER_M * np.array([(box.centre, box.size) for box in boxes]).swapaxes(0, 1)
    owners = np.array([box.module for box in boxes])
    low, high = np.full((2, len(walker.body), 3), [[[np.inf]], [[-np.inf]]])
    np.minimum.at(low, owners, centres - sizes / 2)
    np.maximum.at(high, owners, centres + sizes / 2)
    below = np.minimum(low, (np.inf, np.inf, low[:, 2].min()))  # on the ground under each module

    # Pictures hang in wide frames, so a body shows its longer side.
    across, along, _ = high.max(axis=0) - low.min(axis=0)
    bearing = FROM_THE_SIDE if along >= across else FROM_THE_FRONT
    view = View.from_bearing(bearing + 180 * from_behind, elevation)
    middle = view.middle(Solids.upright((below + high) / 2, high - below))

    flat = (high - low) * (1, 1, 0)
    footprints = view.sides(Solids.upright(below + flat / 2 - middle, flat))
    shadow = [Face(top, "#000000", opacity=SHADOW_OPACITY) for top, *_ in footprints]
    rank = np.argsort(view.back_to_front(Solids.upright((low + high) / 2, high - low)))
    order = np.lexsort((centres @ view.to_viewer, rank[owners])).tolist()
    return [*shadow, *_painted(walker, Solids.upright(centres - middle, sizes), view, order)]


def posed_faces(
    walker: Phenotype, centres: Floats, rotations: Floats, bearing: float = FROM_THE_SIDE
) -> list[Face]:
    """With each box at its centre in metres, and turned from rest. Nothing is centred."""
    sizes = MM_PER_M * np.array([box.size for box in walker.robot.boxes])
    solids = Solids(MM_PER_M * centres, sizes, rotations.swapaxes(1, 2))
    view = View.from_bearing(bearing)
    return list(_painted(walker, solids, view, view.back_to_front(solids)))


def markup(drawn: Iterable[Face], numbered: bool = False) -> str:
    """SVG elements. If `numbered`, each group says which module it is."""
    runs = groupby(drawn, key=lambda face: face.module)
    return "".join(_group(list(own), numbered) for _, own in runs)


def _painted(walker: Phenotype, solids: Solids, view: View, order: Sequence[int]) -> Iterator[Face]:
    sides, sideways = view.sides(solids), sideways_hinges(walker)
    for box in order:
        module = walker.robot.boxes[box].module
        *fills, outline = _shades("sideways" if module in sideways else walker.body[module].type)
        for points, fill in zip(sides[box], fills, strict=True):
            yield Face(points, fill, outline, module=module)
        if module == 0 and solids.axes[box, 2] @ view.to_viewer > 0:
            arrow = view.points(solids.centres[box] + ARROW @ solids.edges[box])
            yield Face([(x, y) for x, y in arrow], fills[-1], outline, module=module)


@cache
def _shades(kind: str) -> tuple[str, ...]:
    """Of the top, the two sides and the outline."""
    fill, outline = (bytes.fromhex(colour[1:]) for colour in COLOURS[kind])
    return tuple(
        "#" + bytes(round(a + (b - a) * share) for a, b in zip(fill, outline, strict=True)).hex()
        for share in (0, *SIDE_SHADES, 1)
    )


def _group(own: list[Face], numbered: bool) -> str:
    _, fill, outline, opacity, module = own[0]
    if module is None:  # one path, so that the shadow is no darker where its pieces overlap
        steps = "".join(_path(face.points) for face in own)
        return f'<path d="{steps}" fill="{fill}" opacity="{opacity}"/>'
    number = f' data-module="{module}"' if numbered else ""
    fills = ("" if face.fill == fill else f' fill="{face.fill}"' for face in own)
    paths = (f'<path d="{_path(f.points)}"{each}/>' for f, each in zip(own, fills, strict=True))
    return f'<g{number} fill="{fill}" stroke="{outline}">{"".join(paths)}</g>'


def _path(points: Polygon) -> str:
    steps = " ".join(f"{x - a} {y - b}" for (a, b), (x, y) in pairwise(points))
    return f"M{points[0][0]} {points[0][1]}l{steps}z".replace(" -", "-")

"""A walker from above, as SVG. Its colours hold up on light and dark pages alike."""

import numpy as np

from ..body.phenotype import Phenotype
from .scene import SceneBox, scene_boxes

# Fill and outline.
COLOURS = {
    "core": ("#f4b63f", "#a8720a"),
    "brick": ("#4b8fe2", "#24589b"),
    "hinge": ("#e5584f", "#9c2a23"),
    "sideways": ("#f29bc1", "#b04c79"),
    "sensor": ("#3fc1a0", "#1b7c64"),
}
SMALLEST_VIEW = 260  # mm, so that a bare core does not look like a giant
MARGIN = 1.1


def picture(walker: Phenotype, numbered: bool = False) -> str:
    """If `numbered`, each rectangle says which module it is part of."""
    low, high = (1000 * corner[:2] for corner in walker.robot.bounds())
    across, along = np.maximum(MARGIN * (high - low), SMALLEST_VIEW)
    x, y = (low + high) / 2
    # Pictures hang in wide frames, so a long body lies on its side.
    turn, width, height = (90, along, across) if along > across else (0, across, along)
    lowest_first = sorted(scene_boxes(walker), key=lambda box: box["size"][2])
    rectangles = "".join(_rectangle(box, numbered) for box in lowest_first)
    # The arrow on the core points to the robot's front.
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="A walker from above" '
        f'viewBox="{-width / 2:.0f} {-height / 2:.0f} {width:.0f} {height:.0f}">'
        f'<g transform="rotate({turn}) translate({-x:.0f} {y:.0f})" '
        f'stroke-width="2" stroke-linejoin="round">{rectangles}'
        f'<path d="M0-24 18 18 0 8-18 18Z" fill="{COLOURS["core"][1]}" opacity=".55"/></g></svg>'
    )


def _rectangle(box: SceneBox, numbered: bool) -> str:
    x, y, width, height = (1000 * value for value in (*box["centre"][:2], *box["size"][:2]))
    fill, outline = COLOURS["sideways" if box["sideways"] else box["type"]]
    number = f' data-module="{box["module"]}"' if numbered else ""
    return (
        f'<rect{number} x="{x - width / 2:.1f}" y="{-y - height / 2:.1f}" width="{width:.1f}" '
        f'height="{height:.1f}" rx="{min(width, height) / 8:.0f}" '
        f'fill="{fill}" stroke="{outline}"/>'
    )

"""A gripper as a small SVG: holding the large disc on one side and the small one on the other."""

from ..core.records import Json
from .arm import DISC_RADIUS, DISC_X, PARENTS
from .genome import to_gripper
from .gripper import Rules
from .report import attempts

# The paper's hues, in middle tones that show on both light and dark pages.
GREY, BLUE = "#7d8899", "#3b8fe0"
SEGMENT_COLOURS = (GREY, GREY, GREY, "#c9432f", "#12866a", "#f0795b", "#35bd96")
SHOWN = (3, 0)  # small on the left, then large on the right
MARGIN = 0.45


def _pose(attempt: Json) -> str:
    ends, disc = [*attempt["ends"], (0, 0)], attempt["disc"]  # a parent of -1 finds the base
    x, radius = DISC_X[disc], DISC_RADIUS[disc]
    shapes = [
        f'<circle cx="{x}" cy="{-radius}" r="{radius}" fill="{BLUE}" fill-opacity=".3" '
        f'stroke="{BLUE}" stroke-width=".05"/>'
    ]
    for segment, (parent, colour) in enumerate(zip(PARENTS, SEGMENT_COLOURS, strict=True)):
        (x1, y1), (x2, y2) = ends[parent], ends[segment]
        shapes.append(
            f'<path d="M{x1:.2f} {-y1:.2f}L{x2:.2f} {-y2:.2f}" stroke="{colour}" '
            f'stroke-width="{0.2 if colour == GREY else 0.15}"/>'
        )
    shapes += (f'<circle cx="{x:.2f}" cy="{-y:.2f}" r=".05" fill="#fff"/>' for x, y in ends[:5])
    return "".join(shapes)


def draw(genome: Json, rules: Rules) -> str:
    tried = list(attempts(to_gripper(genome), rules))
    points = [(3.5, 2.0), (-3.5, 0.0), *(end for disc in SHOWN for end in tried[disc]["ends"])]
    xs, ys = zip(*points, strict=True)
    left, top = min(xs) - MARGIN, -max(ys) - MARGIN
    width, height = max(xs) + MARGIN - left, MARGIN - min(ys) - top
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="A gripper" '
        f'viewBox="{left:.2f} {top:.2f} {width:.2f} {height:.2f}" stroke-linecap="round">'
        f'<path d="M{left:.2f} 0h{width:.2f}" stroke="{GREY}" stroke-width=".04" opacity=".6"/>'
        f'<g opacity=".7">{_pose(tried[SHOWN[0]])}</g>{_pose(tried[SHOWN[1]])}'
        f'<circle r=".24" fill="{GREY}"/><circle r=".08" fill="#fff"/></svg>'
    )

"""Boxes as a viewer sees them from above at an angle, with no perspective. Lengths are in mm."""

import math
from typing import NamedTuple, Self

import numpy as np

from ...physics.robot import Floats

ELEVATION = 40  # degrees

Point = tuple[int, int]  # to the right and down
Polygon = list[Point]


class Solids(NamedTuple):
    centres: Floats  # (boxes, 3)
    sizes: Floats  # (boxes, 3): whole edges
    axes: Floats  # (boxes, 3, 3): a row for the direction of each edge

    @classmethod
    def upright(cls, centres: Floats, sizes: Floats) -> Self:
        return cls(centres, sizes, np.broadcast_to(np.eye(3), (len(centres), 3, 3)))

    @property
    def edges(self) -> Floats:
        return self.sizes[..., None] * self.axes

    def gaps(self, directions: Floats) -> Floats:
        """(i, j, k): between boxes i and j, along direction k of box i. Overlap is negative."""
        middles = np.einsum("ikx,jx->ijk", directions, self.centres)
        halves = np.abs(np.einsum("ikx,jex->ijke", directions, self.edges)).sum(axis=3) / 2
        own = np.arange(len(self.centres))
        return np.abs(middles - middles[own, own, None]) - halves - halves[own, own, None]


class View(NamedTuple):
    to_page: Floats  # (3, 2)
    to_viewer: Floats  # (3,)

    @classmethod
    def from_bearing(cls, degrees: float, elevation: float = ELEVATION) -> Self:
        """The viewer stands so far clockwise from +y."""
        sin, cos = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
        rise, run = math.sin(math.radians(elevation)), math.cos(math.radians(elevation))
        to_page = np.array([(-cos, sin * rise), (sin, cos * rise), (0, -run)])
        return cls(to_page, np.array([sin * run, cos * run, rise]))

    def points(self, vectors: Floats) -> list:
        return np.rint(vectors @ self.to_page).astype(int).tolist()

    def middle(self, solids: Solids) -> Floats:
        """A point that is seen in the middle of them."""
        centres = solids.centres @ self.to_page
        halves = np.abs(solids.edges @ self.to_page).sum(axis=1) / 2
        return self.to_page @ ((centres - halves).min(axis=0) + (centres + halves).max(axis=0)) / 2

    def sides(self, solids: Solids) -> list[list[Polygon]]:
        """The three faces in view of each box, from the best lit to the worst."""
        outward = np.where(solids.axes @ self.to_viewer < 0, -1, 1)[..., None]
        corners = self.points(solids.centres + (outward * solids.edges).sum(axis=1) / 2)
        spokes = self.points(-outward * solids.edges)  # the edges that meet in the nearest corner
        light = np.array([0, 0, 3]) - self.to_page[:, 0]  # from high up on the viewer's left
        orders = np.argsort(-(outward * solids.axes) @ light).tolist()
        return [
            [_parallelogram(corner, own[axis - 1], own[axis - 2]) for axis in order]
            for corner, own, order in zip(corners, spokes, orders, strict=True)
        ]

    def back_to_front(self, solids: Solids) -> list[int]:
        """An order of boxes in which none comes after one that hides part of it.

        Depth will not do: a small box can be nearer than a large one's centre, and yet behind it.
        """
        # On the page a box is a hexagon. Two meet unless a line along one of the edges parts them.
        meet = (solids.gaps(np.cross(solids.axes, self.to_viewer)) < 0).all(axis=2)
        # Of the face that parts two boxes best, the one on the viewer's side is in front.
        gaps = solids.gaps(solids.axes)
        widest, own = gaps.max(axis=2), np.arange(len(gaps))
        normals = solids.axes[own[:, None], gaps.argmax(axis=2)]
        apart = solids.centres[:, None] - solids.centres
        lead = (apart * normals).sum(axis=2) * (normals @ self.to_viewer)
        hides = meet & meet.T & np.where(widest >= widest.T, lead > 0, lead.T < 0)

        order: list[int] = []
        seen: set[int] = set()

        def paint(box: int) -> None:
            if box not in seen:
                seen.add(box)
                for hidden in np.flatnonzero(hides[box]).tolist():
                    paint(hidden)
                order.append(box)

        for box in np.argsort(solids.centres @ self.to_viewer, kind="stable").tolist():
            paint(box)
        return order


def _parallelogram(corner: Point, first: Point, second: Point) -> Polygon:
    (x, y), (a, b), (c, d) = corner, first, second
    return [(x, y), (x + a, y + b), (x + a + c, y + b + d), (x + c, y + d)]

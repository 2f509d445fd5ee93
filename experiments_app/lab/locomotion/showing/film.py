"""Stills of a walk, posed from its recording. This needs no physics."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from ...core.errors import InputError
from ...core.film import Film
from ...core.records import Json
from ...physics.robot import Floats
from ..body.phenotype import Phenotype
from .picture import MM_PER_M, SHADOW_OPACITY, Face, markup, posed_faces
from .projection import View
from .trajectory import TRACKS, read_replay

SHORTEST_CYCLE, LONGEST_CYCLE = 0.3, 10.0  # seconds
GRID_MM = 100
MARGIN = 1.12
WIDEST_SHOT = 1.5  # times the body's own width; beyond that, the camera follows it
GROUND = "#8a93a3"
CORNERS = np.array(list(product((-0.5, 0.5), repeat=3)))


def film(walker: Phenotype, replay: Json) -> Film:
    if not replay["recording"]:
        raise InputError(f"There is no walk to show. {replay['note']}".strip())
    walk = Walk(walker, replay)
    names = ["Core", *(f"{m.type.title()} {k}" for k, m in enumerate(walker.body) if k)]
    tracked = "positions" if replay.get("tracked_point") == "core" else "path"
    return Film(
        walk.times,
        walk.cycle(),
        walk.stills,
        path=walk.tracks[tracked][:, :2],
        course=[replay["target"]] if replay.get("target") else replay.get("waypoints", []),
        angles={names[k]: np.degrees(walk.columns[f"angle_{k}"]) for k in walker.hinges},
        contacts={name: walk.columns[f"contact_{k}"] for k, name in enumerate(names)},
    )


class Walk:
    def __init__(self, walker: Phenotype, replay: Json) -> None:
        self.walker = walker
        self.columns = columns = read_replay(replay).columns
        self.times = columns["time"]
        names = TRACKS | {"angles": [f"angle_{module}" for module in walker.hinges]}
        self.tracks = {
            key: np.reshape([columns[name] for name in own], (len(own), len(self.times))).T
            for key, own in names.items()
        }

    def cycle(self) -> tuple[float, float]:
        """The period with which the hinges swing most, in the middle of the trial."""
        seconds, angles = self.times[-1], self.tracks["angles"]
        length = 16 * len(angles)  # padded, for finer steps between frequencies
        power = (np.abs(np.fft.rfft(angles - angles.mean(axis=0), length, axis=0)) ** 2).sum(axis=1)
        frequencies = np.fft.rfftfreq(length, self.times[1])
        power *= (frequencies >= 1 / min(LONGEST_CYCLE, seconds)) & (
            frequencies <= 1 / SHORTEST_CYCLE
        )
        period = 1 / frequencies[power.argmax()] if power.any() else seconds
        start = np.floor((seconds - period) / 2)
        return float(start), float(min(round(start + period, 2), seconds))

    def pose(self, seconds: float) -> tuple[Floats, Floats]:
        """Each box's centre, and its rotation from rest."""
        from scipy.spatial.transform import Rotation, Slerp

        def now(key: str) -> Floats:
            return np.array([np.interp(seconds, self.times, each) for each in self.tracks[key].T])

        turning = Slerp(self.times, Rotation.from_quat(self.tracks["rotations"]))
        links = [(turning(min(seconds, self.times[-1])).as_matrix(), now("positions"))]
        for hinge, angle in zip(self.walker.robot.hinges, now("angles"), strict=True):
            turn, shift = links[hinge.parent]
            own = Rotation.from_rotvec(angle * np.array(hinge.axis)).as_matrix()
            links.append((turn @ own, shift + turn @ (hinge.pivot - own @ hinge.pivot)))
        boxes = self.walker.robot.boxes
        centres = [links[box.link][0] @ box.centre + links[box.link][1] for box in boxes]
        return np.array(centres), np.array([links[box.link][0] for box in boxes])

    def stills(self, moments: Sequence[float]) -> tuple[list[str], str]:
        east, north, _ = self.tracks["path"][-1] - self.tracks["path"][0]
        bearing = float(np.degrees(np.arctan2(north, -east)))  # so that it walks to the right
        view = View.from_bearing(bearing)
        poses = [self.pose(moment) for moment in moments]
        frames = [
            [*self._shadow(*pose, view), *posed_faces(self.walker, *pose, bearing)]
            for pose in poses
        ]
        points = [np.concatenate([face.points for face in faces]) for faces in frames]
        low, high = (np.array([end(each, axis=0) for each in points]) for end in (np.min, np.max))
        body, scene = (high - low).max(axis=0), high.max(axis=0) - low.min(axis=0)
        follows = scene.max() > WIDEST_SHOT * body.max()
        size = MARGIN * (body if follows else scene)
        middles = (low + high) / 2 if follows else [low.min(axis=0) + scene / 2] * len(frames)
        pictures = [
            _still(faces, middle - size / 2, size, view)
            for faces, middle in zip(frames, middles, strict=True)
        ]
        camera = "follows it" if follows else "stands still"
        return pictures, (
            f"Over the trial it moves to the right; the camera {camera}. "
            f"The ground is drawn level, with dots {GRID_MM // 10} cm apart."
        )

    def _shadow(self, centres: Floats, rotations: Floats, view: View) -> Iterator[Face]:
        from scipy.spatial import ConvexHull

        for box, centre, rotation in zip(self.walker.robot.boxes, centres, rotations, strict=True):
            corners = MM_PER_M * (centre + (CORNERS * box.size) @ rotation.T) * (1, 1, 0)
            outline = view.points(corners[ConvexHull(corners[:, :2]).vertices])
            yield Face([(x, y) for x, y in outline], "#000000", opacity=SHADOW_OPACITY)


def _still(faces: Sequence[Face], corner: Floats, size: Floats, view: View) -> str:
    (left, top), (width, height) = corner.round(), size.round()
    frame = f'x="{left:.0f}" y="{top:.0f}" width="{width:.0f}" height="{height:.0f}"'
    radius = max(round(width / 130), 2)
    dots = "".join(
        f"M{x - radius} {y}l{radius} {radius} {radius}-{radius}-{radius}-{radius}z"
        for x, y in _dots(corner + radius, size - 2 * radius, view)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" stroke-linejoin="round" '
        f'viewBox="{left:.0f} {top:.0f} {width:.0f} {height:.0f}">'
        f'<rect {frame} fill="{GROUND}" opacity=".1"/><path d="{dots}" fill="{GROUND}"/>'
        f"{markup(faces)}</svg>"
    )


def _dots(corner: Floats, size: Floats, view: View) -> list[list[int]]:
    """Where the ground's grid is seen within a frame."""
    to_page = GRID_MM * view.to_page[:2]
    reached = (corner + size * list(product((0, 1), repeat=2))) @ np.linalg.inv(to_page)
    spans = (np.arange(np.floor(each.min()), each.max() + 1) for each in reached.T)
    dots = np.array(list(product(*spans))) @ to_page
    return dots[((dots >= corner) & (dots <= corner + size)).all(axis=1)].astype(int).tolist()

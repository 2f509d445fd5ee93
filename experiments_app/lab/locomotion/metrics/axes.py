"""Robot metrics as the axes of a map: what each one spans, and which cannot be used."""

import math
from collections.abc import Callable, Iterator, Mapping
from difflib import get_close_matches
from typing import Any, NamedTuple

from ...core.composed import ComposedSettings
from ...core.errors import InputError, Problem
from ...core.maps import Axis, Grid
from ...core.records import Json, Metric
from ...search.selections.mapping import MapSelection
from ...search.selections.selection import SELECTIONS, Selection
from ..body.kits import Kit
from .metric import METRICS, BirthMetric, PerRobotMetric, further_metric
from .standard import BODY_METRICS, MEASURES_3D, ROBOT_METRICS

KEYS = ("map_x", "map_y")


class Span(NamedTuple):
    usual: tuple[float, float] | None
    is_count: bool = False


# A change here changes results, so raise the version of the selections that keep a map with it.
# The metrics that are not listed are shares, from 0 to 1.
AMOUNTS = {
    "speed": (0, 10),
    "fitness": (0, 10),
    "speed_before": (0, 10),
    "learning_delta": (0, 5),
}
# The least, the most that is usual, and the most that a body of a given size can have.
COUNTS: Mapping[str, tuple[int, int, Callable[[int], float]]] = {
    "size": (1, 30, lambda size: size),
    **dict.fromkeys(("width", "height", "width_3d", "depth"), (1, 10, lambda size: size)),
    "height_3d": (1, 5, lambda size: size),
    "extremities": (1, 8, lambda size: size - 1 - max(0, (size - 3) // 3)),
    "extensiveness": (0, 19, lambda size: size - 2),
    "branching_modules_count": (0, 4, lambda size: (size - 2) // 3),
    **dict.fromkeys(("hinge_count", "active_hinges_count"), (0, 19, lambda size: size - 1)),
    "brick_count": (0, 9, lambda size: size - 1),
    "touch_sensor_count": (0, 9, lambda size: 2 * size + 2),
    "age": (0, 49, lambda size: math.inf),
}
OF_GAITS = ("straightness", "balance")
OF_LEARNING = ("speed_before", "learning_delta")
OF_SENSORS = ("sensors", "touch_sensor_count")


def choices() -> dict[str, str]:
    return {key: metric.label for key, metric in _robot_metrics().items()}


def fitted(selection: Selection, settings: ComposedSettings) -> Selection:
    """With its grid, if it keeps a map. May raise `InputError`."""
    if not isinstance(selection, MapSelection):
        return selection
    axes, faults = [], []
    for key in KEYS:
        try:
            axes.append(_axis(selection, key, vars(settings)["max_modules"]))
        except InputError as error:
            faults += error.problems
    if faults:
        raise InputError(faults)
    return selection.on(Grid(*axes))


def implied(values: Mapping[str, Any]) -> Json:
    """The defaults beside settings as they were typed: where the body is fixed, a map of gaits."""
    is_fixed = _name(values.get("body", "evolved")) != "evolved"
    return dict(zip(KEYS, OF_GAITS, strict=True)) if is_fixed and _keeps_a_map(values) else {}


def recording_them(values: Json) -> Json:
    """Settings as they were typed, with any further metric that spans their map among `metrics`."""
    listed = values.get("metrics", ())
    if not (_keeps_a_map(values) and isinstance(listed, list | tuple)):
        return values
    axes = dict.fromkeys(_name(values.get(key)) for key in KEYS)
    lacking = [key for key in axes if key in _further() and key not in listed]
    return values | {"metrics": [*listed, *lacking]} if lacking else values


def problems(settings: ComposedSettings, kit: Kit, are_bodies_flat: bool) -> list[Problem]:
    """What keeps the chosen selection from working under the other settings."""
    values = vars(settings)
    try:
        selection = settings.part(SELECTIONS, values["selection"])
    except InputError:
        return []  # as for any part, that has been reported
    try:
        selection = fitted(selection, settings)
    except InputError as error:
        return error.problems
    found = list(selection.conflicts(values))
    if isinstance(selection, MapSelection):
        found += _useless_axes(selection.grid, _constants(values, kit, are_bodies_flat))
    return found


def _axis(selection: MapSelection, setting: str, largest_body: int) -> Axis:
    key, known = _name(getattr(selection, setting)), _robot_metrics()
    if key not in known:
        nearest = get_close_matches(key, known, 1)
        hint = f"; the nearest is {nearest[0]}" if nearest else ""
        raise InputError([Problem((setting,), f"robots have no metric “{key}”{hint}")])
    usual, is_count = _span(key, largest_body)
    ends = getattr(selection, f"{setting}_range") or usual
    if ends and len(ends) == 2 and 0 < ends[1] - ends[0] < math.inf:
        return Axis.over(known[key], ends[0], ends[1], selection.map_bins, is_count)
    lacking = f"is needed, since “{known[key].label}” has no usual range"
    fault = "should be two numbers, the lower first" if ends else lacking
    raise InputError([Problem((f"{setting}_range",), fault)])


def _span(key: str, largest_body: int) -> Span:
    if part := _further().get(key):
        return Span(part.usual_range, part.is_count)
    if key in COUNTS:
        least, usual, most = COUNTS[key]
        return Span((least, max(least + 1, min(usual, most(largest_body)))), is_count=True)
    return Span(AMOUNTS.get(key, (0, 1)))


def _useless_axes(grid: Grid, constants: Mapping[str, str]) -> Iterator[Problem]:
    """Those along which no two robots can differ."""
    for setting, axis in zip(KEYS, grid, strict=True):
        if axis.bins < 2:
            yield Problem((f"{setting}_range",), "should hold at least two whole numbers")
        elif cause := constants.get(axis.metric.key):
            yield Problem((setting,), f"“{axis.metric.label}” cannot span a map, since {cause}")
    if grid.x.metric == grid.y.metric:
        yield Problem((KEYS[1],), "should differ from the map's other metric")


def _constants(settings: Mapping[str, Any], kit: Kit, are_bodies_flat: bool) -> dict[str, str]:
    """The metrics that are the same for all robots, each with the cause."""
    found = {"height_3d": "these bodies are flat"} if are_bodies_flat else {}
    if "sensor" not in kit.pieces:
        found |= dict.fromkeys(OF_SENSORS, "this kit has no sensors")
    if not settings["learning_trials"]:
        found |= dict.fromkeys(OF_LEARNING, "these robots do not learn")
    if settings["body"] != "evolved":
        of_bodies = [metric.key for metric in (*BODY_METRICS, *MEASURES_3D)]
        of_bodies += (name for name, part in _further().items() if issubclass(part, BirthMetric))
        cause = "the body is fixed; choose a metric of the gait, such as straightness or balance"
        found |= dict.fromkeys(of_bodies, cause)
    return found


def _robot_metrics() -> dict[str, Metric]:
    further = (further_metric(name, part) for name, part in _further().items())
    return {metric.key: metric for metric in (*ROBOT_METRICS, *further)}


def _further() -> dict[str, type[PerRobotMetric]]:
    parts = METRICS.working().items()
    return {name: part for name, part in parts if issubclass(part, PerRobotMetric)}


def _keeps_a_map(values: Mapping[str, Any]) -> bool:
    selection = SELECTIONS.working().get(_name(values.get("selection")))
    return selection is not None and issubclass(selection, MapSelection)


def _name(typed: Any) -> str:
    return typed.strip().lower() if isinstance(typed, str) else ""

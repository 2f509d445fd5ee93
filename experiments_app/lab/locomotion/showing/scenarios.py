"""What walkers can be tested on: a request, and the columns that it stands for."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic import Field, field_validator

from ...core.errors import InputError, Problem
from ...core.records import Json
from ...core.settings import StrictModel
from ...core.transferring import Scenario
from ...core.words import counted
from ...physics.engine import ENGINES
from ..settings import LocomotionSettings

MAX_VALUES = 20  # of one key
OF_TERRAIN = {"flat": (), "tilted": ("tilt_degrees",), "rough": ("bump_height", "terrain_seed")}
GROUND = ("terrain", "tilt_degrees", "bump_height", "terrain_seed")
OTHERS = ("friction", "engine", "trial_seconds")


class Request(StrictModel):
    """Each value makes a column, but the terrain seeds share one."""

    terrain: list[Any] = Field([], max_length=MAX_VALUES)
    tilt_degrees: list[Any] = Field([], max_length=MAX_VALUES)
    bump_height: list[Any] = Field([], max_length=MAX_VALUES)
    terrain_seed: list[Any] = Field([], max_length=MAX_VALUES)
    friction: list[Any] = Field([], max_length=MAX_VALUES)
    engine: list[Any] = Field([], max_length=MAX_VALUES)
    trial_seconds: list[Any] = Field([], max_length=MAX_VALUES)
    damage: bool = False

    @field_validator(*GROUND, *OTHERS, mode="before")
    @classmethod
    def _one_is_a_list(cls, value: Any) -> Any:
        return value if isinstance(value, list | tuple | range) else [value]

    @field_validator("damage", mode="before")
    @classmethod
    def _is_ticked(cls, value: Any) -> Any:
        return value[0] if isinstance(value, list) and len(value) == 1 else value

    def values(self, key: str) -> list[Any]:
        """Each once, in its setting's type and within its limits."""
        found = []
        for value in getattr(self, key):
            # With the most grip, no tilt is refused for the sake of the default friction.
            sound, problems = LocomotionSettings.sift({"friction": 2, key: value})
            if key not in sound:
                raise InputError(Problem((key,), f"“{value!s:.20}” {p.message}") for p in problems)
            found.append(LocomotionSettings.as_stored(key, sound[key]))
        return list(dict.fromkeys(found))


def scenarios(conditions: Sequence[LocomotionSettings], asked: Mapping[str, Any]) -> list[Scenario]:
    request = Request.parse(asked)
    found = [Scenario(label, {"": ground}) for label, ground in _grounds(conditions, request)]
    if seeds := request.values("terrain_seed"):
        for height in request.values("bump_height") or _heights(conditions):
            rough = {"terrain": "rough", "bump_height": height}
            variants = {f"seed {seed}": rough | {"terrain_seed": seed} for seed in seeds}
            which = counted(len(seeds), "seed") if len(seeds) > 1 else next(iter(variants))
            found.append(Scenario(f"Rough {height:g} cm, {which}", variants))
    for key in OTHERS:
        found += (Scenario(_label(key, each), {"": {key: each}}) for each in request.values(key))
    if request.damage:
        found.append(Scenario("One hinge frozen", {"": {}}, damages=True))
    return list({scenario.label: scenario for scenario in found}.values())


def _grounds(
    conditions: Sequence[LocomotionSettings], request: Request
) -> Iterator[tuple[str, Json]]:
    """A column is the same ground for every champion, whatever tilt or bumps each evolved on."""
    grounds = [each for name in request.values("terrain") for each in _known(conditions, name)]
    grounds += ({"terrain": "tilted", "tilt_degrees": t} for t in request.values("tilt_degrees"))
    if not request.terrain_seed:
        usual = _known(conditions, "rough")[0]
        grounds += (usual | {"bump_height": each} for each in request.values("bump_height"))
    grounds.sort(key=lambda ground: list(OF_TERRAIN).index(ground["terrain"]))
    with_seed = _differ_in_seed(conditions)
    return ((_ground_label(each, with_seed), each) for each in grounds)


def homes(conditions: Sequence[LocomotionSettings]) -> list[str]:
    """Each one's ground, and whatever else of its trials sets it apart."""
    keys = [key for key in OTHERS if len({getattr(each, key) for each in conditions}) > 1]
    with_seed = _differ_in_seed(conditions)
    return [
        " · ".join([_ground_label(own, with_seed), *(_label(key, own[key]) for key in keys)])
        for own in map(vars, conditions)
    ]


def _differ_in_seed(conditions: Sequence[LocomotionSettings]) -> bool:
    return len({each["terrain_seed"] for each in _known(conditions, "rough")}) > 1


def _known(conditions: Sequence[LocomotionSettings], terrain: str) -> list[Json]:
    """Each ground of this kind that a condition evolved on, or else the usual one."""
    natives = [each for each in conditions if each.terrain == terrain] or conditions[:1]
    keys = OF_TERRAIN[terrain]
    values = sorted({tuple(getattr(each, key) for key in keys) for each in natives})
    return [{"terrain": terrain, **dict(zip(keys, each, strict=True))} for each in values]


def _heights(conditions: Sequence[LocomotionSettings]) -> list[float]:
    return list(dict.fromkeys(each["bump_height"] for each in _known(conditions, "rough")))


def _ground_label(ground: Mapping[str, Any], with_seed: bool) -> str:
    if ground["terrain"] == "tilted":
        return f"Tilted {ground['tilt_degrees']:g}°".replace("-", "−")
    if ground["terrain"] == "rough":
        seed = f", seed {ground['terrain_seed']}" if with_seed else ""
        return f"Rough {ground['bump_height']:g} cm{seed}"
    return "Flat"


def _label(key: str, value: Any) -> str:
    if key == "engine":
        return ENGINES[value].label
    return f"Friction {value:g}" if key == "friction" else f"{value:g} s trial"

"""A gripper's genome as JSON: `controller`, `lengths`, and `network` or `levels`."""

from typing import Annotated, Any, Literal, Self

import numpy as np
import orjson
from numpy.typing import NDArray
from pydantic import BeforeValidator, Field, model_validator

from ..core.errors import InputError, Problem
from ..core.records import Json
from ..core.settings import StrictModel
from .gripper import GRIPPER, LEVELS, NEURONS, OBJECTS, SEGMENTS, Gripper
from .network import read_edges, write_edges
from .settings import Length

MAX_CHARACTERS = 100_000
SIGNS = "-0+"
_CHARACTERS = np.frombuffer(SIGNS.encode(), np.uint8)


def matrix_of(network: str) -> NDArray[np.int64]:
    """Entry [i, j] is the sign of the edge from neuron i to neuron j."""
    characters = np.frombuffer(network.encode(), np.uint8).reshape(NEURONS, NEURONS)
    return (characters == ord("+")).astype(np.int64) - (characters == ord("-"))


def network_of(matrix: NDArray[np.int64]) -> str:
    return _CHARACTERS[matrix + 1].tobytes().decode()


def to_gripper(genome: Json) -> Gripper:
    gripper = np.zeros(1, GRIPPER)[0]
    gripper["lengths"] = genome["lengths"]
    if genome["controller"] == "simple":
        gripper["poses"] = [int.from_bytes(bytes(row), "little") for row in genome["levels"]]
    else:
        write_edges(matrix_of(genome["network"]), gripper)
    return gripper


def levels_of(pose: int) -> list[int]:
    return list(int(pose).to_bytes(SEGMENTS, "little"))


def to_genome(gripper: Gripper, controller: str) -> Json:
    genome = {"controller": controller, "lengths": gripper["lengths"].tolist()}
    if controller == "simple":
        return genome | {"levels": [levels_of(pose) for pose in gripper["poses"]]}
    matrix = np.empty((NEURONS, NEURONS), np.int64)
    read_edges(gripper, matrix)
    return genome | {"network": network_of(matrix)}


def _tidy(value: Any) -> Any:
    return "".join(value.split()).lower() if isinstance(value, str) else value


_Level = Annotated[int, Field(ge=0, lt=LEVELS)]
_Pose = Annotated[list[_Level], Field(min_length=SEGMENTS, max_length=SEGMENTS)]


class _GenomeFile(StrictModel):
    controller: Annotated[Literal["network", "simple"], BeforeValidator(_tidy)]
    lengths: list[Length] = Field(min_length=SEGMENTS, max_length=SEGMENTS)
    network: Annotated[str | None, BeforeValidator(_tidy)] = None
    levels: list[_Pose] | None = Field(None, min_length=OBJECTS, max_length=OBJECTS)

    @model_validator(mode="after")
    def _check_controller(self) -> Self:
        if self.controller == "simple":
            key, fault = "levels", "" if self.levels else "a simple controller needs them"
        else:
            key, fault = "network", _network_fault(self.network or "")
        if fault:
            raise InputError([Problem((key,), fault)])
        return self


def _network_fault(network: str) -> str:
    if len(network) != NEURONS**2:
        return f"should have {NEURONS**2} characters, not {len(network)}"
    strange = (f"character {n} is {c!r}" for n, c in enumerate(network, 1) if c not in SIGNS)
    return next((f"{fault}, but should be +, - or 0" for fault in strange), "")


def read_genome(text: str) -> Json:
    """Check a genome file. Other keys, such as a name or expected scores, are passed over."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"too long for a gripper genome: over {MAX_CHARACTERS:,} characters")
    try:
        values = orjson.loads(text)  # it refuses deep nesting
    except orjson.JSONDecodeError as error:
        raise InputError(f"not valid JSON: {error}") from None
    if not isinstance(values, dict):
        raise InputError("should be a JSON object with controller, lengths, and network or levels")
    known = {
        k: value for key, value in values.items() if (k := _tidy(key)) in _GenomeFile.model_fields
    }
    parsed = _GenomeFile.parse(known)
    return parsed.model_dump(exclude={"network" if parsed.controller == "simple" else "levels"})

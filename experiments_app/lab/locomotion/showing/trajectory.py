"""A walker's replay as columns, with a row per frame. docs/python.md lists them."""

from base64 import b64decode
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.records import Json
from ...core.showing import Replayed

TRACKS = {
    "positions": ("x", "y", "z"),
    "rotations": ("qx", "qy", "qz", "qw"),
    "path": ("centre_x", "centre_y", "centre_z"),
}


def read_replay(answer: Json) -> Replayed:
    metrics = {key: answer[key] for key in ("speed", "fitness")}
    recording = answer["recording"]
    hinges = [hinge["module"] for hinge in answer["hinges"]]
    return Replayed(metrics, _columns(recording, hinges) if recording else {}, answer["note"])


def _columns(recording: Json, hinges: list[int]) -> dict[str, NDArray[Any]]:
    frames = recording["frames"]
    columns = {"time": (np.arange(frames) * recording["frame_seconds"]).round(9)}
    for key, names in (TRACKS | {"angles": [f"angle_{module}" for module in hinges]}).items():
        track = recording[key]
        values = np.frombuffer(b64decode(track["int16"]), "<i2") * track["scale"]
        columns |= zip(names, values.reshape(frames, len(names)).T, strict=True)
    modules = recording["contacts"]["columns"]
    packed = np.frombuffer(b64decode(recording["contacts"]["bits"]), np.uint8)
    bits = np.unpackbits(packed, count=frames * modules, bitorder="little")
    contacts = bits.astype(bool).reshape(frames, modules).T
    return columns | {f"contact_{module}": each for module, each in enumerate(contacts)}

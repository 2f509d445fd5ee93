"""The defaults that follow another setting: the kit, the encoding, a robot file or a map."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ..core.errors import InputError
from ..core.records import Json
from .controllers.controller import CONTROLLERS
from .formats.walker_file import read_walker
from .metrics import axes

OF_KITS: dict[str, Json] = {
    "revolve2": {
        "encoding": "cppn",
        "dimensions": 3,
        "max_modules": 10,
        "controller": "cpg",
        "engine": "mujoco",
        "tracked_point": "core",
    }
}
# These fill whatever room they are given, where a grammar seldom nears its cap.
OF_ENCODINGS: dict[str, Json] = {"tree": {"max_modules": 20}, "cppn": {"max_modules": 20}}


def implied(values: Mapping[str, Any]) -> Json:
    """Beside settings as they were typed."""
    of_file = _of_file(str(values.get("robot_file", "")))
    kit = str(values.get("kit", of_file.get("kit"))).strip().lower()
    encoding = str(values.get("encoding")).strip().lower()
    found = OF_ENCODINGS.get(encoding, {}) | OF_KITS.get(kit, {}) | of_file
    return found | axes.implied(found | dict(values))


def _of_file(text: str) -> Json:
    """A robot file is the body. One of ours brings its kit, and the controller of its brain."""
    if not text.strip():
        return {}
    with suppress(InputError):  # the setting's own check reports it
        file = read_walker(text)
        controller = CONTROLLERS.working().get(file.controller)
        keys = {"kit", "controller", *controller.model_fields} if controller else {"kit"}
        return {"body": "file"} | {key: file.settings[key] for key in file.settings if key in keys}
    return {"body": "file"}

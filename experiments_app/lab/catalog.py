"""The studies there are. Each is imported on first use, since compiled code loads slowly."""

from functools import cache
from importlib import import_module, metadata
from typing import Any

from .core.errors import InputError, Problem
from .core.records import Preset
from .core.settings import Settings
from .core.study import Study

NAMES = ("locomotion", "grasping")


def study(name: str) -> Study[Any]:
    key = name.strip().lower()
    if key not in NAMES:
        raise InputError([Problem(("study",), f"should be one of {', '.join(NAMES)}")])
    return import_module(f"{__package__}.{key}.study").STUDY


def studies() -> list[Study[Any]]:
    return [study(name) for name in NAMES]


def study_that_reads(suffix: str) -> Study[Any]:
    for name in NAMES:
        if suffix in study(name).file_suffixes:
            return study(name)
    known = ", ".join(suffix for each in studies() for suffix in each.file_suffixes)
    raise InputError(f"the name of a robot's file should end in one of {known}")


def presets() -> dict[str, Preset]:
    return {preset.key: preset for each in studies() for preset in each.presets}


def preset(key: str) -> Preset:
    known = presets()
    if key not in known:
        raise InputError(f"there is no preset “{key}”; the presets are {', '.join(known)}")
    return known[key]


@cache
def installed_version(name: str) -> str | None:
    """The version of a study or a distribution on this machine."""
    if name in NAMES:
        return str(study(name).version)
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None


def software(of: Study[Any], settings: Settings) -> dict[str, str]:
    """The versions that must stay the same for as long as a run lasts."""
    names = (of.name, *of.packages(settings))
    return {name: installed_version(name) or "missing" for name in names}

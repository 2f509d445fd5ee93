"""The studies there are. Each is imported on first use, since compiled code loads slowly."""

from functools import cache
from importlib import metadata
from typing import Any

from .core.errors import InputError, Problem
from .core.parts import Registry
from .core.records import Preset
from .core.settings import Settings
from .core.study import Study

FIRST_SHOWN = "locomotion"
DECLARED = ("title", "summary", "version", "settings_model", "metrics", "robot_metrics")


def _objection(name: str, offered: Any) -> str:
    if not isinstance(offered, Study):
        return "it is no instance of Study"
    if getattr(offered, "name", None) != name:
        return f"its name should be its entry point's, “{name}”"
    missing = [each for each in DECLARED if not hasattr(offered, each)]
    return f"it lacks {', '.join(missing)}" if missing else ""


STUDIES: Registry[Study[Any]] = Registry("study", _objection)


def study(name: str) -> Study[Any]:
    try:
        return STUDIES.load(name.strip().lower())
    except InputError as error:
        raise InputError([Problem(("study",), str(error))]) from None


def studies() -> list[Study[Any]]:
    return sorted(STUDIES.working().values(), key=lambda each: each.name != FIRST_SHOWN)


def broken() -> list[str]:
    """Why each installed plug-in that cannot be used cannot."""
    studies()  # they set up the registries of their parts
    return [fault for registry in Registry.all for fault in registry.faults()]


def study_that_reads(text: str, suffix: str) -> Study[Any]:
    for each in studies():
        if each.reads(text, suffix):
            return each
    known = ", ".join(dict.fromkeys(suffix for each in studies() for suffix in each.file_suffixes))
    raise InputError(f"the name of a robot's file should end in one of {known}")


def presets() -> dict[str, Preset]:
    found: dict[str, Preset] = {}
    for each in studies():
        for offered in each.presets:
            found.setdefault(offered.key, offered)
    return found


def preset(key: str) -> Preset:
    known = presets()
    if key not in known:
        raise InputError(f"there is no preset “{key}”; the presets are {', '.join(known)}")
    return known[key]


@cache
def installed_version(name: str) -> str | None:
    """The version here of a study, of a part (as in "learner:bayes") or of a distribution."""
    kind, is_part, part = name.partition(":")
    try:
        if is_part:
            studies()
            found = [each.load(part) for each in Registry.all if each.kind == kind]
            return str(found[0].version) if found else None
        return str(study(name).version) if name in STUDIES.entries else metadata.version(name)
    except (InputError, metadata.PackageNotFoundError):
        return None


def software(of: Study[Any], settings: Settings) -> dict[str, str]:
    """The versions that must stay the same for as long as a run lasts."""
    package = STUDIES.package(of.name) if of.name in STUDIES.entries else ""
    names = filter(None, (of.name, package, *of.packages(settings), *settings.plug_ins()))
    return {name: installed_version(name) or "missing" for name in names}

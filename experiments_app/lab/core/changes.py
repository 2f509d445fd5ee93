"""A trial with changes: some are to the settings, and some to the robot itself."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

from .errors import InputError, Problem
from .records import Json
from .settings import Settings
from .showing import WHAT_IF
from .study import REPLAY, Study


class Changed(NamedTuple):
    """The question that asks for such a trial."""

    settings: Settings
    kind: str
    options: Json

    @classmethod
    def of(cls, study: Study[Any], settings: Settings, changes: Mapping[str, Any]) -> Self:
        changes = dict(changes)
        of_robot = {key: changes.pop(key) for key in study.robot_changes if key in changes}
        # Leaving a robot as it is, as `sensors_off=False` does, takes no what-if.
        options = {
            k: v for k, v in of_robot.items() if v is not None and v is not False and v != []
        }
        if changes:
            settings = _changed(study, settings, changes)
        return cls(settings, WHAT_IF if options else REPLAY, options)


def _changed(study: Study[Any], before: Settings, changes: Json) -> Settings:
    known = type(before).model_fields
    after = before.changed({key: changes[key] for key in changes if key in known})
    counting = study.trial_keys(after)
    idle = [
        key
        for key in changes
        if key not in known or (key not in counting and getattr(after, key) != getattr(before, key))
    ]
    if idle:
        offered = ", ".join(sorted({*counting, *study.robot_changes}))
        cause = f"changes nothing in this trial; under these settings you can change {offered}"
        raise InputError([Problem((", ".join(idle),), cause)])
    return after

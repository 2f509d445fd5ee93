"""One trial of a robot, in this process."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.errors import InputError, Problem
from ..core.jobs import finish
from ..core.records import Individual, Json
from ..core.settings import Settings, lower_keys
from ..core.showing import WHAT_IF, Replayed
from ..core.study import REPLAY, Study
from ..core.words import number

if TYPE_CHECKING:
    from pandas import DataFrame


class Simulation:
    """Each of its `metrics` is an attribute too, such as a walker's `speed` and `fitness`."""

    def __init__(self, replayed: Replayed, settings: Settings) -> None:
        self.metrics = dict(replayed.metrics)
        vars(self).update(self.metrics)
        self.note = replayed.note  # why it has no score
        self.settings = settings
        self._columns = replayed.columns

    def __repr__(self) -> str:
        values = [f"{key} {number(v)}" for key, v in self.metrics.items() if v is not None]
        return f"<Simulation: {', '.join([*values, *filter(None, [self.note])])}>"

    def table(self) -> "DataFrame":
        """A row for each frame of a walker, or each environment of a gripper."""
        import pandas as pd

        return pd.DataFrame(self._columns)


def simulate(
    study: Study[Any], settings: Settings, seed: int, robot: Individual, changes: Mapping[str, Any]
) -> Simulation:
    changes = {key: _plain(value) for key, value in lower_keys(changes).items()}
    # Leaving a robot as it is, as `sensors_off=False` does, takes no what-if.
    of_robot = {key: changes.pop(key) for key in study.robot_changes if key in changes}
    options = {k: v for k, v in of_robot.items() if v is not None and v is not False and v != []}
    if changes:
        settings = _changed(study, settings, changes)
    job = study.question(settings, seed, robot, WHAT_IF if options else REPLAY, options)
    return Simulation(study.read_replay(finish(study, job)), settings)


def _plain(value: Any) -> Any:
    """Sweeps come from NumPy, whose numbers a strict check would refuse."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value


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

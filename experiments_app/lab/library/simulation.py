"""One trial of a robot, in this process."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.changes import Changed
from ..core.jobs import finish
from ..core.records import Individual, Json
from ..core.settings import Settings, lower_keys
from ..core.showing import Replayed
from ..core.study import Study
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
    settings, kind, options = Changed.of(study, settings, as_typed(changes))
    job = study.question(settings, seed, robot, kind, options)
    return Simulation(study.read_replay(finish(study, job)), settings)


def as_typed(arguments: Mapping[str, Any]) -> Json:
    """Sweeps come from NumPy, whose numbers a strict check would refuse."""
    return {key: _plain(value) for key, value in lower_keys(arguments).items()}


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else value
